$(BUILD)/tests/ecosystem/redirect_runners/run: | $(REDIRECT_LIBRARY)
