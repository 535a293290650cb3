PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode

.PHONY: run test test-sqlite test-install lint format lock

run: .venv
	@exec $(BIN)/clauz3 up --demo $(ARGS)

test: .venv/dev
	$(BIN)/pytest -m "not install" $(ARGS)

# The app's own tests again, on the database that `make run` uses.
test-sqlite: .venv/dev
	TEST_DATABASE=sqlite $(BIN)/pytest tests/approvals $(ARGS)

test-install: .venv/dev
	$(BIN)/pytest -m install $(ARGS)

lint: .venv/dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

format: .venv/dev
	$(BIN)/ruff check --fix-only
	$(BIN)/ruff format

lock: $(BIN)/uv
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --extra dev --no-annotate \
		--custom-compile-command "make lock" --output-file requirements.txt pyproject.toml

.venv: $(BIN)/clauz3

$(BIN)/clauz3: pyproject.toml requirements.txt | $(BIN)/uv
	$(INSTALL) --constraints requirements.txt --editable .
	@touch $@

.venv/dev: pyproject.toml requirements.txt | $(BIN)/uv
	$(INSTALL) --constraints requirements.txt --editable ".[dev]"
	@touch $@ $(BIN)/clauz3

$(BIN)/uv:
	@$(PYTHON) -c 'import sys; sys.exit(None if sys.version_info >= (3, 11) else \
		"clauz3 needs Python 3.11 or later. Name one with: make PYTHON=python3.12 run")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check uv
