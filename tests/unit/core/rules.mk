$(BUILD)/tests/unit/core/run: private OWN_LIBS := -Wl,--wrap=pthread_mutex_lock,--wrap=calloc
