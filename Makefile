PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check --no-deps

.PHONY: bundle demo test lint bench clean

bundle: .venv/build.ok
	@$(BIN)/python build.py

demo: bundle
	@echo '$$ dist/hookkit PreToolUse < tests/data/force-push.json'
	@dist/hookkit PreToolUse < tests/data/force-push.json

test: lint
	$(BIN)/python -m pytest -n 2 --ignore tests/host
	$(BIN)/python -m tests.harness.isolate -m pytest -n 2 tests/host

lint: .venv/test.ok
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: bundle .venv/test.ok
	$(BIN)/python -m bench $(ONLY)

clean:
	rm -rf dist .venv .tools

.venv/pyvenv.cfg:
	$(PYTHON) -m venv .venv

.venv/%.ok: requirements/%.txt requirements/build.txt | .venv/pyvenv.cfg
	$(PIP) -r $<
	@touch $@
