# CMake reads the first five assignments too.
REDIRECT_SOURCES := src/redirect/*.c src/redirect/*/*.c
REDIRECT_FLAGS := -U_FORTIFY_SOURCE
REDIRECT_LIBS :=

# These define libc's names, and run before a sanitizer has started or on threads that it does not know yet.
REDIRECT_ENTRY_SOURCES := src/redirect/entry/*.c
REDIRECT_ENTRY_FLAGS := -fno-sanitize=all -fno-lto -fno-builtin

ifneq ($(findstring linux,$(shell $(CC) -dumpmachine)),)
REDIRECT_LIBRARY := $(BUILD)/libvfake-redirect.a

all: $(REDIRECT_LIBRARY)

$(call objects,$(REDIRECT_SOURCES)): private OWN_FLAGS := $(REDIRECT_FLAGS)
$(call objects,$(REDIRECT_ENTRY_SOURCES)): private OWN_FLAGS += $(REDIRECT_ENTRY_FLAGS)

$(REDIRECT_LIBRARY): $(call objects,$(REDIRECT_SOURCES))
	@rm -f $@
	$(AR) rcs $@ $^
endif
