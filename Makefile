PYTHON ?= python3
export PATH := $(CURDIR)/.venv/bin:$(PATH)

.PHONY: all install test lint bench requirements

all: install
	.venv/bin/dvc repro

install: .venv/installed

# The list is complete, and --no-deps keeps out torch, which SDV asks for but does not need here.
# pip does not compile an editable package, which would slow every command where Python may not save bytecode.
.venv/installed: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	.venv/bin/pip install --quiet --no-deps --requirement requirements.txt --editable .
	.venv/bin/python -m compileall -q src
	touch $@

test: install
	OMP_NUM_THREADS=1 .venv/bin/pytest --numprocesses 2 --dist loadscope --no-loadscope-reorder

lint: install
	.venv/bin/ruff check
	.venv/bin/ruff format --check
	.venv/bin/mypy
	.venv/bin/lint-imports

bench: install
	.venv/bin/python -m benchmarks.rivals --explained 40
	.venv/bin/python -m benchmarks.study src/pozzolan/data/bundled/hpc.csv --trials 8
	.venv/bin/python -m benchmarks.scaling --rows 10000
	.venv/bin/python -m benchmarks.features
	.venv/bin/python -m benchmarks.campaigns speed
	.venv/bin/python -m benchmarks.monitoring speed

requirements:
	uv pip compile pyproject.toml --all-extras --group dev --universal --python-version 3.11 \
		--no-header --no-annotate --quiet --output-file requirements.txt
