"""Finds the caller's Spark session, or starts a quiet local one."""

import os
import re
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

from pyspark.errors import PySparkRuntimeError
from pyspark.sql import SparkSession

from hubbub.errors import InputError
from hubbub.spark.java import check_java
from hubbub.spark.local import DAEMON, java_options, local_settings, warm_up

_PARTITIONS = "spark.sql.shuffle.partitions"
_SETTINGS = {
    "spark.app.name": "hubbub",
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
    "spark.sql.session.timeZone": "UTC",
    "spark.sql.parquet.outputTimestampType": "TIMESTAMP_MICROS",
    "spark.driver.memory": f"{max(3, (os.cpu_count() or 1) // 2)}g",
}


def get_session(master: str | None, input_bytes: int = 0) -> SparkSession:
    """The active session if there is one. The arguments only say how to start a new one."""
    return SparkSession.getActiveSession() or start_session(master, input_bytes)


def start_session(master: str | None, input_bytes: int = 0) -> SparkSession:
    if master and master.startswith("sc://"):
        return SparkSession.builder.remote(master).getOrCreate()
    is_submitted = "PYSPARK_GATEWAY_PORT" in os.environ
    if "SPARK_REMOTE" in os.environ and (is_submitted or not master):
        return SparkSession.builder.getOrCreate()

    from pyspark import SparkContext

    if SparkContext._active_spark_context:  # The caller's, though this thread has no session.
        return SparkSession.builder.getOrCreate()
    return _submitted() if is_submitted else _launched(master or "local[*]", input_bytes)


def _submitted() -> SparkSession:
    """spark-submit's choices stand. On one machine, Hubbub's fill in the rest."""
    from pyspark import SparkConf, SparkContext

    SparkContext._ensure_initialized()  # Or the conf would not show those choices.
    given = dict(SparkConf().getAll())
    if not _is_local(given["spark.master"]):
        return SparkSession.builder.getOrCreate()
    session = SparkSession.builder.config(map={**local_settings(), **given}).getOrCreate()
    if _PARTITIONS not in given:
        session.conf.set(_PARTITIONS, 4 * task_slots(session))
    warm_up(session)
    return session


def _launched(master: str, input_bytes: int) -> SparkSession:
    from pyspark import SparkConf, SparkContext
    from pyspark.java_gateway import launch_gateway

    check_java()
    settings = _SETTINGS | {"spark.master": master}
    if _is_local(master):
        settings |= local_settings() | {"spark.driver.extraJavaOptions": java_options(input_bytes)}
        os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
        os.environ["PYSPARK_PYTHON"] = sys.executable
    conf = SparkConf().setAll(list(settings.items()))
    # The JVM and its workers write to a file that nobody else can open, not to the terminal.
    with tempfile.TemporaryFile() as log:
        try:
            gateway = launch_gateway(conf, {"stdout": log, "stderr": log})
        except PySparkRuntimeError:
            log.seek(0)
            said = log.read().decode(errors="replace").strip().partition("\n\tat ")[0][-400:]
            raise InputError(f"Spark did not start: {said}. Check --master and Java.") from None
    session = SparkSession(SparkContext(conf=conf, gateway=gateway))
    session.conf.set(_PARTITIONS, 4 * task_slots(session))
    if _is_local(master):
        warm_up(session)
    return session


def _is_local(master: str) -> bool:
    return bool(re.fullmatch(r"local(\[.*\])?", master))


def is_tuned(spark: SparkSession) -> bool:
    """Whether Hubbub started it, on this machine."""
    return not is_connect(spark) and spark.sparkContext.getConf().get(DAEMON[0]) == DAEMON[1]


def is_connect(spark: SparkSession) -> bool:
    return type(spark).__module__.startswith("pyspark.sql.connect")


def task_slots(spark: SparkSession) -> int:
    """How many tasks run at once. Spark Connect does not say, so take a small cluster's."""
    return 16 if is_connect(spark) else spark.sparkContext.defaultParallelism


@contextmanager
def setting(spark: SparkSession, key: str, value: str) -> Iterator[None]:
    """Change one of the caller's settings, and put it back."""
    before = spark.conf.get(key, None)
    spark.conf.set(key, value)
    try:
        yield
    finally:
        if before is None:
            spark.conf.unset(key)
        else:
            spark.conf.set(key, before)


def share_done(spark: SparkSession) -> float | None:
    """How far the running stages have come, by their tasks. Spark Connect has no such view."""
    if is_connect(spark):
        return None
    tracker = spark.sparkContext.statusTracker()
    stages = [stage for id_ in tracker.getActiveStageIds() if (stage := tracker.getStageInfo(id_))]
    tasks = sum(stage.numTasks for stage in stages)
    return sum(stage.numCompletedTasks for stage in stages) / tasks if tasks else None
