# The version in .python-version if it is installed, since every dependency has a wheel for it.
PYTHON ?= $(shell command -v python$$(cat .python-version) || echo python3)
BIN = .venv/bin
INSTALL = $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt

.PHONY: run test check

# make run ARGS="--port 8001"
run: .venv/has-product
	$(BIN)/evalsite serve --demo $(ARGS)

# make test ARGS=tests/site
test: .venv/has-tools
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal $(ARGS)

check: .venv/has-tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python -m django makemigrations --check --dry-run --settings tests.settings

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 14) or sys.exit("evalsite needs Python 3.14 or later. Try: make PYTHON=/path/to/python3.14")'
	$(PYTHON) -m venv .venv || { rm -rf .venv; exit 1; }

.venv/has-product: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing evalsite into .venv. This takes a minute or two, once."
	$(INSTALL) -e .
	@touch $@

.venv/has-tools: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing evalsite and its test tools into .venv. This takes a few minutes, once."
	$(INSTALL) -e '.[dev]'
	@touch $@ .venv/has-product
