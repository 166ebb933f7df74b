/* The engine against a model of the table "Which stub answers" in docs/mocks.md, on generated stubs
 * and calls. The numbers in the comments are that table's rows. */
#include <vfake/data.h>

#include "verdict.h"

VF_SUITE("unit.mock.order_model");

#define DEVICE_METHODS (int, get, (int, key)), (void, put, (int, key))
VF_RESOURCE(device, DEVICE_METHODS);
VF_MOCK(device, DEVICE_METHODS);

typedef enum { GET, PUT, DISPOSE, MEMBERS } member;
typedef enum { PLAIN, LENIENT, SPY } manner;
typedef enum { CALL, PROHIBITION, FAULT, EXPECTATION, COUNTED, STANDING } role;

enum { MOST_STEPS = 60, KEYS = 5, PROVIDER = 100, REFUSED = -1, NONE = -1 };

/* A call has the key `low`. A stub matches the keys from `low` to `high`, and answers with its
 * step's number, from 1. */
typedef struct {
    role role;
    member member;
    int low, high, after, times;
    bool leaves;
} step;

/* ---- The model ---- */

typedef struct {
    manner manner;
    int count;
    step steps[MOST_STEPS]; /* `after` and `times` count down. */
    bool must_answer[MOST_STEPS];
} model;

static bool matches(const step *stub, const step *call) {
    return stub->member == call->member && stub->low <= call->low && call->low <= stub->high;
}

static bool is_reached(const step *stub, role wanted, const step *call) {
    return stub->role == wanted && !stub->after && matches(stub, call);
}

static bool has(const model *it, role wanted, member of) {
    for (int i = 0; i < it->count; i++)
        if (it->steps[i].role == wanted && (of == MEMBERS || it->steps[i].member == of))
            return true;
    return false;
}

/* Rows 1 and 3 to 5. Outside a sweep no fault is injected, so row 2 never fits. */
static int answering_step(const model *it, const step *call) {
    const step *steps = it->steps;
    for (int i = 0; i < it->count; i++)
        if (is_reached(&steps[i], PROHIBITION, call)) return i;
    int next = 0;
    while (next < it->count && !(steps[next].role == EXPECTATION && steps[next].times)) next++;
    if (next < it->count && is_reached(&steps[next], EXPECTATION, call)) return next;
    for (int i = 0; i < it->count; i++)
        if (is_reached(&steps[i], COUNTED, call) && steps[i].times) return i;
    for (int i = it->count - 1; i >= 0 && !is_reached(&steps[i], EXPECTATION, call); i--)
        if (is_reached(&steps[i], STANDING, call)) return i;
    return NONE;
}

/* Rows 7 to 11. */
static int answer_without_stub(const model *it, member of) {
    if (it->manner != PLAIN)
        return has(it, EXPECTATION, of) ? REFUSED : it->manner == SPY ? PROVIDER : 0;
    if (has(it, EXPECTATION, MEMBERS) || of == GET) return REFUSED;
    return of == PUT && (has(it, COUNTED, of) || has(it, PROHIBITION, of)) ? REFUSED : 0;
}

static int take_step(model *it, const step *next) {
    int answer = 0;
    if (next->role == CALL) {
        const int chosen = answering_step(it, next);
        answer = chosen == NONE                          ? answer_without_stub(it, next->member)
                 : it->steps[chosen].role == PROHIBITION ? REFUSED
                                                         : chosen + 1;
        if (chosen != NONE) {
            it->steps[chosen].times--;
            it->must_answer[chosen] = false;
        }
        for (step *stub = it->steps; stub < it->steps + it->count; stub++)
            stub->after -= stub->after && matches(stub, next);
    }
    it->must_answer[it->count] = next->role == STANDING && (next->after || next->leaves);
    it->steps[it->count++] = *next;
    return answer;
}

static bool is_owed_calls(const model *it) {
    for (int i = 0; i < it->count; i++) {
        const step *stub = &it->steps[i];
        if (stub->role == EXPECTATION || stub->role == COUNTED ? stub->times : it->must_answer[i])
            return true;
    }
    return false;
}

/* ---- The engine ---- */

static struct {
    manner manner;
    int count;
    step steps[MOST_STEPS];
    int expected[MOST_STEPS], answers[MOST_STEPS];
} script;

static int answered_by;

static int get_by(device self, int key) {
    (void)self, (void)key;
    return answered_by = vf_stub_context() ? *(const int *)vf_stub_context() : PROVIDER;
}

static void put_by(device self, int key) { get_by(self, key); }

static vf_status dispose_by(vf_resource self) {
    get_by(device_create_custom(self.handle, (const void *)self.impl), 0);
    return VF_OK;
}

#define ADD(member, function, ...)                                                                 \
    switch (it->role) {                                                                            \
    case PROHIBITION: VF_STUB(member, .after = it->after, .times = 0, __VA_ARGS__); break;         \
    case FAULT: VF_STUB(member, ANSWER(function), .fault = true, __VA_ARGS__); break;              \
    case EXPECTATION: VF_EXPECT(member, ANSWER(function), .times = it->times, __VA_ARGS__); break; \
    case COUNTED: VF_STUB(member, ANSWER(function), .times = it->times, __VA_ARGS__); break;       \
    default:                                                                                       \
        if (it->after)                                                                             \
            VF_STUB(member, ANSWER(function), .leaves = it->leaves, __VA_ARGS__);                  \
        else                                                                                       \
            VF_STUB(member, .does = function, .context = number, .leaves = it->leaves,             \
                    __VA_ARGS__);                                                                  \
    }
#define ANSWER(function) .after = it->after, .does = function, .context = number

static void add_stub(device_mock *mock, const step *it, int *number) {
    const vf_matcher keys = it->low == it->high ? VF_EQ(it->low) : VF_LE(it->high);
    if (it->member == GET) ADD(mock->get, get_by, .when.key = keys)
    if (it->member == PUT) ADD(mock->put, put_by, .when.key = keys)
    if (it->member == DISPOSE) ADD(mock->dispose, dispose_by, .when.self = VF_ANYTHING)
}

/* Each call has a handle of its own, since some dispose theirs. */
static void make_call(const device_mock *mock, const step *call, int number) {
    const device handle = device_create_custom((vf_handle)number, &mock->impl);
    if (call->member == GET) device_get(handle, call->low);
    if (call->member == PUT) device_put(handle, call->low);
    if (call->member == DISPOSE) device_dispose(handle);
}

static void play_script(void) {
    static const device_impl provider = {.base.dispose = dispose_by, .get = get_by, .put = put_by};
    device_mock *mock = script.manner == SPY ? device_spy_new(&provider) : device_mock_new();
    if (script.manner == LENIENT) VF_LENIENT(mock);
    for (int i = 0; i < script.count; i++) {
        const step *it = &script.steps[i];
        answered_by = 0;
        if (it->role != CALL)
            add_stub(mock, it, VF_NEW(int, i + 1));
        else if (script.expected[i] > 0 && script.expected[i] != PROVIDER &&
                 script.steps[script.expected[i] - 1].leaves)
            VF_ASSERT_LEAVES(make_call(mock, it, i));
        else
            make_call(mock, it, i);
        script.answers[i] = vf_test_failed() ? REFUSED : answered_by;
    }
}

/* ---- Generated scripts ---- */

static step any_step(member busiest) {
    static const role roles[] = {PROHIBITION, FAULT,    EXPECTATION, EXPECTATION,
                                 COUNTED,     STANDING, STANDING};
    step it = {.role = vf_any_int(0, 2) ? CALL : roles[vf_any_int(0, 6)]};
    it.member = vf_any_int(0, 3) ? busiest : (member)vf_any_int(GET, DISPOSE);
    it.low = it.high = it.member == DISPOSE ? 0 : (int)vf_any_int(0, KEYS - 1);
    if (it.role == CALL) return it;
    if (vf_any_bool()) it.low = 0;
    it.after = vf_any_int(0, 5) == 3 ? (int)vf_any_int(1, 2) : 0;
    it.times = it.role == EXPECTATION || it.role == COUNTED ? (int)vf_any_int(0, 2) : 0;
    it.leaves = it.role == STANDING && vf_any_int(0, 9) == 5;
    return it;
}

/* A script ends at a refused call, so most of those are left out to let it grow. */
VF_TEST(the_engine_answers_as_the_table_says, .runs = 1500) {
    model rules = {.manner = script.manner = (manner)vf_any_int(PLAIN, SPY)};
    const member busiest = (member)vf_any_int(GET, DISPOSE);
    const int draws = (int)vf_any_int(1, MOST_STEPS);
    int answer = 0;
    for (int i = 0; i < draws && answer != REFUSED; i++) {
        const step next = script.steps[rules.count] = any_step(busiest);
        model tried = rules;
        answer = script.expected[rules.count] = take_step(&tried, &next);
        if (answer == REFUSED && i < draws - 3)
            answer = 0;
        else
            rules = tried;
    }
    script.count = rules.count;

    const vf_outcome *outcome = outcome_of(play_script);
    VF_ASSERT_ARRAY_EQ(script.answers, script.count, script.expected, script.count, "%s",
                       outcome->report);
    VF_ASSERT_EQ((bool)outcome->failed, answer == REFUSED || is_owed_calls(&rules), "%s",
                 outcome->report);
}

/* Row 2 needs a sweep. */
VF_TEST(a_fault_comes_before_every_answer, .sweep = true) {
    device_mock *mock = device_mock_new();
    VF_STUB(mock->get, .fault = true, .returns = -1);
    VF_STUB(mock->get, .returns = 1);
    VF_EXPECT(mock->get, .returns = 2);
    const int answer = device_get(device_create_custom(1, &mock->impl), 0);
    VF_ASSERT_EQ(answer, vf_faulted() ? -1 : 2);
}
