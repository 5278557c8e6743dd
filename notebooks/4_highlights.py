# Databricks notebook source
# MAGIC %md
# MAGIC # The peaks of a live event
# MAGIC Install Hubbub's wheel on the cluster first. `input` is a path or `table:NAME`. Every node
# MAGIC must see `out` at the same path, so the default suits a single-node cluster.

# COMMAND ----------

import hubbub

dbutils.widgets.text("input", "../examples/posts.csv", "Input")
dbutils.widgets.text("out", "/local_disk0/hubbub/highlights", "Output folder")

# COMMAND ----------

result = hubbub.run(dbutils.widgets.get("input"), dbutils.widgets.get("out"), only=["highlights"])
displayHTML((result.path / "brief.html").read_text("utf-8"))

# COMMAND ----------

# DBTITLE 1,The peaks in order
display(result.highlights.orderBy("start").select("peak_at", "posts", "entity", "summary"))
