VERSION := $(shell cat .python-version)
PEERS_VERSION := 3.12
BIN := .venv/bin
BENCHMARKS := ablation accuracy build clicks decisions ingest interfaces pacing pictures scoring weeks

.PHONY: build test test-desktop test-slow test-unit lint lint-python lint-sql pytest lock peers $(BENCHMARKS:%=bench-%)

build: .venv/installed
	@$(BIN)/dbt build --quiet

# Side by side, so that no core waits for the last linter or test
test: .venv/installed-dev
	$(MAKE) --jobs 3 lint-python lint-sql pytest

lint: .venv/installed-dev
	$(MAKE) --jobs 2 lint-python lint-sql

test-unit: .venv/installed-dev
	$(BIN)/pytest tests/unit

test-slow: .venv/installed-dev
	$(BIN)/pytest -n 2 --dist loadfile -m slow

# Outside CI, since it needs Firefox and LibreOffice
test-desktop: .venv/installed-dev
	$(BIN)/pytest -m desktop tests/e2e/test_report.py

# In the order of collection the quick unit tests come last, so both workers end together.
pytest:
	$(BIN)/pytest -n 2 --dist loadfile --no-loadscope-reorder --durations 15

lint-python:
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

# sqlfluff lints the SQL as dbt compiles it, for which it opens a warehouse.
lint-sql: export PREFLIGHT_DATA := demo
lint-sql: export PREFLIGHT_WAREHOUSE := target/lint
lint-sql:
	$(BIN)/sqlfluff lint models tests/data

peers: .venv-peers/installed .venv-encoder-peers/installed

$(BENCHMARKS:%=bench-%): bench-%: .venv/installed
	$(BIN)/python -m benchmarks.$* $(ARGS)

# A test opens the published database with DuckDB 1.x, as most BI tools do.
.venv/installed-dev: requirements/dev.txt requirements/duckdb-1.txt .venv/installed
	$(BIN)/pip install --quiet --no-deps --requirement $<
	$(BIN)/pip install --quiet --no-deps --upgrade --target .venv/duckdb-1 \
		--requirement requirements/duckdb-1.txt
	touch $@

.venv/installed: requirements/build.txt pyproject.toml .python-version
	@python=$$(sh requirements/find-python $(VERSION) "$(PYTHON)") && "$$python" -m venv --clear .venv
	$(BIN)/pip install --quiet --no-deps --requirement $<
	$(BIN)/pip install --quiet --no-deps --no-build-isolation --editable .
	touch $@

.venv-peers/installed: requirements/peers.txt
	@python=$$(sh requirements/find-python $(PEERS_VERSION)) && "$$python" -m venv --clear .venv-peers
	.venv-peers/bin/pip install --quiet --no-deps --requirement requirements/peers.txt
	touch $@

.venv-encoder-peers/installed: requirements/encoder-peers.txt .venv/installed
	$(BIN)/python -m venv --clear .venv-encoder-peers
	.venv-encoder-peers/bin/pip install --quiet --no-deps --requirement $<
	touch $@

LOCK := uv pip compile --python-version $(VERSION) --no-header --no-annotate --quiet
lock:
	$(LOCK) pyproject.toml --extra spark --group dev --universal --output-file requirements/dev.txt
	$(LOCK) pyproject.toml --group install --universal --constraints requirements/dev.txt \
		--output-file requirements/build.txt
	$(subst $(VERSION),$(PEERS_VERSION),$(LOCK)) --group peers --output-file requirements/peers.txt
	$(LOCK) --group encoder-peers --output-file requirements/encoder-peers.txt
