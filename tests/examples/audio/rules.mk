$(BUILD)/libaudio-testing.a: $(call objects,tests/examples/audio/testing/*.c)
	@rm -f $@
	$(AR) rcs $@ $^

$(BUILD)/tests/examples/audio/run: $(call objects,tests/examples/audio/library/*.c) $(BUILD)/libaudio-testing.a
