import shutil
from pathlib import Path

import pytest
from pyspark.sql import functions as F

from hubbub import InputError
from hubbub.folder import Folder
from hubbub.spark.store import writing_to
from hubbub.warehouse import publish
from hubbub.warehouse.targets import choose_target

ROOT = Path(__file__).parents[2]


def with_posts(spark, local, out, change):
    """A copy of the folder, with one more run that holds `posts` and `assignments` alone."""
    folder = Folder(shutil.copytree(local, out))
    run = folder.last_run()
    with writing_to(spark, folder) as store:
        store.carry({"assignments": run.versions["assignments"]})
        store.put("posts", change(store.read("posts")))
        store.commit(run.details)
    return out


def test_postgresql_gets_all_or_nothing(spark, installed, postgres, local, table, tmp_path):
    installed.check(
        *(*installed.hubbub, "publish", local, "--to", postgres.url),
        *(
            "--jar",
            next(ROOT.glob(".jars/postgresql*")),
            "--expect",
            ROOT / "conf/expectations.json",
        ),
        variables={"HUBBUB_DB_PASSWORD": postgres.password},
    )
    before = postgres.content()
    for name in ("posts", "events", "views", "frames", "highlights"):
        assert int(postgres.sql(f"SELECT count(*) FROM {name}")) == len(table(local, name)) > 0
    first = postgres.sql("SELECT extract(epoch FROM min(created_at)) FROM posts")
    assert float(first) == table(local, "posts").created_at.min().timestamp()

    bad = with_posts(spark, local, tmp_path / "bad", lambda posts: posts.union(posts.limit(1)))
    with pytest.raises(InputError, match="posts: post_id is unique"):
        publish(bad, postgres.url, password=postgres.password)
    assert postgres.content() == before

    # This row passes Hubbub's checks. The database refuses it after other tables have changed.
    postgres.sql("ALTER TABLE assignments ADD CONSTRAINT mine CHECK (post_id <> '1001') NOT VALID")
    good = with_posts(spark, local, tmp_path / "good", lambda p: p.withColumn("side", F.lit("x")))
    with pytest.raises(InputError, match='violates check constraint "mine"'):
        publish(good, postgres.url, password=postgres.password)
    assert postgres.content() == before


def test_postgresql_refusals(spark, installed, postgres, local):
    command = [*installed.hubbub, "publish", local, "--to", postgres.url]
    status, said = installed.run(*command, variables={"HUBBUB_DB_PASSWORD": "not-this-one"})
    assert status == 2 and "password authentication failed" in said, said
    assert "not-this-one" not in said and len(said.splitlines()) == 1

    postgres.sql("CREATE TABLE posts AS SELECT 'mine' AS text")
    target = choose_target(postgres.url, "", postgres.password)
    with pytest.raises(InputError, match="already has posts"), target(spark) as load:
        load({"posts": spark.range(1)}, 1)
    assert postgres.content() == {"posts": ["mine"]}


def test_a_delta_schema_switches_at_one_commit(spark):
    def held(name):
        return sorted(row.id for row in spark.table(f"warehouse.{name}").collect())

    spark.sql("CREATE SCHEMA warehouse")
    one, two = spark.range(1, numPartitions=1), spark.range(2, numPartitions=1)
    with choose_target("delta:warehouse", "", None)(spark) as load:
        load({"posts": one, "events": one}, 1)
        with pytest.raises(InputError, match="Nothing was published"):
            load({"posts": two, "views": two, "events": two.withColumn("new", F.lit(1))}, 2)
        assert held("posts") == held("posts_rows") == held("events") == [0]
        assert not spark.catalog.tableExists("warehouse.views_rows")
        load({"posts": two}, 3)
        assert (held("posts"), held("events"), held("events_rows")) == ([0, 1], [], [0])
        load({"posts": one}, 4)
        assert (held("posts"), held("posts_rows"), held("events_rows")) == ([0], [0, 0, 1], [])
