# Builds and installs the extension for the server that PG_CONFIG names.

PG_CONFIG ?= pg_config

CREATE_SCRIPT = build/$(EXTENSION)--$(EXTVERSION).sql

# The update from pg_roaringbitmap does its work on the way to a version named "takeover". A script
# that led straight to our own version would be trusted, and this one is for superusers.
TAKEOVER_SCRIPTS = $(patsubst %,build/$(EXTENSION)--%--takeover.sql,0.5 1.0 1.1 1.2)
TAKEOVER_END = build/$(EXTENSION)--takeover--$(EXTVERSION).sql

DATA = $(EXTENSION)--$(EXTVERSION).control
DATA_built = $(CREATE_SCRIPT) $(TAKEOVER_SCRIPTS) $(TAKEOVER_END)
EXTRA_CLEAN = build

REGRESS ?= $(sort $(basename $(notdir $(wildcard sql/*.sql))))
REGRESS_OPTS = --load-extension=$(EXTENSION) --encoding=UTF8 --no-locale

# Relative for a server in .deps/, as make cannot include a path with a space in it.
PGXS := $(shell realpath -e --relative-base=. "$$('$(PG_CONFIG)' --pgxs 2>&1)" 2>/dev/null)

ifeq ($(PGXS),)

.PHONY: all install installcheck uninstall clean
all install installcheck uninstall:
	$(error cannot find PostgreSQL's build files with $(PG_CONFIG). Install them (on Debian, \
	  postgresql-server-dev-NN) or set PG_CONFIG. `make demo` and `make test` need neither)
clean:
	rm -rf $(EXTRA_CLEAN)

else

# PGXS would bring the compiler and flags of the machine that built the server. They may name a
# compiler that is not here, a particular CPU, or warnings that only GCC knows.
CALLER_CXX := $(CXX)
CALLER_CXXFLAGS := $(CXXFLAGS)
CALLER_LDFLAGS := $(LDFLAGS)
include $(PGXS)
CXX := $(CALLER_CXX)
CXXFLAGS := $(CALLER_CXXFLAGS)
LDFLAGS := $(CALLER_LDFLAGS)

SERVER_CPPFLAGS = -D_GNU_SOURCE -isystem '$(includedir_server)' -isystem '$(includedir)' \
  -idirafter make/include

# The server raises errors with longjmp and loads modules into one namespace, so the module has no
# exceptions, needs no C++ runtime, and exports only its entry points.
MODULE_CXXFLAGS = $(LANGUAGE_FLAGS) $(WARNING_FLAGS) $(SERVER_CPPFLAGS) -O3 -g -fPIC -fno-plt \
  -fno-exceptions -fno-rtti -fno-threadsafe-statics -fvisibility=hidden \
  -fvisibility-inlines-hidden $(CXXFLAGS) $(COPT)

# Holds the module's own copy of a CRoaring that is not the system's.
PRIVATE_LIBDIR = $(EXTENSION).libs

# -nodefaultlibs keeps libstdc++ out.
MODULE_LDFLAGS = -shared -nodefaultlibs -Wl,-z,relro,-z,now,--as-needed,--exclude-libs,ALL \
  -Wl,--version-script=make/module.map \
  $(CROARING_LDFLAGS) $(if $(CROARING_PREFIX),-Xlinker -rpath='$$ORIGIN/$(PRIVATE_LIBDIR)') \
  $(LDFLAGS) $(COPT)

MODULE_DIR := build/pg$(MAJORVERSION)-$(call fingerprint,$(VERSION) $(CXX) $(MODULE_CXXFLAGS) $(MODULE_LDFLAGS))
MODULE_OBJECTS = $(SOURCES:src/%.cpp=$(MODULE_DIR)/%.o)
MODULE_FILE = $(MODULE_DIR)/$(EXTENSION).so

all: $(MODULE_FILE)

$(MODULE_DIR)/%.o: src/%.cpp | croaring
	@mkdir -p $(@D)
	$(CXX) $(MODULE_CXXFLAGS) -MMD -MP -c $< -o $@

# The folders are prerequisites so that deleting a source file counts as a change.
$(MODULE_FILE): $(MODULE_OBJECTS) make/module.map $(sort $(dir $(SOURCES)))
	$(CXX) $(MODULE_LDFLAGS) $(MODULE_OBJECTS) -lroaring -lm -lc -lgcc -o $@

$(CREATE_SCRIPT): scripts/expand-sql src/sql $(wildcard src/sql/*.sql)
	@mkdir -p $(@D)
	scripts/expand-sql $(sort $(filter %.sql,$^)) > $@

build/inherited.txt: src/sql/inherited.txt scripts/expand-sql
	@mkdir -p $(@D)
	scripts/expand-sql $< > $@

$(TAKEOVER_SCRIPTS): build/$(EXTENSION)--%--takeover.sql: \
  scripts/takeover.awk $(EXTENSION).control build/inherited.txt $(CREATE_SCRIPT)
	awk -v from=$* -f $^ > $@

$(TAKEOVER_END):
	@mkdir -p $(@D)
	echo '-- The step before this one, which only a superuser may run, did all the work.' > $@

-include $(MODULE_OBJECTS:.o=.d)

.PHONY: install-module uninstall-module
install: install-module
install-module: $(MODULE_FILE)
	install -D -m 755 $< '$(DESTDIR)$(pkglibdir)/$(EXTENSION).so'
ifdef CROARING_PREFIX
	for library in $$(readelf -d $< | grep -o 'libroaring\.so[.0-9]*'); do \
	  install -D -m 755 '$(CROARING_LIBDIR)'/$$library \
	    '$(DESTDIR)$(pkglibdir)/$(PRIVATE_LIBDIR)'/$$library || exit; \
	done
endif

uninstall: uninstall-module
uninstall-module:
	rm -rf '$(DESTDIR)$(pkglibdir)/$(EXTENSION).so' '$(DESTDIR)$(pkglibdir)/$(PRIVATE_LIBDIR)'

endif
