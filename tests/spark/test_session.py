import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pyspark
import pytest

from hubbub.folder import Folder
from hubbub.spark import local, store
from hubbub.spark.session import get_session, setting
from hubbub.spark.small import sized_for


@pytest.mark.parametrize("work", [local.start_workers, local.load_parquet])
def test_each_warm_up_runs_its_jobs(spark, work):
    """In a real run, their errors are ignored."""
    context = spark.sparkContext
    context.setLocalProperty("spark.jobGroup.id", work.__name__)
    try:
        work(spark)
    finally:
        context.setLocalProperty("spark.jobGroup.id", None)
    assert context.statusTracker().getJobIdsForGroup(work.__name__)


def test_only_small_runs_get_plain_plans_and_the_settings_come_back(spark, tmp_path):
    before, tables = spark.conf.getAll, store.open_store(spark, Folder(tmp_path))
    with sized_for(tables, 1_000_000):
        assert spark.conf.getAll == before
    with sized_for(tables, 1000):
        assert spark.conf.get("spark.sql.adaptive.enabled") == "false"
    assert spark.conf.getAll == before


@pytest.mark.parametrize(("limit", "is_in_files"), [(100, True), (100_000, False)])
def test_few_but_bulky_rows_are_kept_in_files(spark, tmp_path, monkeypatch, limit, is_in_files):
    monkeypatch.setattr(store, "_LIGHT_BYTES", limit)
    tables = store.open_store(spark, Folder(tmp_path))
    rows = tables.keep(spark.range(100, numPartitions=1))
    with sized_for(tables, 100):
        assert bool(tables.keep(rows).inputFiles()) == is_in_files


def test_another_thread_gets_the_callers_session_as_it_is(spark):
    with setting(spark, "spark.sql.shuffle.partitions", "7"), ThreadPoolExecutor(1) as pool:
        assert pool.submit(get_session, None).result() is spark
        assert spark.conf.get("spark.sql.shuffle.partitions") == "7"


SUBMITTED = """
from hubbub.spark.session import get_session, is_tuned
spark = get_session(None)
rows = spark.range(3, numPartitions=1).mapInArrow(lambda batches: batches, "id long").count()
keys = "spark.sql.shuffle.partitions", "spark.sql.ui.explainMode"
print(is_tuned(spark), rows, *map(spark.conf.get, keys))
"""


def test_spark_submit_on_one_machine_is_tuned_but_keeps_its_own_choices(tmp_path):
    (tmp_path / "job.py").write_text(SUBMITTED)
    home = Path(pyspark.__file__).parent
    given = (
        "spark.sql.shuffle.partitions=3",
        "spark.sql.ui.explainMode=cost",
        "spark.ui.enabled=false",
    )
    said = subprocess.check_output(
        [home / "bin/spark-submit", "--master=local[1]", *(f"--conf={c}" for c in given), "job.py"],
        cwd=tmp_path,
        env=os.environ | {"PYSPARK_PYTHON": sys.executable, "SPARK_HOME": str(home)},
        text=True,
    )
    assert "True 3 3 cost" in said.splitlines()
