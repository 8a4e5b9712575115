PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-all lint hunt bench schema proofs mutation

demo: .venv/installed
	$(BIN)/certify check examples/xos.json --certificate .venv/demo.cert.json
	$(BIN)/certify verify .venv/demo.cert.json --input examples/xos.json

test: .venv/installed-test
	$(BIN)/pytest -q -n auto -m "not slow"

test-all: .venv/installed-test
	$(BIN)/pytest -q -n auto

lint: .venv/installed-test .venv/installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict certify
	$(BIN)/lint-imports

hunt: .venv/installed-test
	CERTIFY_PROFILE=deep $(BIN)/pytest -q -n auto properties

# psitip goes in without its dependencies, which include torch.
bench: .venv/installed-bench
	$(BIN)/pip install -q --no-deps psitip
	$(BIN)/python -m benchmarks

schema: .venv/installed
	$(BIN)/python -m certify.api.schema > docs/certificate.schema.json

proofs: .venv/installed
	$(BIN)/python -m proofs.regenerate

# On a copy, without the caches: mutmut passes over a decorated function.
mutation: .venv/installed-test .venv/installed-mutation
	rm -rf build/mutation && mkdir -p build/mutation
	cp -R certify tests conftest.py pyproject.toml build/mutation
	cd build/mutation/certify/verifier && sed -i.orig '/^@cache$$/d' balanced.py definitions.py rules/closure_leaves.py
	cd build/mutation && export CERTIFY_ENGINES=never PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 && \
		$(CURDIR)/$(BIN)/mutmut run $(MUTMUT) && $(CURDIR)/$(BIN)/mutmut results

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/pip install -q --disable-pip-version-check -e .
	$(BIN)/python -m compileall -q certify
	@touch $@

.venv/installed-%: pyproject.toml | $(BIN)/python
	$(BIN)/pip install -q --disable-pip-version-check -e ".[$*]"
	@touch $@
