$(BUILD)/tests/examples/renderer/run: $(call objects,tests/examples/renderer/library/*.c)
