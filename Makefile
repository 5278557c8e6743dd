PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test setup java

demo: setup
	$(BIN)/hubbub run examples/posts.csv --out out/demo --by side

test: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest

setup: java .venv/installed

# Checked first, so that nobody waits for the download only to learn that Java is missing.
java:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Hubbub needs Python 3.11 or later. Name one: make PYTHON=python3.12")'
	@$(PYTHON) -m hubbub.spark.java

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@
