# Needs Python 3.11 or later. Everything is installed into .venv, or into .venv-lowest.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: bytecode certify test test-slow test-lowest lint docs tiers bench

certify: .venv/.installed
	$(BIN)/ascert certify $(ARGS)

# Tests start hundreds of processes, and Python may have been told not to cache what it compiles.
bytecode: | $(BIN)/python
	$(BIN)/python -m compileall -q spec model devices conformance fuzz reports cli

test: .venv/.installed-test bytecode
	$(BIN)/pytest -n auto -m 'not slow' $(ARGS)

test-slow: .venv/.installed-test bytecode
	$(BIN)/pytest -n auto -m slow $(ARGS)

# All the tests, with each direct dependency at the lowest version that pyproject.toml allows.
test-lowest: .venv/.installed-dev
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .venv-lowest
	$(BIN)/uv pip install --python .venv-lowest --resolution lowest-direct \
		--editable '.[cocotb,dask,test]'
	.venv-lowest/bin/pytest -n auto $(ARGS)

lint: .venv/.installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/.installed
	$(BIN)/python docs/generate.py

tiers: .venv/.installed
	$(BIN)/python -m ascert.conformance.tiers $(OF)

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
