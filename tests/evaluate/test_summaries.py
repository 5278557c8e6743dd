import pytest

from hubbub.errors import InputError
from hubbub.evaluate.summaries import main

POSTS = """text,topic
My cat slept through it,storm
The storm closed the harbour bridge,storm
Harbour bridge shut by storm damage,storm
"""


def run(tmp_path, references):
    (tmp_path / "posts.csv").write_text(POSTS)
    (tmp_path / "gold.csv").write_text(f"text,topic\n{references}\n")
    main(
        [
            str(tmp_path / "posts.csv"),
            "--references",
            str(tmp_path / "gold.csv"),
            "--group",
            "topic",
        ]
    )


def test_it_prints_each_methods_rouge_and_length(tmp_path, capsys):
    run(tmp_path, "The storm closed the harbour bridge,storm")
    rows = {line.split()[0]: line.split()[1:] for line in capsys.readouterr().out.splitlines()[1:]}
    assert list(rows) == ["hubbub", "lead", "reposted", "lexrank", "textrank", "lsa", "luhn"]
    assert rows["lead"] == ["0.0", "0.0", "0.0", "5.0"]
    assert float(rows["hubbub"][0]) >= 50


def test_a_reference_without_texts_is_refused(tmp_path):
    with pytest.raises(InputError, match="ferry"):
        run(tmp_path, "The ferry runs again today,ferry")
