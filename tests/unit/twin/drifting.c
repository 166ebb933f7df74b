/* What a twin says when its sides differ, or when it cannot tell. */
#include <vfake/test.h>

#include <string.h>

#include "store.h"
#include "support/failure.h"
#include "support/shell.h"

VF_SUITE("unit.twin.drifting");

static const char *drift;

static void call_everything(void) {
    const store both = drifting_in(drift);
    char buffer[4] = "";
    cursor opened = {0};
    store_put(both, "abc");
    store_get(both, buffer, 3);
    store_text(both);
    store_summarise(both);
    store_describe(both, &(summary){0});
    store_add_length(both, (int[]){1, 2}, 2);
    store_ratio(both);
    store_open(both, 1, &opened);
    store_owns(both, store_begin(both), &opened, 1);
    cursor_next(opened);
    store_rough(both);
    store_dispose(both);
}

static const struct {
    const char *name, *says;
} drifts[] = {
    {"put", "differ at store.get(self = store #1, buffer = ..., size = 3)\n    the result differs"},
    {"get", "what was written through buffer differs"},
    {"text", "actual:   \"abd\"\n    expected: \"abc\""},
    {"summarise", "they differ in label"},
    {"describe", "they differ in size\n    actual:   4\n    expected: 3"},
    {"add_length", "they differ in [1]"},
    {"ratio", "actual:   1\n    expected: nan"},
    {"open", "actual:   no resource\n    expected: a resource"},
    {"begin", "store.begin(self = store #1)\n    the result differs"},
    {"next", "differ at cursor.next(self = cursor #2)"},
    {"rough", "VF_TWIN_COMPARE(store, rough) says that they disagree"},
    {"dispose", "differ at store.dispose("},
};

VF_TEST_EACH(is_caught_once_in, drifts) {
    drift = row->name;
    const char *report = failure_of(call_everything);
    VF_ASSERT_CONTAINS(report, row->says);
    VF_ASSERT_LACKS(strstr(report, "differ at") + 1, "differ at");
    VF_ASSERT_EQ(real->disposals, 1, "the first side must go on");
}

VF_TEST(nothing_is_caught_without_a_drift) {
    drift = "";
    VF_ASSERT_EQ(failure_of(call_everything), NULL);
}

VF_TEST(a_failure_shows_the_calls_that_led_to_it) {
    drift = "next";
    assert_golden(strstr(failure_of(call_everything), "a twin"), "tests/unit/twin/golden/next.txt");
}

static void drift_late(void) {
    const store both = drifting_in("rough");
    for (int i = 0; i < 50; i++) store_put(both, vf_format("%-100d", i));
    store_rough(both);
}

VF_TEST(a_long_story_keeps_its_end) {
    const char *report = failure_of(drift_late);
    VF_ASSERT_CONTAINS(
        report,
        "the last 19 of the 50 calls before it:\n      store.put(self = store #1, text = \"31 ");
    VF_ASSERT_CONTAINS(report, vf_format("text = \"%-64d\"...)\n", 49));
}

static int visit(char character) { return character; }

static void passes_a_callback(void) { store_each_unruled(drifting_in(""), visit); }
static void passes_a_pointer(void) { store_scribble(drifting_in(""), &(char){0}, "x"); }
static void passes_writable_text(void) { store_edit(drifting_in(""), (char[]){"x"}); }
static void gets_a_struct(void) { store_guess(drifting_in("")); }
static void passes_a_struct(void) { store_tell(drifting_in(""), (mystery){1}); }
static void fills_a_struct(void) { store_find(drifting_in(""), &(mystery){1}); }
static void wraps_a_size(void) { store_get(drifting_in(""), (char[4]){0}, SIZE_MAX); }

static const struct {
    const char *name;
    void (*body)(void);
} refusals[] = {
    {"VF_TWIN_INSTEAD(store, each_unruled, function)", passes_a_callback},
    {"both sides would write through unmarked: mark it VF_POINTEE", passes_a_pointer},
    {"text is writable text of no known size", passes_writable_text},
    {"the result has a type that is not described: add VF_STRUCT(mystery, ...)", gets_a_struct},
    {"what has a type that is not described", passes_a_struct},
    {"out has a type that is not described: add VF_STRUCT(mystery, ...)", fills_a_struct},
    {"did a subtraction wrap round?", wraps_a_size},
};

VF_TEST_EACH(refuses, refusals) {
    VF_ASSERT_CONTAINS(failure_of(row->body), row->name);
    VF_ASSERT(real->calls == 1 && fake->calls == 0);
}

static void gets_an_address(void) { store_address(drifting_in("")); }

VF_TEST(two_addresses_differ_with_advice) {
    VF_ASSERT_CONTAINS(failure_of(gets_an_address), "VF_TWIN_COMPARE(store, address)");
}

VF_TEST(a_function_of_the_wrong_type_does_not_compile) {
    assert_does_not_compile(
        "#include <vfake/twin.h>\nVF_RESOURCE(a, (int, f));\nVF_TWIN(a, (int, f));\n"
        "int g(a one);\nVF_TWIN_INSTEAD(a, f, g); /* HERE */\n",
        "must take two");
}
