MUTATE_TOOL_SOURCES := src/mutate/*.c src/tools/*.c

all: $(BUILD)/vfake-mutate

$(BUILD)/vfake-mutate: $(call objects,$(MUTATE_TOOL_SOURCES)) $(LIBRARIES)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LDLIBS) -o $@
