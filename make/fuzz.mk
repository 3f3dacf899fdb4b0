# The libFuzzer targets in test/fuzz, under the unit tests' sanitizers. They need Clang.
#
#   make fuzz          runs each for FUZZ_SECONDS, and keeps a corpus in build/fuzz
#   make fuzz-NAME     runs one
#   make test-fuzz     replays test/fuzz/regressions, and tries a few seeded inputs
#
# An input that fails is saved as build/fuzz/NAME-crash-*. Once it passes, it belongs in
# test/fuzz/regressions/NAME.

FUZZ_SECONDS = 600
FUZZ_RUNS = 4000
FUZZ_CXX = .deps/clang/bin/clang++
FUZZ_TARGETS = $(patsubst test/fuzz/%_fuzz.cpp,%,$(wildcard test/fuzz/*_fuzz.cpp))

FUZZ_DIR := build/fuzz-$(call fingerprint,$(FUZZ_CXX) $(UNIT_CXXFLAGS))
FUZZ_ENGINE = $(ENGINE_SOURCES:%.cpp=$(FUZZ_DIR)/%.o)
FUZZ_HELPERS = $(patsubst %,$(FUZZ_DIR)/test/%.o,fuzz/driver \
  $(addprefix unit/,encoding expect host oracle sets stored trial))

# Only the engine's coverage should steer the search.
$(FUZZ_ENGINE): FUZZ_COVERAGE = -fsanitize=fuzzer-no-link

$(FUZZ_DIR)/%.o: %.cpp | croaring provide-gtest provide-clang
	@mkdir -p $(@D)
	$(FUZZ_CXX) $(UNIT_CXXFLAGS) $(FUZZ_COVERAGE) -MMD -MP -c $< -o $@

$(FUZZ_TARGETS:%=$(FUZZ_DIR)/%): $(FUZZ_DIR)/%: $(FUZZ_DIR)/test/fuzz/%_fuzz.o $(FUZZ_HELPERS) $(FUZZ_ENGINE)
	$(FUZZ_CXX) $(UNIT_LDFLAGS) -fsanitize=fuzzer $^ -lroaring -lgtest -o $@

-include $(wildcard $(FUZZ_DIR)/*/*/*.d $(FUZZ_DIR)/*/*/*/*.d)

FUZZ_OPTIONS = -max_len=20000 -malloc_limit_mb=256 -timeout=60 -artifact_prefix=build/fuzz/$*-
FUZZ_REGRESSIONS = $(wildcard test/fuzz/regressions/$*)

.PHONY: fuzzers fuzz-build fuzz test-fuzz
fuzzers: $(FUZZ_TARGETS:%=$(FUZZ_DIR)/%)
	@mkdir -p $(FUZZ_TARGETS:%=build/fuzz/%)

fuzz-build: $(TASK_COMPILER)
	@echo "Building the fuzz targets"
	@$(MAKE) $(BUILD_OPTIONS) fuzzers

fuzz: $(FUZZ_TARGETS:%=fuzz-%)
$(FUZZ_TARGETS:%=fuzz-%): fuzz-%: fuzz-build
	$(FUZZ_DIR)/$* $(FUZZ_OPTIONS) -max_total_time=$(FUZZ_SECONDS) build/fuzz/$* $(FUZZ_REGRESSIONS)

# libFuzzer writes what it finds to the first folder, which must start empty for the run to repeat.
test-fuzz: $(FUZZ_TARGETS:%=test-fuzz-%)
$(FUZZ_TARGETS:%=test-fuzz-%): test-fuzz-%: fuzz-build
	@rm -rf build/fuzz/$*.seeded && mkdir build/fuzz/$*.seeded
	@$(FUZZ_DIR)/$* $(FUZZ_OPTIONS) -seed=1 -runs=$(FUZZ_RUNS) -verbosity=0 build/fuzz/$*.seeded \
	  $(FUZZ_REGRESSIONS) > build/fuzz/$*.log 2>&1 || { cat build/fuzz/$*.log; exit 1; }
	@echo "fuzz target $* passed"
