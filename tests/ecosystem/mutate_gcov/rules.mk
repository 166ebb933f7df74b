$(BUILD)/tests/ecosystem/mutate_gcov/run: | $(BUILD)/vfake-mutate
