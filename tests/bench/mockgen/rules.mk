$(BUILD)/tests/bench/mockgen/run: | $(BUILD)/vfake-mock
