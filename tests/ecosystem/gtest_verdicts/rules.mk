$(BUILD)/tests/ecosystem/gtest_verdicts/run: | $(REDIRECT_LIBRARY)
