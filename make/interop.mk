# What `make test-interop` drives: ClickHouse, Spark with Java's RoaringBitmap, and pgJDBC.

CHDB_VERSION = 3.4.0
CHDB = .deps/chdb-$(CHDB_VERSION)

# conda-forge has no pgJDBC, so the default is unpacked from the Debian or Ubuntu package.
export JDBC_JAR ?= .deps/pgjdbc/usr/share/java/postgresql.jar
PRIVATE_APT = apt-get -qq -o Dir::State::Lists="$$PWD/apt" -o Dir::Cache="$$PWD/apt" \
  -o APT::Sandbox::User="$$(id -un)"

# Like the compiler, these are conda-forge's only on a machine that has none.
TASK_JDK = $(if $(shell command -v javac),,provide-jdk)
TASK_NODE = $(if $(shell command -v npm),,provide-node)
test-interop engines bench: export PATH := $(PATH):$(CURDIR)/.deps/jdk/bin:$(CURDIR)/.deps/node/bin

test-interop bench: export NODE_PATH = $(CURDIR)/$(CHDB)/node_modules
test-interop: engines
bench: $(if $(findstring clickhouse,$(BENCH_ARGS)),$(CHDB)/provided)

# Downloads take most of the time, so they go side by side.
.PHONY: engines
engines:
	@$(MAKE) --no-print-directory --silent -j3 $(CHDB)/provided provide-spark $(JDBC_JAR) $(TASK_JDK)

$(CHDB)/provided: | $(TASK_NODE)
	@echo "Installing from npm into $(@D): chdb@$(CHDB_VERSION)" >&2
	npm install --prefix $(@D) --ignore-scripts --no-audit --no-fund --loglevel=error chdb@$(CHDB_VERSION)
	touch $@

.deps/pgjdbc/%:
	@echo "Unpacking into .deps/pgjdbc, unless JDBC_JAR names a jar: libpostgresql-jdbc-java" >&2
	mkdir -p .deps/pgjdbc/apt/partial
	cd .deps/pgjdbc && $(PRIVATE_APT) update && $(PRIVATE_APT) download libpostgresql-jdbc-java && \
	  dpkg-deb --extract *.deb . && rm -r apt *.deb
