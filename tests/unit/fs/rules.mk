$(BUILD)/tests/unit/fs/specimens/tidy: private OWN_LIBS := $(METERED) -Wl,--wrap=fopencookie
$(BUILD)/obj/tests/unit/fs/specimens/short_enums.c.o: private OWN_FLAGS := -fshort-enums
