from datetime import UTC, datetime

import pytest
from pyspark.errors import PythonException

from hubbub.config import Config
from hubbub.errors import InputError
from hubbub.inputs.limits import SAMPLE_RECORDS
from hubbub.inputs.plan import plan_inputs
from hubbub.inputs.records import SCHEMA
from hubbub.spark.readers import read_inputs

WHEN = datetime(2024, 3, 1, 10, tzinfo=UTC)


def rows(spark, source, **options):
    config = Config(**options)
    if isinstance(source, list):
        source = plan_inputs(list(map(str, source)), config)
    table = read_inputs(spark, source, config).toArrow()
    assert table.schema.names == SCHEMA.names
    return table.sort_by("input_id").to_pylist(maps_as_pydicts="strict")


def test_files_and_tables_are_read_together(spark, tmp_path):
    (tmp_path / "a.csv").write_text('id,text,party\n1,one,D\n2,"open,R\n')
    spark.sql("SELECT 3 AS id, 'three' AS body, 'R' AS party").createOrReplaceTempView("saved")
    records = rows(spark, [tmp_path, "table:saved"], by="party")
    assert [(r["text"], r["side"], r["reason"]) for r in records] == [
        ("one", "D", None),
        ("three", "R", None),
        (None, None, "broken"),
    ]


@pytest.mark.parametrize("other", ["'v'", "map('k', 'v')"], ids=["flat", "nested"])
def test_a_dataframe_reads_the_same_in_any_session_zone(spark, other):
    before = spark.conf.get("spark.sql.session.timeZone")
    spark.conf.set("spark.sql.session.timeZone", "America/Denver")
    try:
        frame = spark.sql(
            f"""SELECT {2**60 + 1} AS id, 'one' AS text, 'ann' AS `user.screen_name`, {other} AS x,
            TIMESTAMP '2024-03-01 10:00:00Z' AS created_at, TIMESTAMP '2020-01-01 00:00:00Z' AS seen
            """
        )
        (post,) = rows(spark, frame, timezone="Asia/Tokyo")
    finally:
        spark.conf.set("spark.sql.session.timeZone", before)
    assert (post["input_id"], post["author"], post["created_at"]) == (str(2**60 + 1), "ann", WHEN)
    assert post["extra"]["seen"].startswith("2020-01-01 00:00:00")


def test_a_dataframes_date_order_comes_from_the_whole_column(spark):
    dates = spark.range(20 * SAMPLE_RECORDS, numPartitions=2).selectExpr(
        "id", "'a post' AS text", "IF(id = 7, '13/02/2024', '01/02/2024') AS date"
    )
    assert {r["created_at"].month for r in rows(spark, dates)} == {2}
    with pytest.raises(InputError, match="--date-order"):
        rows(spark, dates.where("id != 7"))


def test_bad_input_is_refused_before_any_task_reads_it(spark):
    with pytest.raises(InputError, match="has no rows"):
        rows(spark, spark.sql("SELECT 'a' AS text WHERE false"))
    with pytest.raises(InputError, match="no column party"):
        rows(spark, spark.sql("SELECT 'a' AS text"), by="party")
    with pytest.raises(InputError, match="Cannot read table:absent"):
        rows(spark, ["table:absent"])


def test_bad_input_inside_a_task_keeps_its_message(spark, tmp_path):
    (tmp_path / "a.csv").write_text("text\none\n")
    plans = plan_inputs([str(tmp_path)], Config())
    records = read_inputs(spark, plans, Config())
    (tmp_path / "a.csv").unlink()
    with pytest.raises(PythonException, match="InputError: Cannot read"):
        records.count()
