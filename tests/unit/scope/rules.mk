$(BUILD)/tests/unit/scope/run: private OWN_LIBS := $(METERED)
