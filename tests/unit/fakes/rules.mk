$(BUILD)/tests/unit/fakes/specimens/tidy: private OWN_LIBS := $(foreach function, \
	malloc calloc realloc free pthread_mutex_lock pthread_mutex_unlock,-Wl,--wrap=$(function))
