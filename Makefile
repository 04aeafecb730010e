# Each target makes its own virtual environment, and runs on a private, throwaway PostgreSQL.
PYTHON ?= python3
DEV := .venv/dev/bin
DEMO := .venv/demo/bin
PYTEST := $(DEV)/pytest --numprocesses=auto --maxprocesses=4 --dist=worksteal

.PHONY: demo test test-slow lint bench

demo: .venv/demo/installed
	@$(DEMO)/forecast-skill demo $(ARGS)

test: .venv/dev/installed
	$(PYTEST) -m "not slow" $(ARGS)

test-slow: .venv/dev/installed
	$(PYTEST) -m slow $(ARGS)

lint: .venv/dev/installed
	$(DEV)/ruff check
	$(DEV)/ruff format --check
	$(DEV)/mypy
	$(DEV)/sqlfluff lint sql migrations/run migrations/swap migrations/tables

bench: .venv/dev/installed
	$(DEV)/python -m tests.benchmarks $(ARGS)

# The environment .venv/NAME holds the project with its extra NAME.
.venv/%/installed: pyproject.toml
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/pip install --quiet --disable-pip-version-check --editable ".[$*]"
	@touch $@
