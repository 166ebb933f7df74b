$(BUILD)/tests/ecosystem/install/run: | all
