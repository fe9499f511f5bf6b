# Needs Python. uv is installed into .tools, and it finds or installs the rest: the Python of .python-version, and Node.
PYTHON ?= python3
UV := .tools/bin/uv
RUN := $(UV) run --no-sync

.PHONY: demo test test-vision check bench install

demo: install
	$(RUN) cafed demo $(ARGS)

test: install
	$(RUN) pytest --numprocesses auto --maxprocesses 4 $(ARGS)

test-vision: $(UV)
	UV_PROJECT_ENVIRONMENT=.tools/vision $(UV) run --frozen --extra vision pytest tests/vision/detector.py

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
	$(UV) sync --frozen --all-extras --no-extra vision --compile-bytecode

$(UV):
	$(PYTHON) -m venv .tools
	.tools/bin/pip install --quiet --disable-pip-version-check uv
