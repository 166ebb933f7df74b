# make            the libraries and the tools; `make libraries` builds only the two main libraries
# make example    the tutorial's tests
# make test       everything that needs only a C compiler
# make lint, make ecosystem, make bench    need the packages that .ci/run installs
# make install, uninstall, dist, amalgamation    see docs/installing.md
#
# CC, CFLAGS, CPPFLAGS and LDFLAGS work as usual. All output goes under BUILD.

include src/sources.mk

BUILD ?= build
CFLAGS ?= -O2 -g
CXXFLAGS ?= $(CFLAGS)

# What users' files must stay silent under. The project's own are held to more.
USER_WARNINGS := -Wall -Wextra -pedantic -Wshadow -Wconversion -Wcast-qual
WARNINGS := $(USER_WARNINGS) -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wundef -Wvla
SOURCE_FLAGS := -std=c11 $(SOURCE_DEFINES) -Iinclude -Isrc
LDLIBS := -pthread -lm

objects = $(patsubst %,$(BUILD)/obj/%.o,$(wildcard $(1)))

# The compiler's target chooses the folder of src/port.
TARGET := $(shell $(CC) -dumpmachine)
PLATFORM := $(if $(findstring -mingw32,$(TARGET))$(findstring -windows-gnu,$(TARGET)),windows,$(if \
	$(filter %-none-eabi %-none-eabihf %-elf,$(TARGET)),bare,posix))

sources_of = $(sort $(wildcard $($(1)_SOURCES_any) $($(1)_SOURCES_$(PLATFORM))))
CORE_SOURCES = $(call sources_of,CORE)
TEST_SOURCES = $(call sources_of,TEST)
CORE_OBJECTS := $(call objects,$(CORE_SOURCES))
TEST_OBJECTS := $(call objects,$(TEST_SOURCES))
LIBRARIES := $(BUILD)/libvfake-test.a $(BUILD)/libvfake.a

.PHONY: all libraries clean
.DELETE_ON_ERROR:
.SECONDARY:
.SUFFIXES:

all libraries: $(LIBRARIES)

$(BUILD)/libvfake.a: $(CORE_OBJECTS)
$(BUILD)/libvfake-test.a: $(TEST_OBJECTS)
$(LIBRARIES):
	@rm -f $@
	$(AR) rcs $@ $^

# A real library may be a shared object. On macOS, all code is fit for that already.
ifeq ($(PLATFORM)$(findstring -apple-,$(TARGET))$(findstring -macos,$(TARGET)),posix)
$(CORE_OBJECTS): private OWN_FLAGS := -fPIC -fno-semantic-interposition
# Binding libc lazily would be done again in every test's process.
$(TEST_OBJECTS): private OWN_FLAGS += -fno-plt
endif

# Comparisons must see NaN, whatever CFLAGS say.
$(TEST_OBJECTS): private OWN_FLAGS += -fno-fast-math

# The test library's calls to libc are marked as its own, so that mocks of libc pass them by.
$(TEST_OBJECTS): private SOURCE_FLAGS += -include $(TEST_PRELUDE)

# Rewritten when the compiler or its flags change, so that everything is rebuilt.
SETTINGS := $(CC) $(CXX) $(CPPFLAGS) $(CFLAGS) $(CXXFLAGS) $(LDFLAGS)
.PHONY: settings-changed
ifneq ($(SETTINGS),$(file <$(BUILD)/settings))
$(BUILD)/settings: settings-changed
endif
$(BUILD)/settings:
	@mkdir -p $(@D)
	@printf '%s\n' '$(subst ','\'',$(SETTINGS))' >$@

$(BUILD)/obj/%.c.o: %.c $(BUILD)/settings
	@mkdir -p $(@D)
	$(CC) $(SOURCE_FLAGS) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) $(OWN_FLAGS) -MMD -MP -c $< -o $@

clean:
	rm -rf $(BUILD)

# The tools and the redirect library need POSIX.
include $(if $(filter posix,$(PLATFORM)),$(wildcard src/*/rules.mk),src/package/rules.mk)
include tests/tests.mk

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
