# The production library as a shared object, on POSIX systems that use ELF.
#
# The linker finds it as -lvfake-shared. A libvfake.so beside libvfake.a would take over -lvfake,
# and programs would then fail to start from a prefix that the loader doesn't search.

# Before 1.0, each minor version may change the ABI.
ABI_VERSION := $(if $(filter 0.%,$(VERSION)),$(basename $(VERSION)),$(basename $(basename $(VERSION))))
SONAME := libvfake.so.$(ABI_VERSION)

ifeq ($(PLATFORM) $(call predefined,__ELF__),posix 1)
SHARED_LIBRARY := $(BUILD)/libvfake-shared.so
SHARED_OBJECTS := $(patsubst %,$(BUILD)/obj/shared/%.o,$(CORE_SOURCES))

all: $(SHARED_LIBRARY)

$(SHARED_LIBRARY): $(BUILD)/$(SONAME)
	ln -sf $(SONAME) $@

$(BUILD)/$(SONAME): $(SHARED_OBJECTS)
	$(CC) $(filter-out -static% -pie -no-pie,$(CFLAGS) $(LDFLAGS)) -shared -Wl,-soname,$(SONAME) $^ \
		$(LDLIBS) -o $@

$(SHARED_OBJECTS): $(BUILD)/obj/shared/%.o: % $(BUILD)/settings
	@mkdir -p $(@D)
	$(CC) $(SOURCE_FLAGS) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -fPIC -fvisibility=hidden \
		-include src/package/exports.h -MMD -MP -c $< -o $@
endif
