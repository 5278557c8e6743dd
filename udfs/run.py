"""Runs examples on a CSV file that has a `text` column: run.py examples/posts.csv udfs/*.sql"""

import sys
from pathlib import Path

from hubbub.functions import register
from hubbub.spark.session import get_session

spark = get_session(None)
register(spark)
posts = spark.read.csv(sys.argv[1], header=True, multiLine=True, escape='"')
posts.createOrReplaceTempView("posts")
for example in sys.argv[2:]:
    spark.sql(Path(example).read_text()).show(truncate=100)
