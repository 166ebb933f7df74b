# make lint: format, layers, clang-tidy, and both compilers with warnings as errors.
# `make lint LINT=src/core` checks one folder; `make format` rewrites.

LINT := include src fakes tests
LINTED := $(shell find $(wildcard $(LINT)) -name '*.[ch]' -o -name '*.cc')
LINT_GCC := gcc
LINT_FLAGS = $(SOURCE_FLAGS) $(TEST_FLAGS) $(LINT_INCLUDES)
LINT_CXX_FLAGS = $(patsubst -std=c11,-std=c++17,$(LINT_FLAGS))

.PHONY: lint lint-format lint-layers lint-calls lint-libc format

lint: lint-format lint-layers lint-calls lint-libc $(patsubst %,$(BUILD)/lint/%.ok,$(filter %.c %.cc,$(LINTED)))

format:
	clang-format -i $(LINTED)

lint-format:
	@clang-format --dry-run --Werror $(LINTED)

lint-layers:
	@sh tests/layers.sh

lint-calls: $(CORE_OBJECTS) $(TEST_OBJECTS) \
		$(call objects,$(REDIRECT_SOURCES) $(MOCK_TOOL_SOURCES) $(MUTATE_TOOL_SOURCES))
	@sh tests/calls.sh $(BUILD)/obj $^

lint-libc: $(TEST_OBJECTS)
	@sh tests/libc.sh $^

$(BUILD)/lint/%.c.ok: %.c .clang-tidy
	@mkdir -p $(@D)
	@echo lint $<
	@$(LINT_GCC) $(LINT_FLAGS) $(WARNINGS) -Werror -fsyntax-only -MMD -MP -MT $@ -MF $@.d $<
	@clang $(LINT_TARGET) $(LINT_FLAGS) $(WARNINGS) -Werror -fsyntax-only $<
	@clang-tidy --quiet $< -- $(LINT_TARGET) $(LINT_FLAGS) >$@.log 2>&1 || { cat $@.log; exit 1; }
	@touch $@

# The test library's sources are checked as they are built, after their prelude.
PRELUDE_LINT := $(patsubst %,$(BUILD)/lint/%.ok,$(TEST_SOURCES) $(wildcard $(TEST_SOURCES_windows) $(TEST_SOURCES_bare)))
$(PRELUDE_LINT): private LINT_INCLUDES += -include $(TEST_PRELUDE)

WINDOWS_LINT := $(patsubst %,$(BUILD)/lint/%.ok,$(shell find src tests -path '*/windows/*.c'))
$(WINDOWS_LINT): private LINT_GCC := x86_64-w64-mingw32-gcc
$(WINDOWS_LINT): private LINT_TARGET = --target=x86_64-w64-mingw32 -isystem /usr/x86_64-w64-mingw32/include

# Bare-metal code is checked by its own compiler, and by clang with newlib's headers.
BARE_FLAGS = -mcpu=cortex-m3 -isystem /usr/lib/arm-none-eabi/include
BARE_LINT := $(patsubst %,$(BUILD)/lint/%.ok,$(shell find src fakes tests -path '*/bare/*.c'))
$(BARE_LINT): private LINT_GCC := arm-none-eabi-gcc
$(BARE_LINT): private LINT_TARGET = --target=arm-none-eabi $(BARE_FLAGS)

$(BUILD)/lint/%.cc.ok: %.cc .clang-tidy
	@mkdir -p $(@D)
	@echo lint $<
	@g++ $(LINT_CXX_FLAGS) $(USER_WARNINGS) -Werror -fsyntax-only -MMD -MP -MT $@ -MF $@.d $<
	@clang++ $(LINT_CXX_FLAGS) $(USER_WARNINGS) -Werror -fsyntax-only $<
	@clang-tidy --quiet $< -- $(LINT_CXX_FLAGS) >$@.log 2>&1 || { cat $@.log; exit 1; }
	@touch $@

-include $(shell find $(BUILD)/lint -name '*.d' 2>/dev/null)
