# The ways into other people's projects; see docs/installing.md.

VERSION := $(shell awk '$$2 ~ /^VF_VERSION_/ { printf "%s%s", dot, $$3; dot = "." }' include/vfake/version.h)

ifneq ($(filter 3.% 4.0% 4.1 4.1.%,$(MAKE_VERSION)),)
$(error vfake needs GNU make 4.2 or later, and this is $(MAKE_VERSION))
endif

# The value of a macro that the compiler defines.
predefined = $(lastword $(shell echo $(1) | $(CC) $(CPPFLAGS) $(CFLAGS) -E -P -))

include src/package/shared.mk

.PHONY: install uninstall dist

# ---- Installing ----

PREFIX ?= /usr/local
prefix = $(PREFIX)
exec_prefix = $(prefix)
bindir = $(exec_prefix)/bin
libdir = $(exec_prefix)/lib
includedir = $(prefix)/include

# Paths travel in the environment, where no shell reads them as code.
$(foreach name,DESTDIR prefix bindir libdir includedir, \
	$(eval install uninstall: private export $(name) := $$($(name))))

INSTALLED_PROGRAMS_posix := $(BUILD)/vfake-mutate $(BUILD)/vfake-mock
INSTALLED_LIBS_posix := $(LDLIBS)
INSTALLED_LIBS_windows :=
INSTALLED_LIBS_bare := $(filter-out -pthread,$(LDLIBS))

# Lazy binding would be done again in each test's process, and a stack is read through the frame
# header. CMakeLists.txt reads this line too.
ELF_TEST_LINK_FLAGS := -Wl,-z,now -Wl,--eh-frame-hdr

# Debug information in the archives would make each link of a test half as long again. strip does
# not understand objects that were made for link-time optimisation.
STRIP ?= $(if $(filter -flto%,$(CFLAGS)),true,$(shell $(CC) -print-prog-name=strip))

# On Linux, a stack's frames are known as vfake's own by the symbols of their source files.
STRIP_OPTIONS := -S $(if $(findstring -linux,$(TARGET)),--keep-file-symbols)

install: all
install uninstall:
	@VERSION=$(VERSION) SONAME=$(SONAME) POINTER_SIZE=$(call predefined,__SIZEOF_POINTER__) \
		LIBS='$(INSTALLED_LIBS_$(PLATFORM))' TEST_LIBS='$(if $(SHARED_LIBRARY),$(ELF_TEST_LINK_FLAGS))' \
		REDIRECT_LIBS='$(REDIRECT_LIBS)' \
		STRIP_COMMAND='$(STRIP) $(STRIP_OPTIONS)' sh src/package/install.sh $@ \
		$(LIBRARIES) $(SHARED_LIBRARY) $(REDIRECT_LIBRARY) $(INSTALLED_PROGRAMS_$(PLATFORM))

# ---- The source archive: the working tree as it is, so it needs no git ----

DISTRIBUTED := Makefile $(wildcard README* LICENSE* .ci .clang-* .gitignore) docs fakes include src tests

dist:
	@mkdir -p $(BUILD)
	tar -czf $(BUILD)/vfake-$(VERSION).tar.gz --transform='s,^,vfake-$(VERSION)/,S' --sort=name \
		--owner=0 --group=0 --numeric-owner --mode=u+w,go-w,a+rX \
		--exclude-backups --exclude='.*.sw?' --exclude='*.orig' $(DISTRIBUTED)

include src/package/amalgamation.mk
