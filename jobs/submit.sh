#!/usr/bin/env bash
# spark-submit, with a Python environment and the models shipped to the executors.
# Usage: submit.sh ENVIRONMENT.tar.gz MODELS [spark-submit options] JOB.py [the job's options]
# The driver runs here, in the active environment. docs/clusters.md shows how to make both inputs.
set -euo pipefail
environment=${1:?Name the packed environment.}
models=${2:?Name the folder that hubbub models fetch filled.}
shift 2

packed=$(mktemp -d)
trap 'rm -r "$packed"' EXIT
# Spark refuses a plain tar file that has an entry for "./".
(cd "$models" && tar -cf "$packed/models.tar" -- *)

HUBBUB_MODELS=$models spark-submit \
  --archives "$environment#environment,$packed/models.tar#models" \
  --conf spark.pyspark.driver.python="$(command -v python)" \
  --conf spark.pyspark.python=./environment/bin/python \
  --conf spark.executorEnv.HUBBUB_MODELS=models \
  "$@"
