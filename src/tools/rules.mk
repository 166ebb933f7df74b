MOCK_TOOL_SOURCES := src/tools/mock/*.c src/tools/*.c
MUTATE_TOOL_SOURCES := src/tools/mutate/*.c src/tools/*.c

all: $(BUILD)/vfake-mock $(BUILD)/vfake-mutate

$(BUILD)/vfake-mock: $(call objects,$(MOCK_TOOL_SOURCES)) $(LIBRARIES)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LDLIBS) -ldl -o $@

$(BUILD)/vfake-mutate: $(call objects,$(MUTATE_TOOL_SOURCES)) $(LIBRARIES)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LDLIBS) -o $@
