$(BUILD)/tests/ecosystem/sqlite_spy/run: private OWN_LIBS := -lsqlite3
