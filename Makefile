PYTHON ?= python3
# Paths of more interpreters for the bundle to be tested on: make test PYTHONS="/path/to/python3.9 ..."
PYTHONS ?=
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check --no-deps
FAST_TESTS := $(BIN)/python -m pytest -n 2 -m "not slow" --ignore tests/e2e
HOST_TESTS := $(BIN)/python -m tests.harness.isolate -m pytest -n 2
WORKERS := tests/mem_sync
AGENTS := tests/other_agents
# The releases of claude-agent-sdk that carry older hosts. tests/harness/host.py says which carries which.
OLD_HOSTS := 0.1.73 0.2.140 0.2.188

.PHONY: bundle demo test test-slow hosts agents windows-bed workers lint bench clean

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
	$(HOST_TESTS) -m "not slow" tests/e2e

test-slow: .venv/test.ok workers hosts agents windows-bed .tools/actionlint/bin/actionlint
	.tools/actionlint/bin/actionlint .github/workflows/*.yml
	$(HOST_TESTS) -m slow

hosts: $(OLD_HOSTS:%=.tools/claude-agent-sdk-%/installed.ok)

# Codex, Copilot, Gemini and Qwen, with a Node that is new enough for them. It needs micromamba.
agents: .tools/agents/installed.ok

# Wine, and the Windows programs that tests/e2e/windows runs in it. It needs root on Debian, and micromamba.
windows-bed: .venv/pyvenv.cfg
	$(BIN)/python tools/windows_bed.py .tools/windows

.tools/actionlint/bin/actionlint:
	micromamba create --quiet -y -p $(CURDIR)/.tools/actionlint --override-channels -c conda-forge actionlint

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
	$(BIN)/mypy --platform win32 --follow-imports silent hookkit/system/windows/*.py hookkit/boot/windows.py
	$(BIN)/lint-imports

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

.tools/claude-agent-sdk-%/installed.ok: | .venv/pyvenv.cfg
	$(PIP) --upgrade --only-binary :all: --target $(@D) claude-agent-sdk==$*
	@touch $@

.tools/node/bin/node:
	micromamba create --quiet -y -p $(CURDIR)/.tools/node --override-channels -c conda-forge nodejs=26.10.0

.tools/agents/installed.ok: $(AGENTS)/package.json $(AGENTS)/package-lock.json | .tools/node/bin/node
	mkdir -p $(@D) && cp $^ $(@D)
	cd $(@D) && PATH="$(CURDIR)/.tools/node/bin:$$PATH" npm ci --ignore-scripts --no-audit --no-fund
	@touch $@

$(WORKERS)/node_modules/installed.ok: $(WORKERS)/package.json $(WORKERS)/package-lock.json
	cd $(WORKERS) && npm ci --ignore-scripts --no-audit --no-fund
	@touch $@
