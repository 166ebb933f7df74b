$(BUILD)/tests/unit/redirect/run $(call specimens_of,tests/unit/redirect): $(BUILD)/libvfake-redirect.a
