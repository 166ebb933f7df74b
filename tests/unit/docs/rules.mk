$(BUILD)/tests/unit/docs/run: | $(REDIRECT_LIBRARY)
