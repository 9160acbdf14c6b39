PYTHON ?= python3
# Paths of more interpreters for the bundle to be tested on: make test PYTHONS="/path/to/python3.9 ..."
PYTHONS ?=
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check --no-deps
FAST_TESTS := $(BIN)/python -m pytest -n 2 --ignore tests/host
WORKERS := tests/mem_sync

.PHONY: bundle demo test workers lint bench clean

bundle: .venv/build.ok
	@$(BIN)/python build.py

demo: bundle
	@echo '$$ dist/hookkit PreToolUse < tests/data/force-push.json'
	@dist/hookkit PreToolUse < tests/data/force-push.json

test: lint workers
	$(FAST_TESTS)
	@for python in $(PYTHONS); do \
		echo "On $$python:" && "$$python" --version && HOOKKIT_TEST_PYTHON=$$python $(FAST_TESTS) || exit; \
	done
	$(BIN)/python -m tests.harness.isolate -m pytest -n 2 tests/host

# The real claude-mem workers that examples/mem-sync is tested against.
ifneq ($(and $(shell command -v node),$(shell command -v npm)),)
workers: $(WORKERS)/node_modules/installed.ok
else
workers:
	@echo "Node or npm is missing, so the claude-mem workers are not installed: tests that need them are left out."
endif

lint: .venv/test.ok
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: bundle .venv/test.ok .venv/bench.ok
	@if command -v npm >/dev/null && [ ! -d bench/node_modules ]; then \
		cd bench && npm install --ignore-scripts --no-audit --no-fund --no-package-lock; \
	fi
	$(BIN)/python -m bench $(ONLY)

clean:
	rm -rf dist .venv .tools $(WORKERS)/node_modules bench/node_modules

.venv/pyvenv.cfg:
	$(PYTHON) -m venv .venv

.venv/%.ok: requirements/%.txt requirements/build.txt | .venv/pyvenv.cfg
	$(PIP) -r $<
	@touch $@

$(WORKERS)/node_modules/installed.ok: $(WORKERS)/package.json $(WORKERS)/package-lock.json
	cd $(WORKERS) && npm ci --ignore-scripts --no-audit --no-fund
	@touch $@
