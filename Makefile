# `make`, `make install` and `make installcheck` work as in any PGXS extension.

EXTENSION = roaringbitmap
EXTVERSION := $(shell sed -n "s/^default_version = '\(.*\)'/\1/p" $(EXTENSION).control)

# Code that needs no server, and so also runs in the unit tests.
ENGINE_SOURCES := $(wildcard $(patsubst %,src/%/*.cpp,core core/avx512 formats statistics toolkit))
SOURCES := $(ENGINE_SOURCES) $(wildcard src/pg/*.cpp)

LANGUAGE_FLAGS = -std=c++20 -fno-strict-aliasing -Isrc $(CROARING_CPPFLAGS)
WARNING_FLAGS = -Wall -Wextra -Wno-missing-field-initializers $(if $(WERROR),-Werror)

# A short name for a compiler set-up, so that each keeps its objects in a folder of its own.
fingerprint = $(firstword $(shell echo '$(subst ',,$1)' | cksum))

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:

# Installs a set of packages from conda-forge into .deps/.
provide-%:
	@scripts/provide $*

include make/croaring.mk
include make/extension.mk
include make/unit.mk
include make/tasks.mk
include make/fuzz.mk
include make/interop.mk
include make/lint.mk
include make/package.mk
