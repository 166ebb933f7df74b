$(BUILD)/tests/bench/power/run: private OWN_LIBS := -lsqlite3
$(BUILD)/tests/bench/power/run: $(call objects,$(addprefix tests/ecosystem/sqlite_vfs/,vfs.c ledger.c))
