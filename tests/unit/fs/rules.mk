$(BUILD)/tests/unit/fs/specimens/tidy: private OWN_LIBS := \
	-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free,--wrap=fopencookie
