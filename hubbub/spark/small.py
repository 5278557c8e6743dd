"""A small run, in which planning, compiling and files would take longer than the work."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from hubbub.spark.session import is_tuned, setting
from hubbub.spark.store import Store

_FEW_ROWS = 12_000
_PLAIN_PLANS = {
    "spark.sql.shuffle.partitions": "1",
    "spark.sql.adaptive.enabled": "false",
    "spark.sql.autoBroadcastJoinThreshold": "-1",
    "spark.sql.codegen.wholeStage": "false",
    "spark.sql.codegen.factoryMode": "NO_CODEGEN",
    "spark.sql.constraintPropagation.enabled": "false",
    # A kept frame has no known size, so Spark would shuffle its one partition before each join.
    "spark.sql.maxSinglePartitionBytes": str(2**63 - 1),
}


@contextmanager
def sized_for(store: Store, rows: int) -> Iterator[None]:
    """Plain plans, and work kept in memory, if the rows are few and the session is Hubbub's own."""
    with ExitStack() as stack:
        if rows <= _FEW_ROWS and is_tuned(store.spark):
            for key, value in _PLAIN_PLANS.items():
                stack.enter_context(setting(store.spark, key, value))
            store.prefer_memory()
        yield
