# Every target sets up what it needs in .venv. docs/contributing.md describes them.

PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
IN_VENV := PATH="$(abspath $(BIN)):$$PATH"
PIP := $(BIN)/python -m pip --quiet
COMPILED := setup.py pyproject.toml $(shell find src -name '*.pyx' -o -name '*.px[di]' -o -name '*.h')

MATRIX_DIR ?= build/matrix
SB3_VENV ?= build/sb3
TORCH_INDEX ?= https://download.pytorch.org/whl/cpu
SB3_PIP := $(PIP) --python $(SB3_VENV)/bin/python

# Builds from a copy of the source take Cython's output from here, by the hash of what went in.
export CYSWEEPER_CYTHON_CACHE := $(abspath build/cython-cache)

.PHONY: run test test-huge test-sb3 lint bench win-rates ideas sdist dist wheels check-wheel \
	sanitize fuzz soak matrix clean

run: $(VENV)/installed
	@$(BIN)/python examples/first_click.py

test: $(VENV)/installed $(VENV)/group-test $(VENV)/examples
	$(BIN)/python -m pytest $(ARGS)

test-huge: $(VENV)/installed $(VENV)/group-test
	CYSWEEPER_HUGE=1 $(BIN)/python -m pytest --numprocesses=0 tests/package/test_huge.py $(ARGS)

# The import comes first because the tests would skip without it.
test-sb3: $(VENV)/installed $(SB3_VENV)/learning
	PYTHONPATH="$(abspath src)" $(SB3_VENV)/bin/python -c "import cysweeper.env.sb3, sb3_contrib"
	PYTHONPATH="$(abspath src)" $(SB3_VENV)/bin/python -m pytest tests/env $(ARGS)

lint: $(VENV)/installed $(VENV)/group-test $(VENV)/group-lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(IN_VENV) cython-lint $$(find src benchmarks examples tests -name '*.pyx' -o -name '*.px[di]')
	$(BIN)/mypy
	$(BIN)/python -m mypy.stubtest cysweeper --mypy-config-file pyproject.toml \
		--allowlist scripts/stubtest-allowlist.txt --ignore-unused-allowlist

bench: $(VENV)/installed $(VENV)/peers
	$(BIN)/python -m benchmarks $(ARGS)

win-rates: $(VENV)/installed
	$(BIN)/python -m benchmarks.win_rates $(ARGS)

ideas: $(VENV)/installed
	$(BIN)/python -m benchmarks.ideas $(ARGS)

sdist: $(VENV)/group-dist
	rm -rf dist src/*.egg-info
	$(BIN)/python -m build --quiet --sdist --no-isolation
	$(BIN)/twine check --strict dist/*

dist: sdist
	@mkdir -p build
	bash scripts/wheel.sh $(abspath $(BIN))/python $(abspath $(BIN))/python build/wheel

wheels: sdist
	bash scripts/wheels.sh $(BIN)/python "$(MATRIX_DIR)" $(ARGS)

check-wheel: dist $(VENV)/group-test
	bash scripts/check_wheel.sh $(BIN)/python build/wheel

# core-tests.txt leaves out the tests that reach no compiled code of their own, or only repeat it.
sanitize: $(VENV)/group-test
	bash scripts/sanitize.sh $(BIN)/python -m pytest --capture=sys @scripts/core-tests.txt $(ARGS)

fuzz: $(VENV)/group-test
	bash scripts/sanitize.sh $(BIN)/python -m tests.fuzz $(ARGS)
	bash scripts/sanitize.sh $(BIN)/python -m tests.fuzz_solver $(ARGS)

soak: $(VENV)/installed $(VENV)/group-test
	$(BIN)/python -m tests.fuzz --moves 1000000000 $(ARGS)
	$(BIN)/python -m tests.fuzz_solver --positions 1000000 $(ARGS)

matrix: sdist
	bash scripts/matrix.sh $(BIN)/python "$(MATRIX_DIR)" $(ARGS)

clean:
	rm -rf $(VENV) build dist src/*.egg-info $$(find src -name '*.so')

$(VENV)/created:
	$(PYTHON) -m venv $(VENV)
	$(PIP) install 'pip>=25.1'
	@touch $@

# pip would compile everything afresh each time, so it only links the source, and setup.py builds.
$(VENV)/linked: $(VENV)/group-build setup.py
	CYSWEEPER_LINK_ONLY=1 $(PIP) install --no-build-isolation --editable .
	@touch $@

$(VENV)/installed: $(VENV)/linked $(COMPILED)
	@echo "Compiling what has changed, which takes a minute or two the first time"
	$(BIN)/python setup.py --quiet build_ext --inplace
	@touch $@

$(VENV)/group-%: $(VENV)/created pyproject.toml
	$(PIP) install --group $*
	@touch $@

# Other people's packages, some of which have no wheel for every platform. What is missing is
# reported as skipped.
$(VENV)/examples: $(VENV)/created pyproject.toml
	-$(PIP) install --only-binary :all: --group examples
	@touch $@

$(VENV)/peers: $(VENV)/linked
	-CYSWEEPER_LINK_ONLY=1 $(PIP) install --prefer-binary --no-build-isolation --editable '.[bench]'
	@touch $@

# PyPI's torch for Linux brings gigabytes of CUDA. Take the CPU build from where pip looks already,
# if it is there, and otherwise from PyTorch's own index.
$(SB3_VENV)/torch: | $(VENV)/created
	$(BIN)/python -m venv --without-pip $(SB3_VENV)
	$(SB3_PIP) install 'torch==2.13.0+cpu' 2>/dev/null || \
		$(SB3_PIP) install --index-url $(TORCH_INDEX) torch
	@touch $@

$(SB3_VENV)/learning: $(SB3_VENV)/torch pyproject.toml
	$(SB3_PIP) install --group test --group learning
	@touch $@
