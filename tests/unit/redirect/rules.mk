$(BUILD)/tests/unit/redirect/run $(call specimens_of,tests/unit/redirect): $(BUILD)/libvfake-redirect.a
$(BUILD)/tests/unit/redirect/specimens/replay: $(call objects,tests/contract/fs/step.c tests/contract/fs/arguments.c)
