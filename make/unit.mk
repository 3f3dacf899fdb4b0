# The unit tests: src/core and src/formats under sanitizers, with no server.

SANITIZERS = -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
UNIT_CXXFLAGS = $(LANGUAGE_FLAGS) $(WARNING_FLAGS) $(SANITIZERS) -Itest -O1 -g1
UNIT_LDFLAGS = $(SANITIZERS) $(CROARING_LDFLAGS) \
  $(if $(CROARING_PREFIX),-Xlinker -rpath='$(abspath $(CROARING_LIBDIR))')

UNIT_DIR := build/unit-$(call fingerprint,$(CXX) $(UNIT_CXXFLAGS))
UNIT_SOURCES = $(ENGINE_SOURCES) $(wildcard test/unit/*.cpp)
UNIT_OBJECTS = $(UNIT_SOURCES:%.cpp=$(UNIT_DIR)/%.o)

$(UNIT_DIR)/%.o: %.cpp | croaring
	@mkdir -p $(@D)
	$(CXX) $(UNIT_CXXFLAGS) -MMD -MP -c $< -o $@

$(UNIT_DIR)/unit_tests: $(UNIT_OBJECTS) test/unit
	$(CXX) $(UNIT_LDFLAGS) $(UNIT_OBJECTS) -lroaring -lgmock -lgtest_main -lgtest -pthread -o $@

-include $(UNIT_OBJECTS:.o=.d)

.PHONY: test-unit
test-unit: $(UNIT_DIR)/unit_tests
	$< --gtest_brief=1
