# Databricks notebook source
# MAGIC %md
# MAGIC # Events, and who did what in each
# MAGIC Install Hubbub's wheel on the cluster first. `input` is a path or `table:NAME`. Every node
# MAGIC must see `out` at the same path, so the default suits a single-node cluster.

# COMMAND ----------

import hubbub

dbutils.widgets.text("input", "../examples/posts.csv", "Input")
dbutils.widgets.text("out", "/local_disk0/hubbub/events", "Output folder")

# COMMAND ----------

result = hubbub.run(
    dbutils.widgets.get("input"), dbutils.widgets.get("out"), only=["events", "frames"]
)
displayHTML((result.path / "brief.html").read_text("utf-8"))

# COMMAND ----------

# DBTITLE 1,The largest events
display(result.events.orderBy("rank").select("title", "summary", "posts", "voices"))

# COMMAND ----------

# DBTITLE 1,Who, what, when, where, why and how
display(result.event_cards.join(result.events.select("event_id", "title"), "event_id"))
