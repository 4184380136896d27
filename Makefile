PYTHON ?= python3
ENGINES := scripts/with-engines
VENV := scripts/with-venv
HAS_CONDA := $(shell command -v micromamba || command -v mamba || command -v conda)
# With no conda tool, the tests run on whatever engines the system has, and list what they left out.
TESTING := $(if $(HAS_CONDA),$(ENGINES),$(VENV) --test)
# An idle BLAS thread would otherwise spin on the core that the other worker needs.
PYTEST := env OMP_WAIT_POLICY=passive python -m pytest --numprocesses 2 --dist loadfile
export PYTHON

.PHONY: demo test test-full lint benchmark references

demo:
	$(VENV) pyref demo

test:
	$(TESTING) $(PYTEST)

test-full:
	PYREF_STRICT=1 $(TESTING) $(PYTEST) --full

lint:
	$(TESTING) ruff check
	$(TESTING) ruff format --check
	$(TESTING) mypy
	$(TESTING) lint-imports

benchmark:
	$(ENGINES) python -m pip install --quiet --editable ".[benchmark]"
	$(ENGINES) python -m benchmarks $(ONLY)

references:
	$(ENGINES) python -m parity_tests.record $(ONLY)
