CLIENT = """
import sys
from pyspark.sql import SparkSession
import hubbub

url, sample, out, *only = sys.argv[1:]
spark = SparkSession.builder.remote(url).getOrCreate()
before = spark.conf.getAll
result = hubbub.run(sample, out, by="side", only=only or None, quiet=True)
assert result.posts.sparkSession is spark and result.posts.count() > 500
changed = {key for key, _ in spark.conf.getAll.items() ^ before.items()}
# delta-spark notes its last commit, and turns on Parquet's field ids, on any write.
assert not [key for key in changed if "lastCommit" not in key and "fieldId" not in key], changed
assert spark.catalog.listTables() == []
"""
PUBLISHER = """
import sys
from pyspark.sql import SparkSession
from hubbub.warehouse import publish

spark = SparkSession.builder.remote(sys.argv[1]).getOrCreate()
assert publish(sys.argv[2], "delta:default", prefix="quay_") == ["quay_posts", "quay_rejects"]
assert spark.table("quay_posts").count() > 500
"""


def test_spark_connect_gives_the_tables_of_a_local_run(
    installed, connect, sample, local, same_tables, tmp_path
):
    installed.check(installed.python, "-c", CLIENT, connect(), sample, tmp_path / "out")
    same_tables(tmp_path / "out", local)


def test_spark_connect_uses_delta_spark_if_the_server_has_it(
    installed, connect, sample, local, same_tables, tmp_path
):
    url, out = connect(delta=True), tmp_path / "out"
    installed.check(installed.python, "-c", CLIENT, url, sample, out, "vectors")
    assert "Apache-Spark" in next((out / "tables/posts/_delta_log").glob("0*0.json")).read_text()
    same_tables(out, local, ["posts", "rejects", "texts", "vectors"])
    installed.check(installed.python, "-c", PUBLISHER, url, out)
