PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test gpu api

demo: .venv/installed
	$(BIN)/kg2text demo --out runs/demo

test: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest -q

gpu: .venv/installed-dev
	$(BIN)/pytest -q -m cuda
	$(BIN)/python -m benchmarks.speed --device cuda

api: .venv/installed-dev
	$(BIN)/python docs/make_api.py

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[chinese,linking,pubmed,plot,tensorboard,pretrained,keywords,rdf,dev]"
	touch $@
