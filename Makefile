PYTHON ?= python3
BIN := .venv/bin

.PHONY: tables test lint benchmarks notebooks run-notebooks

tables: .venv/base
	$(BIN)/baccarat-odds tables

test: .venv/test
	$(BIN)/python -m pytest -q -n auto --maxprocesses 4

lint: .venv/lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmarks: .venv/base
	$(BIN)/python benchmarks/run.py

notebooks: .venv/notebooks
	$(BIN)/jupyter lab notebooks

# Rewrites the notebooks' committed outputs.
run-notebooks: .venv/test
	$(BIN)/python tests/test_notebooks.py

.venv/base: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/%: .venv/base
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@
