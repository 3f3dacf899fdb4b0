# `make lint` checks all the code, and `make format` mends its layout.

FILES = $(wildcard $(shell git ls-files --cached --others --exclude-standard))
scripts_in = $(shell awk 'FNR == 1 && /^.!.*$1/ { print FILENAME } { nextfile }' $(FILES))

CXX_FILES = $(filter %.cpp %.h,$(FILES))
SHELL_FILES = $(call scripts_in,sh$$)
PYTHON_FILES = $(sort $(filter %.py,$(FILES)) $(call scripts_in,python))
PYTHON_TESTS = $(foreach file,$(PYTHON_FILES),$(if $(filter test_% conftest.py,$(notdir $(file))),$(file)))

LINTERS = .deps/linters/bin

.PHONY: lint lint-layout lint-shell lint-python lint-cxx tidy format

lint: lint-layout lint-shell lint-python lint-cxx

lint-layout: provide-linters
	@$(LINTERS)/clang-format --dry-run --Werror $(CXX_FILES)
	@$(LINTERS)/ruff format --quiet --diff $(PYTHON_FILES)

lint-shell: provide-linters
	@$(LINTERS)/shellcheck $(SHELL_FILES)

lint-python: provide-linters provide-python
	@$(LINTERS)/ruff check $(PYTHON_FILES)
	@$(PYTHON) -m mypy $(filter-out $(PYTHON_TESTS),$(PYTHON_FILES))

lint-cxx: $(TASK_SERVER) $(TASK_COMPILER) provide-clang provide-gtest
	@$(MAKE) $(BUILD_OPTIONS) --keep-going --output-sync tidy

tidy: $(addprefix tidy/,$(SOURCES) $(wildcard test/*/*.cpp))

tidy/%: | croaring
	@.deps/clang/bin/clang-tidy --quiet $* -- -fno-caret-diagnostics \
	  $(LANGUAGE_FLAGS) $(WARNING_FLAGS) $(SERVER_CPPFLAGS) $(UNIT_CPPFLAGS)

format: provide-linters
	@$(LINTERS)/clang-format -i $(CXX_FILES)
	@$(LINTERS)/ruff check --quiet --select I --fix $(PYTHON_FILES)
	@$(LINTERS)/ruff format --quiet $(PYTHON_FILES)
