# The project's tests that apply on Windows. A test that needs fork or a shell skips itself. These
# folders and files cannot be compiled there, since they test POSIX's tools or call POSIX.
WINDOWS_LEFT_OUT := $(addprefix tests/, \
	$(addprefix unit/,docs/% headers/% mockgen/% mutate/% port/% redirect/% runner/% wraps/% \
		check/waiting.c core/races.c core/threads.c data/values.c fakes/blocks.c fs/streams.c fs/system.c \
		mock/leaves.c mock/mocks.c power/deaths.c scope/deaths.c scope/descriptors.c scope/leaving.c) \
	$(addprefix contract/,clock/% fs/% stream/%))

windows_objects = $(call objects,$(filter-out $(WINDOWS_LEFT_OUT),$(wildcard $(1)/*.c $(1)/library/*.c)))
WINDOWS_TESTS := $(addsuffix .exe,$(filter-out $(addprefix $(BUILD)/,$(WINDOWS_LEFT_OUT)),$(TESTS)))

$(BUILD)/obj/tests/%: private SOURCE_FLAGS += -include tests/cross/windows.h -Wno-unused

$(WINDOWS_TESTS): $(BUILD)/%/run.exe: $$(call windows_objects,$$*) $(LIBRARIES) \
		$(call objects,tests/cross/no_shell.c $(addprefix tests/support/,failure.c meter.c watch.c))
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -static $(filter %.o,$^) $(LIBRARIES) -pthread -o $@

.PHONY: test-under-wine
test-under-wine: $(WINDOWS_TESTS)
	@status=0; for program in $^; do echo "$$program"; wine $$program $(TEST_ARGS) || status=1; done; exit $$status
