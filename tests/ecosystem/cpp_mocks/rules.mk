$(BUILD)/tests/ecosystem/cpp_mocks/run: private OWN_LIBS := -lgtest \
	-Wl,--wrap=exit,--wrap=atoi
$(BUILD)/obj/tests/ecosystem/cpp_mocks/no_tables.c.o: private OWN_FLAGS := \
	-fno-asynchronous-unwind-tables -fno-unwind-tables -g0
$(BUILD)/obj/tests/ecosystem/cpp_mocks/macros.cc.o: private OWN_FLAGS := -fno-inline
