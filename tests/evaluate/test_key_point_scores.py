from itertools import permutations

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hubbub.errors import InputError
from hubbub.evaluate import matching
from hubbub.evaluate.match_scores import average_precisions, score_matches
from hubbub.evaluate.similarity import match_tokens, pair_up
from hubbub.folder import Folder
from hubbub.inputs.key_points import read_key_points


@given(st.integers(1, 4), st.integers(0, 2), st.integers(0, 99))
def test_pairing_is_the_best_of_all_pairings(rows, more, seed):
    cosines = np.random.default_rng(seed).random((rows, rows + more))
    best = max(
        cosines[range(rows), chosen].sum() for chosen in permutations(range(rows + more), rows)
    )
    assert pair_up(cosines) == pytest.approx(2 * best / (2 * rows + more))


def test_bertscore_leaves_out_the_framing_tokens():
    axes = np.eye(5)
    scores = match_tokens(axes[[0, 1, 4]], axes[[0, 1, 2, 4]])
    assert list(scores.values()) == pytest.approx([1, 1 / 2, 2 / 3])


def test_matching_scores_agree_with_a_count_by_hand():
    scores = np.array([[0.9, 0.8, 0.7, 0.3, 0.2, 0.1], [0] * 6]).T
    labels = np.array([[1, np.nan, 1, 1, 0, 0], [0] * 6]).T
    # The top half is right, undecided, right: precisions of 1 and 2/3, and 2 of 3 are right.
    assert average_precisions(scores, labels) == pytest.approx((5 / 6 * 2 / 3, 1))
    found = score_matches([scores], [scores > 0.5], [labels])
    assert (found["precision"], found["recall"]) == (1, 2 / 3)
    assert found["share error"] == -found["share bias"] == pytest.approx(100 / 12)


def test_a_list_of_key_points_is_read_or_refused(tmp_path):
    path = tmp_path / "points.csv"
    path.write_text("Group,Text\nferry,Too slow\n,Too dear\n,Too dear\nferry,\n")
    assert read_key_points(path) == [("ferry", "Too slow"), (None, "Too dear")]
    path.write_text('text\n"Late, again"\nToo dear\n')
    assert read_key_points(path) == [(None, "Late, again"), (None, "Too dear")]
    for content in ("text\n", "name,size\nToo slow,3\n"):
        path.write_text(content)
        with pytest.raises(InputError, match=r"points\.csv"):
            read_key_points(path)


def test_a_runs_matches_are_scored_against_labels(tmp_path, monkeypatch, capsys):
    posts = {"post_id": list("abcd")}
    tables = {
        "posts": posts | {"group": pa.nulls(4, pa.string())},
        "key_points": {"key_point_id": ["k"], "group": pa.nulls(1, pa.string()), "text": ["Dear"]},
        "matches": posts
        | {
            "key_point_id": ["k"] * 4,
            "score": [0.9, 0.8, 0.2, 0.1],
            "matched": [True, True, False, False],
        },
    }
    monkeypatch.setattr(Folder, "last_run", lambda self: None)
    monkeypatch.setattr(
        Folder, "read", lambda self, run, name, columns=None: pa.table(tables[name])
    )
    labels = tmp_path / "labels.csv"
    labels.write_text("post_id,key_point,label\na,Dear,1\nb,Dear,0\nc,Dear,1\nd,Dear,0\n")
    matching.main([str(tmp_path), "--labels", str(labels)])
    printed = dict(line.rsplit(None, 1) for line in capsys.readouterr().out.splitlines())
    assert [float(printed[name]) for name in ("strict mAP", "precision", "recall")] == [0.5] * 3

    labels.write_text("post_id,key_point,label\na,Dear,yes\n")
    with pytest.raises(InputError, match="1 for a match"):
        matching.main([str(tmp_path), "--labels", str(labels)])
