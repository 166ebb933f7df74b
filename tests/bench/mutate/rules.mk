$(BUILD)/tests/bench/mutate/run: | $(BUILD)/vfake-mutate
