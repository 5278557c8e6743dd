"""What makes a session that Hubbub starts on this machine quick. No caller's session gets it."""

import os
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from pyspark.sql import SparkSession
from pyspark.sql import functions as F

DAEMON = ("spark.python.daemon.module", "hubbub.spark.daemon")
# Past this much input, the optimising compiler earns back the core that it takes.
_LONG_RUN_BYTES = 64 << 20
_JAVA = (
    "-Xms1g -Xmn600m -XX:+UseParallelGC -XX:ReservedCodeCacheSize=256m -XX:MetaspaceSize=256m"
    # Only Linux has huge pages.
    " -XX:+IgnoreUnrecognizedVMOptions -XX:+UseTransparentHugePages"
    # Checking Spark's 20,000 classes takes 2 s, and Arrow's bounds a tenth of a task's time.
    " -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote"
    " -Darrow.enable_unsafe_memory_access=true"
)


def java_options(input_bytes: int) -> str:
    return _JAVA + " -XX:TieredStopAtLevel=1" * (input_bytes < _LONG_RUN_BYTES)


def local_settings() -> dict[str, str]:
    return {
        DAEMON[0]: DAEMON[1],
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        # Noting where each column was made takes several calls to Java, for its errors' sake.
        "spark.python.sql.dataFrameDebugging.enabled": "false",
        "spark.sql.dataFrameQueryContext.enabled": "false",
        "spark.sql.ui.explainMode": "simple",
        # Each artifact-isolated session would have its own class loader, and compile anew.
        "spark.sql.artifact.isolation.enabled": "false",
        # Under any other limit, Spark measures a batch anew for each row. It holds 10,000 at most.
        "spark.sql.execution.arrow.maxBytesPerBatch": str(2**31 - 1),
        # Most columns are ids and texts, for which a dictionary is built only to be given up.
        "spark.hadoop.parquet.enable.dictionary": "false",
        # Each idle worker holds its models, so keep no more of them than can work at once.
        "spark.python.factory.idleWorkerMaxPoolSize": str(os.cpu_count() or 1),
    }


def warm_up(spark: SparkSession) -> None:
    """Have a spare core load what the first jobs need."""

    def attempt(work: Callable[[SparkSession], None]) -> None:
        with suppress(Exception):  # Nothing depends on it, and the session may end meanwhile.
            work(spark)

    for work in (start_workers, load_parquet):
        threading.Thread(target=attempt, args=[work], daemon=True).start()


def start_workers(spark: SparkSession) -> None:
    row = spark.range(1, numPartitions=1)
    row.mapInArrow(lambda batches: batches, "id long").collect()
    # The first change of case builds ICU's tables, which takes over a second.
    row.select(F.lower(F.lit("É"))).collect()


def load_parquet(spark: SparkSession) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path, rows = Path(folder, "rows").as_uri(), spark.range(1, numPartitions=1)
        rows.write.parquet(path)
        read = spark.read.schema(rows.schema).parquet(path)
        read.join(read.groupBy("id").count(), "id").collect()
