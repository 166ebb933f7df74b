$(BUILD)/tests/ecosystem/runner_tools/run: | $(call specimens_of,tests/unit/runner)
