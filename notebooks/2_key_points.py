# Databricks notebook source
# MAGIC %md
# MAGIC # The arguments made, and each side's share of them
# MAGIC Install Hubbub's wheel on the cluster first. `input` is a path or `table:NAME`. Every node
# MAGIC must see `out` at the same path, so the default suits a single-node cluster.

# COMMAND ----------

import hubbub

dbutils.widgets.text("input", "../examples/posts.csv", "Input")
dbutils.widgets.text("out", "/local_disk0/hubbub/key_points", "Output folder")
dbutils.widgets.text("side", "side", "The column or view to compare")

# COMMAND ----------

result = hubbub.run(
    dbutils.widgets.get("input"),
    dbutils.widgets.get("out"),
    by=dbutils.widgets.get("side"),
    only=["keypoints"],
)
displayHTML((result.path / "brief.html").read_text("utf-8"))

# COMMAND ----------

# DBTITLE 1,Each point on each side
display(
    result.key_point_sides.join(result.key_points.select("key_point_id", "text"), "key_point_id")
)
