# Databricks notebook source
# MAGIC %md
# MAGIC # A summary for each side
# MAGIC Install Hubbub's wheel on the cluster first. `input` is a path or `table:NAME`. Every node
# MAGIC must see `out` at the same path, so the default suits a single-node cluster.

# COMMAND ----------

import hubbub

dbutils.widgets.text("input", "../examples/posts.csv", "Input")
dbutils.widgets.text("out", "/local_disk0/hubbub/perspectives", "Output folder")
dbutils.widgets.text("side", "side", "The column or view to compare")

# COMMAND ----------

result = hubbub.run(
    dbutils.widgets.get("input"),
    dbutils.widgets.get("out"),
    by=dbutils.widgets.get("side"),
    only=["views", "perspectives"],
)
displayHTML((result.path / "brief.html").read_text("utf-8"))

# COMMAND ----------

# DBTITLE 1,The posts under each view
display(result.views.groupBy("view", "label").count())

# COMMAND ----------

# DBTITLE 1,What each side says
display(result.summaries.select("side", "method", "text"))
