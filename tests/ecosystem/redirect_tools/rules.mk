$(BUILD)/tests/ecosystem/redirect_tools/run: | $(BUILD)/tests/unit/redirect/run \
	$(BUILD)/tests/ecosystem/redirect_libraries/run
