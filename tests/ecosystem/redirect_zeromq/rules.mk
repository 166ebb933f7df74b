$(BUILD)/tests/ecosystem/redirect_zeromq/run: $(BUILD)/libvfake-redirect.a
$(BUILD)/tests/ecosystem/redirect_zeromq/run: private OWN_LIBS := -lzmq
