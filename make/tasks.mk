# Tasks that fetch what they need into .deps/, and run on a throwaway server.

# That server is a copy of the one that PG_CONFIG names, or by default of conda-forge's.
PG_VERSION = 18
ifeq ($(origin PG_CONFIG),file)
TASK_PG_CONFIG = .deps/pg$(PG_VERSION)/bin/pg_config
TASK_SERVER = provide-pg$(PG_VERSION)
else
TASK_PG_CONFIG = $(PG_CONFIG)
endif

ifeq ($(shell command -v $(CXX)),)
TASK_COMPILER = provide-compiler
export PATH := $(PATH):$(CURDIR)/.deps/compiler/bin
endif

# A second make starts once the server and the compiler are there to be asked about.
BUILD_OPTIONS = --no-print-directory --silent PG_CONFIG='$(TASK_PG_CONFIG)' \
  $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))
PYTHON_ENV = MAKEFLAGS= PG_CONFIG='$(TASK_PG_CONFIG)' PYTHONPATH=test .deps/python/bin/python
WITH_SERVER = $(PYTHON_ENV) -m harness

.PHONY: task-build test test-unit test-regress test-server test-interop test-citus

task-build: $(TASK_SERVER) $(TASK_COMPILER) provide-python
	@echo "Building for $$('$(TASK_PG_CONFIG)' --version)"
	@$(MAKE) $(BUILD_OPTIONS) all

test: test-unit test-regress test-server

test-unit: $(TASK_COMPILER)
	@echo "Building the unit tests"
	@$(MAKE) $(BUILD_OPTIONS) run-unit-tests

test-regress: task-build
	@$(WITH_SERVER) make --silent installcheck

test-server test-interop test-citus: test-%: task-build
	@$(PYTHON_ENV) -m pytest $(or $(PYTEST_ARGS),test/$*)
