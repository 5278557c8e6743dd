"""With Derby, which Spark bundles. `make test-cluster` covers PostgreSQL and Delta."""

import json

import pytest
from pyspark.sql import functions as F

from hubbub.cli import main
from hubbub.errors import InputError
from hubbub.warehouse.checks import check, read_expectations
from hubbub.warehouse.targets import choose_target

DETAILS = {"records": {"posts": 2, "rejects": {}}}


@pytest.fixture
def posts(spark):
    return spark.sql("VALUES ('a', 'It\\u0000s', map('k', 'v')), ('b', 'shut', null)").toDF(
        "post_id", "group", "extra"
    )


def test_every_failed_check_is_named(spark, posts, tmp_path):
    tables = {
        "posts": posts,
        "assignments": spark.sql("VALUES ('a', 'e'), ('a', 'x')").toDF("post_id", "event_id"),
        "events": spark.sql("VALUES ('e', 2, -1)").toDF("event_id", "posts", "voices"),
    }
    own = [
        {"type": "expect_column_values_to_not_be_null", "kwargs": {"column": column}}
        for column in ("post_id", "extra", "absent")
    ]
    (tmp_path / "own.json").write_text(json.dumps({"posts": own}))
    with pytest.raises(InputError) as error:
        check(tables, DETAILS, read_expectations(tmp_path / "own.json", list(tables)))
    failures = [line.strip().split(": ")[:2] for line in str(error.value).splitlines()[1:]]
    assert sorted(failures) == [
        ["assignments", "each event_id is in events"],
        ["assignments", "post_id is unique"],
        ["events", "posts is the count in assignments"],
        ["events", "voices is at least 0"],
        ["posts", "expect_column_values_to_not_be_null(column='absent')"],
        ["posts", "expect_column_values_to_not_be_null(column='extra')"],
    ]
    assert "1 of 2 rows, as 'x'" in str(error.value)


@pytest.mark.parametrize("content", ["{", "[]", '{"posts": [{"type": "no"}]}', '{"other": []}'])
def test_bad_expectations_are_refused(tmp_path, content):
    (tmp_path / "own.json").write_text(content)
    with pytest.raises(InputError, match=r"own\.json"):
        read_expectations(tmp_path / "own.json", ["posts"])


def test_a_load_is_all_or_nothing(spark, posts, tmp_path):
    spark._jvm.System.setProperty("derby.stream.error.file", str(tmp_path / "derby.log"))
    url = "jdbc:derby:memory:publish;create=true"

    def held(table):
        rows = spark.read.jdbc(
            url, table, properties={"driver": "org.apache.derby.jdbc.EmbeddedDriver"}
        )
        return sorted(map(tuple, rows.collect()))

    with choose_target(url, "", None)(spark) as load:
        load({"posts": posts, "views": posts}, 1)
        first = [("a", "It\ufffds", '{"k":"v"}'), ("b", "shut", None)]
        assert held("posts") == first
        unfit = posts.withColumn("unknown", F.lit(1))
        with pytest.raises(InputError, match=r"Nothing was published.*'unknown' is not a column"):
            load({"posts": posts.limit(1), "events": posts, "views": unfit}, 2)
        assert held("posts") == held("views") == first
        names = held("(SELECT tablename FROM sys.systables WHERE tabletype = 'T') t")
        assert names == [("HUBBUB_PUBLISHED",), ("POSTS",), ("VIEWS",)]
        load({"posts": posts.limit(1)}, 3)
        assert (held("posts"), held("views")) == (first[:1], [])


@pytest.mark.parametrize(
    "to",
    [
        "jdbc:postgresql://localhost/db?user=me&password=hunter2",
        "jdbc:mysql://me:hunter2@localhost/db",
        "jdbc:oracle:thin:me/hunter2@localhost:1521:db",
        "postgresql://localhost/hunter2",
    ],
)
def test_a_refused_target_is_not_repeated(to, tmp_path, capsys):
    assert main(["publish", str(tmp_path), "--to", to]) == 2
    said = capsys.readouterr().err
    assert said.startswith("--to") and "hunter2" not in said
