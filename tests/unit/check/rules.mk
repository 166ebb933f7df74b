$(BUILD)/tests/unit/check/run: private OWN_LIBS := $(METERED) \
	$(foreach name,clock_gettime nanosleep __clock_gettime64 __nanosleep64,-Wl,--wrap=$(name))
