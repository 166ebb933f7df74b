$(BUILD)/tests/ecosystem/other_runners/run: | $(call objects,tests/ecosystem/other_runners/subject/*.c)
TEST_FLAGS += -DTEST_CXX=$(call quoted,$(CXX))
