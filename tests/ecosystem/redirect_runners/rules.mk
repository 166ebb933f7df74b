$(BUILD)/tests/ecosystem/redirect_runners/run: | $(REDIRECT_LIBRARY) \
	$(call objects,tests/ecosystem/redirect_runners/subject/taping.c)
