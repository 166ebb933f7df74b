$(BUILD)/tests/ecosystem/lua_sweep/run: private OWN_LIBS := -llua5.4
