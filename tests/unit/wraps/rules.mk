WRAPPED_IN_TEST := malloc calloc realloc free write strlen pthread_mutex_lock memcmp fprintf fcntl exit
$(BUILD)/tests/unit/wraps/run: private OWN_LIBS := $(WRAPPED_IN_TEST:%=-Wl,--wrap=%)
$(BUILD)/obj/tests/unit/wraps/%: private OWN_FLAGS := -fno-builtin -U_FORTIFY_SOURCE -fno-lto -U_FILE_OFFSET_BITS -U_TIME_BITS
$(BUILD)/lint/tests/unit/wraps/%: private LINT_INCLUDES += -fno-builtin
