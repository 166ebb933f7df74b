$(BUILD)/fs-replay: $(call objects,$(addprefix tests/contract/fs/,replay/main.c step.c arguments.c)) \
		$(BUILD)/libsupport.a $(LIBRARIES)
	$(link)

$(BUILD)/tests/contract/fs/run: | $(BUILD)/fs-replay
