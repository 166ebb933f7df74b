$(BUILD)/tests/unit/fake_factory/run: private OWN_LIBS := $(METERED)
