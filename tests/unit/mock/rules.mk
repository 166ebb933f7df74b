# gcc remarks on any over-aligned parameter.
$(BUILD)/obj/tests/unit/mock/shapes.c.o: private OWN_FLAGS := -Wno-psabi
$(BUILD)/tests/unit/mock/run: private OWN_LIBS := $(METERED)
