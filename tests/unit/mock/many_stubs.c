/* With many stubs a method keeps an index. It must choose as the plain rules do. */
#include <vfake/data.h>
#include <vfake/mock.h>
#include <vfake/test.h>

#include <string.h>

#include "support/failure.h"

VF_SUITE("unit.mock.many_stubs");

#define TABLE_METHODS                                                              \
    (int, look_up, (const char *, name), (signed char, small), (long long, large), \
     (const void *, address), (const char *, label, VF_STRING))
VF_RESOURCE(table, TABLE_METHODS);
VF_MOCK(table, TABLE_METHODS);

enum { FIELDS = 6, FREE = 2, ABOVE = 3, MOST_STUBS = 60 };

static const char *const texts[] = {"a", "b"};

/* Each field is 0 or 1 in a call; in a stub it may also be FREE, and `large` ABOVE 0. */
typedef struct {
    int fields[FIELDS];
    int times, after; /* -1 times is none */
    bool must_answer; /* It has .after, and has not answered yet. */
} model_stub;

static bool model_matches(const model_stub *stub, const int *call) {
    for (int i = 0; i < FIELDS; i++)
        if (stub->fields[i] != FREE && call[i] != (stub->fields[i] == ABOVE ? 1 : stub->fields[i]))
            return false;
    return true;
}

static int model_call(model_stub *stubs, int count, const int *call) {
    int chosen = -1;
    for (int i = 0; i < count && chosen < 0; i++)
        if (stubs[i].times > 0 && !stubs[i].after && model_matches(&stubs[i], call))
            stubs[chosen = i].times--;
    for (int i = count - 1; i >= 0 && chosen < 0; i--)
        if (stubs[i].times < 0 && !stubs[i].after && model_matches(&stubs[i], call)) chosen = i;
    for (int i = 0; i < count; i++)
        stubs[i].after -= stubs[i].after && model_matches(&stubs[i], call);
    if (chosen >= 0) stubs[chosen].must_answer = false;
    return chosen + 1;
}

static model_stub add_any_stub(table_mock *mock, int result) {
    model_stub stub = {.times = (int)vf_any_int(-1, 2)};
    stub.after = (int)vf_any_int(0, 1);
    stub.must_answer = stub.times < 0 && (stub.after || vf_any_bool());
    int *f = stub.fields;
    for (int i = 0; i < FIELDS; i++) f[i] = vf_any_int(0, 3) ? FREE : (int)vf_any_int(0, 1);
    if (f[3] == 1 && vf_any_bool()) f[3] = ABOVE;
#define MATCHERS                                                                           \
    .when = {                                                                              \
        .self = f[0] == FREE ? VF_ANYTHING                                                 \
                             : VF_SAME(table_create_custom((vf_handle)f[0], &mock->impl)), \
        .name = f[1] == FREE ? VF_ANYTHING : VF_EQ(texts[f[1]]),                           \
        .small = f[2] == FREE ? VF_ANYTHING : VF_EQ(-f[2]),                                \
        .large = f[3] == FREE    ? VF_ANYTHING                                             \
                 : f[3] == ABOVE ? VF_GT(0)                                                \
                                 : VF_EQ(f[3]),                                            \
        .address = f[4] == FREE ? VF_ANYTHING : VF_EQ(&texts[f[4]]),                       \
        .label = f[5] == FREE ? VF_ANYTHING : VF_EQ(texts[f[5]])                           \
    }
    if (stub.times < 0 && !stub.must_answer)
        VF_STUB(mock->look_up, MATCHERS, .returns = result);
    else if (stub.times < 0)
        VF_STUB(mock->look_up, MATCHERS, .after = stub.after, .returns = result);
    else
        VF_STUB(mock->look_up, MATCHERS, .after = stub.after, .times = stub.times,
                .returns = result);
    return stub;
}

static table_mock *freed;

static void free_it(void) { table_mock_free(freed); }

VF_TEST(choose_as_the_rules_say, .runs = 150) {
    table_mock *mock = table_mock_new();
    VF_LENIENT(mock);
    model_stub stubs[MOST_STUBS];
    int count = 0;
    for (int round = 0; round < 250; round++) {
        for (int more = round % 10 ? 0 : 20; more > 0 && count < MOST_STUBS; more--, count++)
            stubs[count] = add_any_stub(mock, count + 1);
        const int bits = round < 30 ? (int)vf_any_int(0, 63) : round % 64;
        int call[FIELDS];
        for (int i = 0; i < FIELDS; i++) call[i] = bits >> i & 1;
        const char name[] = {*texts[call[1]], '\0'};
        VF_ASSERT_EQ(table_look_up(table_create_custom((vf_handle)call[0], &mock->impl), name,
                                   (signed char)-call[2], call[3], &texts[call[4]], texts[call[5]]),
                     model_call(stubs, count, call));
    }
    bool owed = false;
    for (int i = 0; i < count; i++) owed |= stubs[i].times > 0 || stubs[i].must_answer;
    freed = mock;
    VF_ASSERT_EQ(failure_of(free_it) != NULL, owed);
}

VF_TEST_WITH(never_read_an_unmarked_pointer_for_the_index, (table_mock *, mock), (table, it)) {
    for (int i = 0; i < MOST_STUBS; i++)
        VF_STUB(mock->look_up, .when.name = VF_EQ("a"), .returns = 1);
    VF_STUB(mock->look_up, .returns = 2);
    VF_ASSERT_EQ(table_look_up(it, vf_handle_to_pointer(1), 0, 0, NULL, NULL), 2);
}

VF_MOCK_STATIC(void, visit, (int, number), (const char *, name, VF_STRING));

VF_TEST(checks_of_a_long_history_count_as_a_plain_loop_does, .runs = 20) {
    int counts[40][2] = {{0}};
    for (int round = 0; round < 400; round++) {
        const int number = (int)vf_any_int(0, 39), name = (int)vf_any_int(0, 1);
        visit(number, texts[name]);
        counts[number][name]++;
        const int asked = (int)vf_any_int(0, 39);
        int below = 0;
        for (int i = 0; i <= asked % 3; i++) below += counts[i][0];
        VF_ASSERT_CALLED(visit_mock, counts[asked][0] + counts[asked][1], .number = VF_EQ(asked));
        VF_ASSERT_CALLED(visit_mock, counts[asked][name], .number = VF_EQ(asked),
                         .name = VF_EQ(texts[name]));
        VF_ASSERT_CALLED(visit_mock, below, .number = VF_NOT(VF_GT(asked % 3)),
                         .name = VF_CONTAINS("a"));
        if (round != 300) continue;
        VF_FORGET_CALLS(visit_mock);
        memset(counts, 0, sizeof counts);
    }
    for (int number = 0; number < 40; number++) VF_CALL_COUNT(visit_mock, .number = VF_EQ(number));
    VF_ASSERT_NO_OTHER_CALLS(visit_mock);
}
