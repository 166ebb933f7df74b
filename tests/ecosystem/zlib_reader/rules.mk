$(BUILD)/tests/ecosystem/zlib_reader/run: private OWN_LIBS := -lz
