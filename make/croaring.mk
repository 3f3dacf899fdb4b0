# Finds CRoaring: under CROARING_PREFIX if that is set; else the system's, if it is new enough;
# else conda-forge's, fetched into .deps/.

CROARING_CHECK = $(CXX) $(CROARING_CPPFLAGS) -fsyntax-only make/croaring_version.cpp

ifndef CROARING_PREFIX
ifneq ($(shell $(CROARING_CHECK) 2>/dev/null && echo usable),usable)
CROARING_PREFIX = .deps/croaring
endif
endif

ifdef CROARING_PREFIX
CROARING_CPPFLAGS = -isystem '$(CROARING_PREFIX)/include'
CROARING_LIBDIR = $(CROARING_PREFIX)/lib
CROARING_LDFLAGS = -L'$(CROARING_LIBDIR)'
endif

.PHONY: croaring
croaring: $(if $(filter .deps/croaring,$(CROARING_PREFIX)),provide-croaring)
	@$(CROARING_CHECK)
