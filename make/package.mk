# Packages, written to build/.

# PGXN wants three parts to a version.
RELEASE = $(EXTVERSION).0

.PHONY: deb dist

deb: all
	@PG_CONFIG='$(PG_CONFIG)' packaging/build-deb $(RELEASE)

# Holds what is committed, not the working tree.
dist:
	@mkdir -p build
	git archive --prefix=$(EXTENSION)-$(RELEASE)/ --output=build/$(EXTENSION)-$(RELEASE).zip HEAD
