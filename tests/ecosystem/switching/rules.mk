$(BUILD)/tests/ecosystem/switching/run: | $(BUILD)/vfake-mutate $(call objects,tests/ecosystem/switching/subject/*_suite.c)
