$(BUILD)/tests/ecosystem/audio_gtest/run: $(call objects,tests/examples/audio_port/buzzer.c) $(BUILD)/libaudio-testing.a
$(BUILD)/tests/ecosystem/audio_gtest/run: private OWN_LIBS := -lgtest
