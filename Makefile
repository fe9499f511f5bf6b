# Needs Python 3.11 or newer. uv is installed into .tools, and it installs the rest, Node included.
PYTHON ?= python3
UV := .tools/bin/uv
RUN := $(UV) run --no-sync

.PHONY: demo test check bench install

demo: install
	$(RUN) cafed demo $(ARGS)

test: install
	$(RUN) pytest --numprocesses auto --maxprocesses 4 $(ARGS)

check: install
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy
	$(RUN) npm run --silent check
	$(RUN) lint-imports
	$(RUN) django-admin makemigrations --check --dry-run --pythonpath . --settings tests.settings

bench: install
	$(RUN) python -m benchmarks $(ARGS)

install: $(UV)
	$(UV) sync --frozen --all-extras --compile-bytecode --python "$$(command -v $(PYTHON))"

$(UV):
	$(PYTHON) -m venv .tools
	.tools/bin/pip install --quiet --disable-pip-version-check uv
