# Databricks notebook source
# MAGIC %md
# MAGIC # One summary of many articles that keeps the minority's aspects
# MAGIC Install Hubbub's wheel on the cluster first. `input` is a path or `table:NAME`. Every node
# MAGIC must see `out` at the same path, so the default suits a single-node cluster.

# COMMAND ----------

import hubbub

dbutils.widgets.text("input", "../examples/posts.csv", "Input")
dbutils.widgets.text("out", "/local_disk0/hubbub/balanced_news", "Output folder")
dbutils.widgets.text("outlet", "side", "The column that names the outlet")

# COMMAND ----------

result = hubbub.run(
    dbutils.widgets.get("input"),
    dbutils.widgets.get("out"),
    source=dbutils.widgets.get("outlet"),
    only=["news"],
)
displayHTML((result.path / "brief.html").read_text("utf-8"))

# COMMAND ----------

# DBTITLE 1,The summaries
display(result.summaries.select("group", "text"))

# COMMAND ----------

# DBTITLE 1,The aspects that they cover
display(result.aspects)
