import shutil

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import hubbub
from hubbub.config import Config
from hubbub.folder import Folder
from hubbub.inputs.plan import plan_inputs

# delta-spark sets these itself, on any write.
SET_BY_DELTA = {
    "spark.databricks.delta.lastCommitVersionInSession",
    "spark.sql.parquet.fieldId.read.enabled",
    "spark.sql.parquet.fieldId.write.enabled",
}


@pytest.fixture(scope="module")
def with_jar(spark, sample, tmp_path_factory):
    before = spark.conf.getAll
    out = tmp_path_factory.mktemp("delta") / "brief [draft] 100%"
    hubbub.run(sample, out, by="side", quiet=True)
    changed = {key for key, _ in spark.conf.getAll.items() ^ before.items()}
    assert changed <= SET_BY_DELTA
    assert spark.catalog.listTables() == []
    return out


def test_delta_spark_writes_the_tables_of_a_local_run(with_jar, local, same_tables):
    first_commit = next((with_jar / "tables/posts/_delta_log").glob("0*0.json"))
    assert "Apache-Spark" in first_commit.read_text()
    same_tables(with_jar, local)


def test_a_session_with_no_jar_continues_what_delta_spark_wrote(
    with_jar, local, installed, same_tables, tmp_path
):
    out = shutil.copytree(with_jar, tmp_path / "out")
    installed.check(*installed.hubbub, "run", "--out", out, "--append", "--only", "views")
    assert Folder(out).last_run().details["embedded"] == 0
    same_tables(out, local, ["posts", "views", "events", "vectors"])


@pytest.mark.parametrize("writer", ["with_jar", "local"])
def test_forget_under_delta_spark_leaves_no_trace(spark, writer, request, table, tmp_path):
    out = shutil.copytree(request.getfixturevalue(writer), tmp_path / "out")
    posts = table(out, "posts")
    # Statistics hold each column's least value, so this name is the one that could reach the log.
    author = posts.author.min()
    result = hubbub.forget(out, authors=author, only="vectors", quiet=True)
    assert 0 < result.posts.count() < len(posts)
    for path in filter(lambda path: path.is_file(), out.rglob("*")):
        if path.suffix == ".parquet":
            # As a whole value: other people's posts that mention the name stay.
            assert repr(author) not in str(pq.read_table(path).to_pydict()), path
        elif "_delta_log" in path.parts:
            assert author.encode() not in path.read_bytes(), path


@pytest.mark.parametrize(
    "feature", ["'delta.enableDeletionVectors' = 'true'", "'delta.columnMapping.mode' = 'name'"]
)
def test_input_tables_with_newer_features_are_read_as_spark_reads_them(spark, feature, tmp_path):
    name = f"delta.`{tmp_path}/input`"
    rows = "SELECT id, 'The bridge is shut, day ' || id AS text FROM range(0, 5, 1, 1)"
    spark.sql(f"CREATE TABLE {name} USING delta TBLPROPERTIES ({feature}) AS {rows}")
    spark.sql(f"DELETE FROM {name} WHERE id = 2")
    (plan,) = plan_inputs([str(tmp_path / "input")], Config())
    texts = pa.Table.from_batches(plan.read("UTC"))["text"].to_pylist()
    assert sorted(texts) == [f"The bridge is shut, day {day}" for day in (0, 1, 3, 4)]
