$(BUILD)/tests/unit/core/run: private OWN_LIBS := $(METERED) -Wl,--wrap=pthread_mutex_lock
