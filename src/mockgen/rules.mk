MOCK_TOOL_SOURCES := src/mockgen/*.c src/tools/*.c

all: $(BUILD)/vfake-mock

$(BUILD)/vfake-mock: $(call objects,$(MOCK_TOOL_SOURCES)) $(LIBRARIES)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LDLIBS) -ldl -o $@
