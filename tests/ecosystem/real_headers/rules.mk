$(BUILD)/tests/ecosystem/real_headers/run: $(call objects,tests/unit/mockgen/tool.c) \
	| $(BUILD)/vfake-mock bare-metal-libraries
