$(BUILD)/tests/bench/redirect/run $(addprefix $(BUILD)/tests/bench/redirect/specimens/,sweep switching): \
	$(BUILD)/libvfake-redirect.a
$(BUILD)/tests/bench/redirect/run $(BUILD)/tests/bench/redirect/specimens/sweep: private OWN_LIBS := -lsqlite3
$(BUILD)/tests/bench/redirect/specimens/fiu_loop: private OWN_LIBS := -lsqlite3 -lfiu
