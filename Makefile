# Needs Python 3.11 or later. Everything is installed into .venv.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: certify test lint docs bench

certify: .venv/.installed
	$(BIN)/ascert certify $(ARGS)

test: .venv/.installed-test
	$(BIN)/pytest -n auto $(ARGS)

lint: .venv/.installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/.installed
	$(BIN)/python docs/generate.py

bench: .venv/.installed-dev
	$(BIN)/python benchmarks/run.py $(ARGS)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/.installed-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[$*]'
	touch $@ .venv/.installed
