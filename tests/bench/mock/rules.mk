$(BUILD)/tests/bench/mock/run: private OWN_LIBS := -lcmocka -lgmock -lgtest -Wl,--wrap=raw_write
