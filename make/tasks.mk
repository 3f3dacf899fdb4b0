# Tasks that fetch what they need into .deps/, and run on a throwaway server.

# That server is a copy of the one that PG_CONFIG names, or by default of conda-forge's.
PG_VERSIONS = 14 15 16 17 18
PG_VERSION = $(lastword $(PG_VERSIONS))
ifeq ($(origin PG_CONFIG),file)
TASK_PG_CONFIG = .deps/pg$(PG_VERSION)/bin/pg_config
TASK_SERVER = provide-pg$(PG_VERSION)
else
TASK_PG_CONFIG = $(PG_CONFIG)
endif

# The compiler is conda-forge's only on a machine that has none.
ifeq ($(shell command -v $(CXX)),)
TASK_COMPILER = provide-compiler
export PATH := $(PATH):$(CURDIR)/.deps/compiler/bin
test-unit: export LD_LIBRARY_PATH = .deps/compiler/lib
endif

# A second make starts once the server and the compiler are there to be asked about.
BUILD_OPTIONS = --no-print-directory --silent PG_CONFIG='$(TASK_PG_CONFIG)' \
  $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))
PYTHON = MAKEFLAGS= PG_CONFIG='$(TASK_PG_CONFIG)' PYTHONPATH=test:test/interop .deps/python/bin/python
WITH_SERVER = $(PYTHON) -m harness

.PHONY: task-build test test-unit test-regress test-server test-interop test-citus test-versions
.PHONY: bench demo psql

task-build: $(TASK_SERVER) $(TASK_COMPILER) provide-python
	@echo "Building for $$('$(TASK_PG_CONFIG)' --version)"
	@$(MAKE) $(BUILD_OPTIONS) all

test: test-unit test-regress test-server

test-unit: $(TASK_COMPILER)
	@echo "Building the unit tests"
	@$(MAKE) $(BUILD_OPTIONS) run-unit-tests

test-regress: task-build
	@rm -f regression.diffs
	@$(WITH_SERVER) make --silent installcheck || { head -n 200 regression.diffs; exit 1; }

test-server test-interop test-citus: test-%: task-build
	@$(PYTHON) -m pytest $(or $(PYTEST_ARGS),test/$*)

test-versions:
	@for version in $(PG_VERSIONS); do \
	  $(MAKE) --no-print-directory test-regress test-server PG_VERSION=$$version || exit; \
	done

bench: task-build
	@$(PYTHON) -m bench $(BENCH_ARGS)

RUN_SQL = psql --no-psqlrc --quiet --set=ON_ERROR_STOP=1 --file

demo: task-build
	@$(WITH_SERVER) $(RUN_SQL) examples/demo.sql
	@echo 'For a psql prompt on this data, run: make psql'

psql: task-build
	@$(WITH_SERVER) sh -c '$(RUN_SQL) examples/demo_data.sql && \
	  echo "The tables are purchases and daily_buyers. The server goes when you quit." && exec psql'
