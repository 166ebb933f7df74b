$(BUILD)/tests/unit/fakes/run: private OWN_LIBS := $(METERED)
