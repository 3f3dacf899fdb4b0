# The unit tests: all of src but src/pg, under sanitizers and with no server.

SANITIZERS = -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
UNIT_CPPFLAGS = -Itest -isystem .deps/gtest/include
UNIT_CXXFLAGS = $(LANGUAGE_FLAGS) $(WARNING_FLAGS) $(UNIT_CPPFLAGS) $(SANITIZERS) -O1 -g1

# The tests run from the repository's root, so relative paths find the libraries.
UNIT_LDFLAGS = $(SANITIZERS) $(CROARING_LDFLAGS) -L.deps/gtest/lib -Wl,-rpath=.deps/gtest/lib \
  $(if $(CROARING_PREFIX),-Xlinker -rpath='$(CROARING_LIBDIR)')

UNIT_DIR := build/unit-$(call fingerprint,$(CXX) $(UNIT_CXXFLAGS))
UNIT_SOURCES = $(ENGINE_SOURCES) $(wildcard test/unit/*.cpp)
UNIT_OBJECTS = $(UNIT_SOURCES:%.cpp=$(UNIT_DIR)/%.o)

$(UNIT_DIR)/%.o: %.cpp | croaring provide-gtest
	@mkdir -p $(@D)
	$(CXX) $(UNIT_CXXFLAGS) -MMD -MP -c $< -o $@

$(UNIT_DIR)/unit_tests: $(UNIT_OBJECTS) test/unit
	$(CXX) $(UNIT_LDFLAGS) $(UNIT_OBJECTS) -lroaring -lgmock -lgtest_main -lgtest -pthread -o $@

-include $(UNIT_OBJECTS:.o=.d)

.PHONY: run-unit-tests
run-unit-tests: $(UNIT_DIR)/unit_tests
	$< --gtest_brief=1
