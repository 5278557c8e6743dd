# From this folder: databricks bundle deploy --var input=table:CATALOG.SCHEMA.POSTS,schema=CATALOG.SCHEMA
# One node, because the output folder is on its local disk. The published tables are what lasts.
bundle:
  name: hubbub

sync:
  paths: [../jobs, ../notebooks, ../examples, ../dist]

variables:
  input:
    description: A path, or table:CATALOG.SCHEMA.NAME
  schema:
    description: The existing schema that the tables are published to
  node_type:
    default: m6id.4xlarge

artifacts:
  hubbub:
    type: whl
    path: ..
    build: pip wheel --no-deps --wheel-dir dist .

resources:
  jobs:
    hubbub:
      name: hubbub
      max_concurrent_runs: 1
      job_clusters:
        - job_cluster_key: node
          new_cluster:
            spark_version: 18.x-scala2.13
            node_type_id: ${var.node_type}
            kind: CLASSIC_PREVIEW
            is_single_node: true
            data_security_mode: DATA_SECURITY_MODE_DEDICATED
      tasks:
        - task_key: run
          job_cluster_key: node
          spark_python_task:
            python_file: ../jobs/run.py
            parameters: ["${var.input}", --out, /local_disk0/hubbub]
          libraries:
            - whl: ../dist/*.whl
            - pypi: {package: "great-expectations>=1.25,<2"}
        - task_key: publish
          depends_on: [{task_key: run}]
          job_cluster_key: node
          spark_python_task:
            python_file: ../jobs/publish.py
            parameters: [/local_disk0/hubbub, --to, "delta:${var.schema}"]

targets:
  dev:
    mode: development
    default: true
