$(BUILD)/tests/ecosystem/sqlite_vfs/run: private OWN_LIBS := -lsqlite3
