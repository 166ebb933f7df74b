$(BUILD)/tests/examples/safe_save/specimens/unsafe_saves: \
	$(call objects,tests/examples/safe_save/save.c tests/examples/safe_save/survives.c)
