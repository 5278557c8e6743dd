"""Clusters each scope's texts by a method that needs them all in one task, as the papers' do.

Of a large scope a sample is clustered. Any other text goes with its nearest neighbour there, into
a cluster or into none.
"""

import json
from collections.abc import Callable

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import from_arrow_schema

from hubbub.cluster.classic import SAMPLE_TEXTS
from hubbub.cluster.neighbours import nearest_neighbours
from hubbub.cluster.trials import Trial, best
from hubbub.spark.session import task_slots
from hubbub.spark.udfs import Keep, in_order, one_thread, task_device, unpack
from hubbub.stages.chunks import in_chunks, split_chunk
from hubbub.vectors import sums_by, unit

# From vectors, voices and a device to the trials of a method, each with a label for each text.
Fit = Callable[[np.ndarray, np.ndarray, str], list[Trial[np.ndarray]]]
_LABEL = pa.struct({"text_id": pa.string(), "label": pa.int64()})
_TRIAL = pa.struct(
    {"settings": pa.string(), "score": pa.float64(), "clusters": pa.int64(), "chosen": pa.bool_()}
)
_FITTED = pa.schema({"scope": pa.string(), "labels": pa.list_(_LABEL), "trials": pa.list_(_TRIAL)})
_PLACED = "scope string, text_id string, cluster string, is_member boolean, cosine double"


def clustered(texts: DataFrame, fit: Fit, device: str, keep: Keep) -> tuple[DataFrame, DataFrame]:
    """From each `scope`, `text_id`, `voices` and `vector`: the texts' places, and the trials.

    A place is a text's `cluster`, or the nearest if not `is_member`, and its `cosine` to that one's
    centre. A scope with no cluster has no places.
    """

    def fit_scope(sample: pa.Table) -> pa.Table:
        with one_thread():
            return _fit(in_order(sample, "text_id"), fit, task_device(device))

    tasks = task_slots(texts.sparkSession)
    texts = keep(texts.select("scope", "text_id", "voices", "vector"))
    parts = texts.groupBy("scope").agg(F.ceil(F.count("*") / SAMPLE_TEXTS).alias("parts"))
    drawn = texts.join(parts, "scope", "inner").where(F.pmod(F.xxhash64("text_id"), "parts") == 0)
    samples = drawn.repartition(tasks, "scope").groupBy("scope")
    fitted = keep(samples.applyInArrow(fit_scope, from_arrow_schema(_FITTED)))
    labelled = texts.join(fitted.select("scope", F.inline("labels")), ["scope", "text_id"], "left")
    chunks = in_chunks(labelled, labelled.dropna(subset="label"), "scope", SAMPLE_TEXTS, tasks)
    placed = chunks.applyInArrow(_place, _PLACED)
    return keep(placed), fitted.select("scope", F.inline("trials"))


def _fit(sample: pa.Table, fit: Fit, device: str) -> pa.Table:
    trials = fit(unpack(sample["vector"]), sample["voices"].to_numpy(), device)
    chosen = best(trials)
    row = {
        "scope": sample["scope"][0].as_py(),
        "labels": list(zip(sample["text_id"].to_pylist(), chosen.result.tolist(), strict=True)),
        "trials": [
            (json.dumps(one.settings), one.score, int(one.result.max()) + 1, one is chosen)
            for one in trials
        ],
    }
    return pa.Table.from_pylist([row], _FITTED)


def _place(chunk: pa.Table) -> pa.Table:
    own, known = (in_order(rows, "text_id") for rows in split_chunk(chunk))
    given, sample = known["label"].to_numpy(), unpack(known["vector"])
    found = np.flatnonzero(given >= 0)
    if not len(found) or not len(own):
        return pa.table({})
    # A cluster is named for its first text.
    names = known["text_id"].take(found[np.unique(given[found], return_index=True)[1]])
    vectors, is_new = unpack(own["vector"]), own["label"].is_null().to_numpy()
    labels = own["label"].fill_null(-1).to_numpy().copy()
    with one_thread():
        cosines = vectors @ unit(sums_by(given[found], sample[found])).T
        if is_new.any():
            labels[is_new] = given[nearest_neighbours(vectors[is_new], 1, among=sample)[1][:, 0]]
    nearest = np.where(labels >= 0, labels, cosines.argmax(axis=1))
    return pa.table(
        {
            "scope": own["scope"],
            "text_id": own["text_id"],
            "cluster": names.take(nearest),
            "is_member": labels >= 0,
            "cosine": cosines[np.arange(len(own)), nearest].astype(float),
        }
    )
