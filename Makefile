PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
SOURCES := Cargo.toml Cargo.lock pyproject.toml $(shell find src python -type f -not -name '*.pyc')

export PYO3_PYTHON := $(abspath $(BIN)/python)

.PHONY: demo test lint bench mutation pictures wheel

demo: $(VENV)/installed
	$(BIN)/python examples/fboard_example.py
	$(BIN)/python examples/pieces_example.py

test: $(VENV)/installed $(VENV)/group-test
	cargo test --locked
	$(BIN)/python -m pytest --numprocesses auto

lint: $(VENV)/installed $(VENV)/group-test $(VENV)/group-lint
	cargo fmt --all --check
	cargo clippy --locked --workspace --all-targets --all-features -- -D warnings
	$(BIN)/ruff format --check
	$(BIN)/ruff check
	$(BIN)/lint-imports --no-logo
	$(BIN)/python .ci/layers.py
	$(BIN)/mypy
	$(BIN)/python -m mypy.stubtest boardwork._core

bench: $(VENV)/installed
	PYTHONPATH=python_tests $(BIN)/python benches/run.py $(ONLY)

mutation: $(VENV)/installed
	PYTHONPATH=python_tests $(BIN)/python benches/mutation.py $(OPTIONS)

pictures: $(VENV)/installed
	$(BIN)/python -c 'from boardwork import *; print(FBoard().to_svg(), end="")' >docs/board.svg
	$(BIN)/python -c 'from boardwork import *; print(Knight(3, 3, Color.WHITE).to_svg(), end="")' >docs/knight.svg
	$(BIN)/boardwork grade examples/student --format html >dist/report.html; test $$? = 1
	chromium --headless --hide-scrollbars $$(test $$(id -u) != 0 || echo --no-sandbox) \
		--disable-background-networking --window-size=1000,760 --screenshot=docs/report.png dist/report.html

wheel: $(VENV)/group-build
	rm -rf dist
	$(BIN)/maturin build --release --locked --out dist

# Everything runs against the built wheel: an editable install would hide a file left out of it.
$(VENV)/installed: $(SOURCES) $(VENV)/group-build
	$(MAKE) wheel
	$(BIN)/pip uninstall --quiet --yes boardwork 2>/dev/null
	$(BIN)/pip install --quiet dist/*.whl
	touch $@

$(VENV)/group-%: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet 'pip>=25.1'
	$(BIN)/pip install --quiet --group $*
	touch $@

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)
