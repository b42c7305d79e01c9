# Every target sets up what it needs in .venv. docs/contributing.md describes them.

PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
IN_VENV := PATH="$(abspath $(BIN)):$$PATH"
PIP := $(BIN)/python -m pip --quiet
COMPILED := setup.py pyproject.toml $(shell find src -name '*.pyx' -o -name '*.px[di]' -o -name '*.h')

.PHONY: run test test-huge lint bench dist check-wheel sanitize fuzz matrix clean

run: $(VENV)/installed
	@$(BIN)/python examples/first_click.py

test: $(VENV)/installed $(VENV)/group-test $(VENV)/examples
	$(BIN)/python -m pytest $(ARGS)

test-huge: $(VENV)/installed $(VENV)/group-test
	CYSWEEPER_HUGE=1 $(BIN)/python -m pytest --numprocesses=0 tests/package/test_huge.py $(ARGS)

lint: $(VENV)/installed $(VENV)/group-test $(VENV)/group-lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(IN_VENV) cython-lint $$(find src examples -name '*.pyx' -o -name '*.px[di]')
	$(BIN)/mypy
	$(BIN)/python -m mypy.stubtest cysweeper --allowlist scripts/stubtest-allowlist.txt --ignore-unused-allowlist

bench: $(VENV)/installed $(VENV)/peers
	$(BIN)/python -m benchmarks $(ARGS)

dist: $(VENV)/group-dist
	$(IN_VENV) bash scripts/dist.sh

check-wheel: dist
	bash scripts/check_wheel.sh $(BIN)/python

sanitize: $(VENV)/group-test
	bash scripts/sanitize.sh $(BIN)/python -m pytest --capture=sys $(ARGS)

fuzz: $(VENV)/group-test
	bash scripts/sanitize.sh $(BIN)/python -m tests.fuzz $(ARGS)

matrix: $(VENV)/group-dist
	bash scripts/matrix.sh $(BIN)/python $(ARGS)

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
