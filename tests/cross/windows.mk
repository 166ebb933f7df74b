# The project's tests that apply on Windows. A test that needs fork or a shell skips itself. These
# folders and files test POSIX's tools, call POSIX, or rely on weak symbols,
# on the meter, or on %p printing 0x.
WINDOWS_LEFT_OUT := $(addprefix tests/, \
	$(addprefix unit/,docs/% headers/% mockgen/% mutate/% port/% redirect/% runner/% wraps/% \
		check/waiting.c core/races.c core/threads.c data/values.c fakes/blocks.c fs/streams.c fs/system.c \
		mock/leaves.c mock/mocks.c power/deaths.c scope/deaths.c scope/descriptors.c scope/leaving.c scope/lock.c scope/own_calls.c \
		core/sentences.c fakes/reports.c fakes/tidiness.c fakes/waiting.c mock/failures.c mock/structs.c \
		mock/statements.c mock/interrupted.c mock/memory.c twin/memory.c) \
	$(addprefix contract/,clock/% fs/% stream/%))

windows_objects = $(call objects,$(filter-out $(WINDOWS_LEFT_OUT),$(wildcard $(1)/*.c $(1)/library/*.c)))
WINDOWS_TESTS := $(addsuffix .exe,$(filter-out $(addprefix $(BUILD)/,$(WINDOWS_LEFT_OUT)),$(TESTS)))

$(BUILD)/obj/tests/%: private SOURCE_FLAGS += -include tests/cross/windows.h -Wno-unused -Wno-float-conversion

$(WINDOWS_TESTS): $(BUILD)/%/run.exe: $$(call windows_objects,$$*) $(LIBRARIES) \
		$(call objects,tests/cross/no_shell.c $(addprefix tests/support/,failure.c meter.c watch.c))
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -static $(filter %.o,$^) $(filter-out $(LIBRARIES),$(filter %.a,$^)) \
		$(LIBRARIES) -pthread -o $@

$(BUILD)/tests/examples/audio/run.exe $(BUILD)/tests/examples/audio_port/run.exe: $(BUILD)/libaudio-testing.a

# The real allocator has no large alignments there, and Wine's realloc does not set errno.
WINDOWS_EXCLUDED := $(foreach test,an_aligned_block_can_be_resized_and_freed \
	too_much_is_enomem_and_changes_nothing,--exclude contract.allocator.$(test).real)

.PHONY: test-under-wine
test-under-wine: $(WINDOWS_TESTS)
	@status=0; for program in $^; do echo "$$program"; \
		case $$program in */contract/allocator/*) excluded='$(WINDOWS_EXCLUDED)' ;; *) excluded= ;; esac; \
		tests/cross/wine $$program $$excluded $(TEST_ARGS) || status=1; done; exit $$status
