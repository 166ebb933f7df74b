# Each folder tests/KIND/NAME that holds sources is one program, $(BUILD)/tests/KIND/NAME/run.
# Each file in its specimens/ is a program too, for those tests to start and watch.
# A rules.mk in the folder can add flags (OWN_FLAGS), libraries (OWN_LIBS) and prerequisites.
# An archive that is a prerequisite is linked ahead of vfake's libraries.

folders_in = $(sort $(patsubst %/,%,$(dir $(wildcard $(1)/*.c $(1)/*/*.c $(1)/*/*.cc))))
programs_in = $(patsubst %,$(BUILD)/%/run,$(filter-out %/support,$(call folders_in,$(1))))
specimens_of = $(patsubst %.c,$(BUILD)/%,$(wildcard $(1)/specimens/*.c))

EXAMPLES := $(call programs_in,tests/examples)
TESTS := $(call programs_in,tests/unit) $(call programs_in,tests/contract) $(EXAMPLES)
ECOSYSTEM := $(call programs_in,tests/ecosystem)
BENCHMARKS := $(call programs_in,tests/bench)

quoted = '"$(subst ','\'',$(subst ",\",$(1)))"'
TEST_FLAGS := -Itests -DBUILD_DIR=$(call quoted,$(BUILD)) -DTEST_CC=$(call quoted,$(CC)) \
	-DTEST_CFLAGS=$(call quoted,$(CPPFLAGS) $(CFLAGS) $(LDFLAGS)) -DUSER_WARNINGS=$(call quoted,$(USER_WARNINGS))
$(BUILD)/obj/tests/%: private SOURCE_FLAGS += $(TEST_FLAGS)

$(BUILD)/obj/%.cc.o: %.cc $(BUILD)/settings
	@mkdir -p $(@D)
	$(CXX) $(patsubst -std=c11,-std=c++17,$(SOURCE_FLAGS)) $(USER_WARNINGS) $(CPPFLAGS) $(CXXFLAGS) \
		$(OWN_FLAGS) -MMD -MP -c $< -o $@

$(BUILD)/libsupport.a: $(call objects,tests/support/*.c tests/bench/support/*.c)
	@rm -f $@
	$(AR) rcs $@ $^

# Linker flags for a program that uses tests/support/meter.h.
METERED := $(foreach name,malloc calloc realloc posix_memalign free,-Wl,--wrap=$(name)) -Wl,-u,__wrap_free

# musl-gcc leaves out the table that stacks are read with.
TEST_LDFLAGS_posix := $(if $(findstring -linux,$(TARGET)),-Xlinker --eh-frame-hdr)

define link
@mkdir -p $(@D)
$(if $(filter %.cc.o,$^),$(CXX),$(CC)) $(CFLAGS) $(LDFLAGS) $(filter %.o,$^) $(BUILD)/libsupport.a \
	$(filter-out $(BUILD)/libsupport.a $(LIBRARIES),$(filter %.a,$^)) $(LIBRARIES) $(OWN_LIBS) $(TEST_LDFLAGS_$(PLATFORM)) $(LDLIBS) -o $@
endef

.SECONDEXPANSION:
$(TESTS) $(ECOSYSTEM) $(BENCHMARKS): $(BUILD)/%/run: $$(call objects,$$*/*.c $$*/*.cc) \
		$(BUILD)/libsupport.a $(LIBRARIES) | $$(call specimens_of,$$*)
	$(link)

$(call specimens_of,tests/*/*): $(BUILD)/%: $(BUILD)/obj/%.c.o $(BUILD)/libsupport.a $(LIBRARIES)
	$(link)

-include $(wildcard tests/*/*/rules.mk)

# Runs all of them, even after one has failed.
run_each = @status=0; for program in $(1); do echo "$$program"; $$program $(2) || status=1; done; exit $$status

.PHONY: example test test-compiler ecosystem bench mutate

example: $(EXAMPLES)
	$(call run_each,$(EXAMPLES),--verbose)

test: all $(TESTS)
	@sh tests/runner.sh $(BUILD)
	$(call run_each,$(TESTS),$(TEST_ARGS))

# What another version of a compiler or of GoogleTest is most likely to break.
COMPILER_TESTS := $(patsubst %,$(BUILD)/tests/%/run,$(addprefix unit/,check data headers mock twin wraps) \
	$(addprefix ecosystem/,cpp_header cpp_mocks fakes_cpp other_runners_cpp))
test-compiler: all $(COMPILER_TESTS)
	$(call run_each,$(COMPILER_TESTS),$(TEST_ARGS))

ecosystem: all $(ECOSYSTEM)
	$(call run_each,$(ECOSYSTEM),$(TEST_ARGS))

bench: all $(BENCHMARKS)
	@echo '| What | vfake | Beside | Theirs | Ratio | Target | Met |'
	@echo '|---|--:|---|--:|--:|--:|---|'
	@for program in $(BENCHMARKS); do $$program || exit 1; done

# `make mutate MUTATE=src/core/pool.c:20-40` mutates less. It takes long, so CI leaves it out.
MUTATE ?= $(filter-out src/system/% src/port/%,$(CORE_SOURCES) $(TEST_SOURCES)) \
	$(wildcard src/redirect/*.c src/redirect/*/*.c src/tools/mock/*.c)
mutate: $(BUILD)/vfake-mutate
	MUTATE='$(MUTATE)' $< --exclude '$(BUILD)' --exclude docs --build 'sh tests/mutants.sh build' \
		--test 'sh tests/mutants.sh test' $(MUTATE_ARGS) $(MUTATE)

include tests/cross/cross.mk
include tests/lint.mk
