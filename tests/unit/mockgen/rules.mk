$(BUILD)/tests/unit/mockgen/run: | $(BUILD)/vfake-mock
