$(BUILD)/tests/unit/check_inside/run: private OWN_LIBS := \
	$(foreach name,malloc calloc realloc memalign free clock_gettime nanosleep,-Wl,--wrap=$(name))
