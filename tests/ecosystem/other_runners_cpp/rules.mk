$(BUILD)/tests/ecosystem/other_runners_cpp/run: private OWN_LIBS := -lgtest
