$(BUILD)/tests/unit/mutate/run: | $(BUILD)/vfake-mutate
