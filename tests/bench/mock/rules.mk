$(BUILD)/tests/bench/mock/run: private OWN_LIBS := -lcmocka -lgmock -lgtest
