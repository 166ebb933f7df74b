WRAPPED_IN_TEST := malloc calloc realloc free write memcpy strlen pthread_mutex_lock
$(BUILD)/tests/unit/mock_wrap/run: private OWN_LIBS := $(WRAPPED_IN_TEST:%=-Wl,--wrap=%)
$(BUILD)/obj/tests/unit/mock_wrap/%: private OWN_FLAGS := -fno-builtin -U_FORTIFY_SOURCE -fno-lto
