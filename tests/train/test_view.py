from itertools import product

import numpy as np
import pandas as pd
import pytest

from hubbub.errors import InputError
from hubbub.models.views import choose_views, load_view
from hubbub.train.view import hold_out, main

NOUNS = {
    "food": ["soup", "bread", "curry", "cheese"],
    "sport": ["match", "goal", "referee", "race"],
    "weather": ["rain", "storm", "frost", "wind"],
}
ENDINGS = ["was late", "is back", "looks odd today", "surprised us"]


def write_table(path, labels):
    rows = [(f"the {n} {e}", one) for one in labels for n, e in product(NOUNS[one], ENDINGS)]
    pd.DataFrame(rows, columns=["text", "topic"]).to_csv(path, index=False)
    return str(path)


@pytest.mark.parametrize("labels", [["food", "sport"], ["food", "sport", "weather"]])
def test_a_trained_folder_is_a_view(tmp_path, capsys, labels):
    table = write_table(tmp_path / "labelled.csv", labels)
    main([table, "--label", "topic", "--out", str(tmp_path / "model")])
    assert "held-out texts: accuracy" in capsys.readouterr().out
    view = load_view(choose_views([f"topic={tmp_path / 'model'}"])[1])
    assert view.classify([f"more {NOUNS[one][0]} please" for one in labels])[0] == labels


def test_authors_and_copies_stay_on_one_side_of_the_split():
    texts = [f"text {n}" for n in range(100)] + ["RT @a: text 7", "TEXT 8"]
    authors = np.array([f"author {n % 20}" for n in range(100)] + ["author 7", "author 8"])
    is_held = hold_out(texts, [str(n % 2) for n in range(100)] + ["1", "0"], authors)
    assert 10 < is_held.sum() < 35
    assert not set(authors[is_held]) & set(authors[~is_held])

    is_held = hold_out(texts[:50] * 2, ["a", "b"] * 50, [""] * 100)
    assert is_held.any()
    assert (is_held[:50] == is_held[50:]).all()


@pytest.mark.parametrize(
    ("label", "out", "message"),
    [("topic", "new", "has 1"), ("absent", "new", "--label"), ("topic", ".", "holds something")],
)
def test_bad_input_is_refused(tmp_path, label, out, message):
    table = write_table(tmp_path / "labelled.csv", ["food"])
    with pytest.raises(InputError, match=message):
        main([table, "--label", label, "--out", str(tmp_path / out)])
