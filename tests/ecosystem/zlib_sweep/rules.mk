$(BUILD)/tests/ecosystem/zlib_sweep/run: private OWN_LIBS := -lz
