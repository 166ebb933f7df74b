COUNTED_IN_TEST := malloc calloc realloc memalign free pthread_mutex_lock
$(BUILD)/tests/unit/mock_inside/run: private OWN_LIBS := $(COUNTED_IN_TEST:%=-Wl,--wrap=%)
$(BUILD)/obj/tests/unit/mock_inside/%: private OWN_FLAGS := -fno-builtin -fno-lto -Wno-psabi
