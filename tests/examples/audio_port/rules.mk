$(BUILD)/tests/examples/audio_port/run: $(BUILD)/libaudio-testing.a
