all: $(BUILD)/vfake-mutate

$(BUILD)/vfake-mutate: $(call objects,src/mutate/*.c src/tools/*.c) $(LIBRARIES)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LDLIBS) -o $@
