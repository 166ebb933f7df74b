$(BUILD)/tests/ecosystem/fs_drifts/specimens/drifts: $(call objects,$(addprefix tests/contract/fs/, \
	compare.c twin.c generate.c step.c arguments.c unprivileged.c))
