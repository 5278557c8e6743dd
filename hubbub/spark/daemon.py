"""Spark's Python daemon, set up for a local run (`spark.python.daemon.module`)."""

import os
import sys
from zipimport import zipimporter

if __name__ == "__main__":
    # A task has one core, and these libraries would each take them all.
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS"):
        os.environ[variable] = "1"
    # Before each task a worker re-reads the index of every archive that it imported from, Spark's
    # core jar among them, which takes longer than a small task. They never change in a local run.
    zipimporter.invalidate_caches = lambda self: None  # type: ignore[method-assign]

    import pandas  # noqa: F401 - loaded once here, and shared by the forked workers.
    from pyspark import daemon

    sys.exit(daemon.manager())
