/* The words of a failure: lists of calls, why a call was wrong, and what a stub waited for. */
#include "mock/match/match.h"

enum {
    LATEST_CALLS_SHOWN = 8,
    CALLS_SEARCHED_AT_EACH_END = 1000,
    CLOSEST_STUBS_SHOWN = 3,
    IDLE_STUBS_SHOWN = 5,
    COMPLAINTS_PER_METHOD = 3
};

void vf_add_details(vf_text *lines, vf_text *details) {
    vf_text_add_lines(lines, "    ", details->items, details->count);
    vf_text_free(details);
}

void vf_print_call(vf_text *out, const vf_call *call) {
    vf_print_record(out, &call->method->layout, call->record, false);
}

static void print_call_and_result(vf_text *out, const vf_call *call) {
    vf_print_record(out, &call->method->layout, call->record,
                    VF_LOAD(uint64_t, call->record) & VF_CALL_RETURNED);
}

static void print_stub(vf_text *out, const vf_stub *stub) {
    vf_text_printf(out, "%s: ", stub->site->place);
    vf_add_statement(out, stub->site->text);
}

/* ---- Lists of calls ---- */

static void list_one_call(vf_text *out, const vf_call *call, const vf_condition *conditions,
                          bool is_at_end) {
    vf_text_printf(out, "  [%zu] ", call->index);
    print_call_and_result(out, call);
    size_t misses = 0;
    bool asked_all = conditions != NULL;
    for (const vf_condition *it = conditions; it; it = it->next) {
        if (is_at_end && !vf_condition_outlives_call(it)) {
            asked_all = false;
        } else if (!vf_condition_holds(it, vf_question_about(call, it))) {
            vf_text_add(out, misses++ ? "; " : ": ");
            vf_print_mismatch(out, it, call);
        }
    }
    vf_text_add(out, asked_all && !misses ? ": matches\n" : "\n");
}

static size_t misses_at_end(const vf_call *call, const vf_condition *conditions) {
    size_t misses = 0;
    for (const vf_condition *it = conditions; it; it = it->next)
        misses +=
            vf_condition_outlives_call(it) && !vf_condition_holds(it, vf_question_about(call, it));
    return misses;
}

/* The list has the first calls, the last, and some of those between that match. */
void vf_list_history(vf_text *out, vf_method *method, const vf_condition *conditions,
                     bool is_at_end) {
    const size_t count = method->member->count, half = VF_CALLS_SHOWN / 2;
    vf_print_name(out, &method->layout);
    if (count == 0) {
        vf_text_add(out, " was never called\n");
        if (method->mock->type->wrap)
            vf_text_add(out, "--wrap sees only calls between object files, and none that the "
                             "compiler has inlined or removed; try -fno-builtin\n");
        return;
    }
    vf_text_printf(out, " was called %zu time%s:\n", count, count == 1 ? "" : "s");
    size_t skipped = 0, extra = 0;
    for (size_t i = 0; i < count && i < method->member->count; i++) {
        const vf_call call = vf_history_at(method, i);
        const bool is_between = i >= half && count - i > half;
        if (is_between && (!conditions || extra == half ||
                           (is_at_end ? misses_at_end(&call, conditions) > 0
                                      : !vf_call_matches(&call, conditions)))) {
            skipped++;
            continue;
        }
        extra += is_between;
        if (skipped) vf_text_printf(out, "  ... %zu more\n", skipped);
        skipped = 0;
        list_one_call(out, &call, conditions, is_at_end);
    }
}

/* Lists the call that misses the fewest conditions. The method must have had a call. */
static void list_nearest_call(vf_text *out, vf_method *method, const vf_condition *conditions) {
    const size_t count = method->member->count;
    vf_call nearest = vf_history_at(method, 0);
    size_t fewest = SIZE_MAX;
    for (size_t i = 0; i < count; i++) {
        if (i == CALLS_SEARCHED_AT_EACH_END && count - i > CALLS_SEARCHED_AT_EACH_END)
            i = count - CALLS_SEARCHED_AT_EACH_END;
        const vf_call call = vf_history_at(method, i);
        const size_t misses = misses_at_end(&call, conditions);
        if (misses >= fewest) continue;
        fewest = misses;
        nearest = call;
    }
    list_one_call(out, &nearest, conditions, true);
}

/* A list of the latest calls takes a search of every method. So that many failures among many mocks
 * don't take quadratic time, a test gets no more lists once it has searched this many. */
enum { MOST_METHODS_SEARCHED = 100000 };
VF_TEST_STATE(size_t, methods_searched);

/* The latest call of any mock whose order is below `before`. Its method is NULL if there is none.
 */
static vf_call latest_call_before(uint64_t before) {
    vf_call latest = {0};
    size_t *searched = VF_SMALL_MEMORY ? &(size_t){0} : methods_searched();
    for (vf_method *method = NULL; (method = vf_next_method(method)); ++*searched) {
        size_t end = method->mock->is_of_relatives ? 0 : method->member->count;
        while (end > 0 && vf_history_at(method, end - 1).order >= before) end--;
        if (end > 0 && vf_history_at(method, end - 1).order > latest.order)
            latest = vf_history_at(method, end - 1);
    }
    return latest;
}

void vf_list_latest_calls(vf_text *out, const char *heading, uint64_t before) {
    if (!VF_SMALL_MEMORY && *methods_searched() > MOST_METHODS_SEARCHED) return;
    vf_call calls[LATEST_CALLS_SHOWN + 1];
    size_t count = 0;
    while (count <= LATEST_CALLS_SHOWN && (calls[count] = latest_call_before(before)).method)
        before = calls[count++].order;
    if (count) vf_text_printf(out, "%s\n", heading);
    if (count > LATEST_CALLS_SHOWN) vf_text_add(out, "  ...\n");
    for (size_t i = count > LATEST_CALLS_SHOWN ? LATEST_CALLS_SHOWN : count; i-- > 0;) {
        vf_text_add(out, "  ");
        print_call_and_result(out, &calls[i]);
        vf_text_add(out, "\n");
    }
}

/* ---- A call that is wrong ---- */

static size_t misses_of(const vf_stub *stub, const vf_call *call) {
    size_t misses = 0;
    for (const vf_condition *it = stub->conditions; it; it = it->next)
        misses += !vf_condition_holds_for(it, call);
    return misses;
}

static void print_why_not(vf_text *out, const vf_stub *stub, const vf_call *call) {
    vf_text_add(out, "  ");
    print_stub(out, stub);
    vf_text_add(out, "\n");
    if (stub->method != call->method) return;
    size_t misses = 0;
    for (const vf_condition *it = stub->conditions; it; it = it->next) {
        if (vf_condition_holds_for(it, call)) continue;
        misses++;
        vf_text_add(out, "    ");
        vf_print_mismatch(out, it, call);
        vf_text_add(out, "\n");
    }
    const vf_stub *overriding =
        !misses && stub->role == VF_STUB_STANDING ? vf_overriding_expectation(stub, call) : NULL;
    if (overriding)
        vf_text_printf(out,
                       "    the call is %s for %s: %s\n"
                       "    only a stub that is written after that expectation excuses it\n",
                       overriding->schedule.countdown.left ? "too early" : "one too many",
                       overriding->site->place, overriding->site->text);
    else if (!stub->schedule.countdown.left)
        vf_text_printf(out, "    it is used up: .times was %zu\n", stub->schedule.times);
    else if (stub->role == VF_STUB_FAULT)
        vf_text_add(out, "    it answers only when its fault is injected\n");
    else if (!misses)
        vf_text_add(out, "    its .after lets this call go by\n");
}

static void print_closest_stubs(vf_text *out, const vf_call *call) {
    struct {
        vf_stub *stub;
        size_t misses;
    } closest[CLOSEST_STUBS_SHOWN + 1];
    size_t count = 0;
    for (vf_stub *stub = call->method->stubs.oldest; stub; stub = stub->newer) {
        if (stub->role == VF_STUB_EXPECTED) continue;
        const size_t misses = misses_of(stub, call);
        size_t at = count;
        for (; at > 0 && closest[at - 1].misses >= misses; at--) closest[at] = closest[at - 1];
        closest[at].stub = stub;
        closest[at].misses = misses;
        if (count < CLOSEST_STUBS_SHOWN) count++;
    }
    if (count) vf_text_add(out, "the stubs that came closest:\n");
    for (size_t i = 0; i < count; i++) {
        print_why_not(out, closest[i].stub, call);
        closest[i].stub->is_reported = true;
    }
}

static void explain_unexpected(vf_text *details, const vf_call *call, const vf_stub *next) {
    vf_text_add(details, next ? "expected next:\n" : "no more calls were expected\n");
    if (next) print_why_not(details, next, call);
    vf_list_latest_calls(details, "the calls before it:", call->order);
    print_closest_stubs(details, call);
    if (!call->method->stubs.has_expectation)
        vf_text_add(details, "expect it with VF_EXPECT, or ignore it with VF_STUB\n");
}

static void explain_wrong_call(vf_text *details, const vf_call *call, vf_wrong wrong,
                               const vf_stub *stub) {
    if (wrong == VF_CALL_UNEXPECTED) {
        explain_unexpected(details, call, stub);
    } else if (wrong == VF_CALL_FORBIDDEN) {
        if (stub) vf_explain_doubt(details, stub->conditions, call);
        vf_list_latest_calls(details, "the calls before it:", call->order);
    } else if (wrong != VF_CALL_ON_DISPOSED) {
        print_closest_stubs(details, call);
        vf_text_add(details,
                    wrong == VF_CALL_IN_EXCESS
                        ? "to allow other calls too, add a VF_STUB with no .times\n"
                        : "add a VF_STUB for it, or let it return zeroes with VF_LENIENT\n");
    }
}

void vf_report_wrong_call(const vf_call *call, vf_wrong wrong, const vf_stub *stub) {
    static const char *const causes[] = {
        [VF_CALL_UNSTUBBED] = " must return a value, and no stub answers it",
        [VF_CALL_IN_EXCESS] = " is not one of the calls that .times allows",
        [VF_CALL_UNEXPECTED] = " was not expected",
        [VF_CALL_FORBIDDEN] = " is forbidden by ",
        [VF_CALL_UNIMPLEMENTED] = " has no stub, and the spy's provider left the method out",
        [VF_CALL_ON_DISPOSED] = " was called on a handle that is disposed"};
    vf_method *method = call->method;
    const bool is_news = wrong == VF_CALL_UNEXPECTED ? !vf_expected.has_failed
                                                     : method->complaints < COMPLAINTS_PER_METHOD;
    if (!is_news && vf_test_failed()) return;
    if (method->complaints < COMPLAINTS_PER_METHOD) method->complaints++;
    if (wrong == VF_CALL_UNEXPECTED) {
        vf_expected.has_failed = true;
        stub = vf_next_expectation();
    }

    vf_text headline = {0}, details = {0};
    vf_text_printf(&headline, "%s: ", stub ? stub->site->place : method->mock->type->place);
    vf_print_call(&headline, call);
    vf_text_printf(&headline, "%s%s\n", causes[wrong],
                   stub && wrong == VF_CALL_FORBIDDEN ? stub->site->text : "");
    explain_wrong_call(&details, call, wrong, stub);
    vf_add_details(&headline, &details);
    if (vf_current.outcome) vf_add_last_check(&headline, vf_current.outcome->last_check);
    vf_report_failure(&headline);
}

static const vf_detail_mock_type *volatile type_of_lost_call;

void vf_note_lost_call(const vf_detail_mocked *member) {
    type_of_lost_call = member->function ? member->function : member->mock->type;
    if (vf_current.outcome) vf_current.outcome->failed = true;
}

void vf_report_lost_call(void) {
    const vf_detail_mock_type *type = type_of_lost_call;
    if (!type) return;
    type_of_lost_call = NULL;
    vf_record_failure(
        type->place,
        "a signal handler called the mock of %s while its thread was inside a mock, so "
        "no stub could answer the call\n"
        "    raise the signal between calls, or from a stub's .does",
        type->name ? type->name : type->signatures->name);
}

/* ---- Stubs that got too few calls ---- */

void vf_explain_unmet(vf_text *lines, const vf_stub *stub) {
    print_stub(lines, stub);
    if (stub->role == VF_STUB_EXPECTED)
        vf_text_printf(lines, " was not met: it got %zu of %zu calls\n", stub->schedule.uses,
                       stub->schedule.times);
    else if (stub->role == VF_STUB_COUNTED)
        vf_text_printf(lines, " was not used up: it answered %zu of %zu calls\n",
                       stub->schedule.uses, stub->schedule.times);
    else if (stub->role == VF_STUB_FAULT)
        vf_text_add(lines, " is a fault point that the sweep never reached\n");
    else if (!stub->schedule.after)
        vf_text_printf(lines, " never answered%s\n", stub->leaves ? ", so no call left by it" : "");
    else
        vf_text_printf(lines, " never answered: its .after let %zu of %zu matching calls go by\n",
                       vf_detail_schedule_passed(&stub->schedule), stub->schedule.after);
}

VF_TEST_STATE(size_t, idle_stubs_shown);

static bool is_idle(const vf_stub *stub) {
    return !stub->schedule.uses && !stub->is_reported &&
           (stub->role == VF_STUB_STANDING ||
            (stub->role == VF_STUB_COUNTED && stub->schedule.times));
}

void vf_mention_idle_stubs(vf_method *method) {
    if (!vf_test_failed()) return;
    for (vf_stub *stub = method->stubs.oldest; stub; stub = stub->newer) {
        if (!is_idle(stub) || (*idle_stubs_shown())++ >= IDLE_STUBS_SHOWN) continue;
        stub->is_reported = true;
        vf_text lines = {0}, details = {0};
        print_stub(&lines, stub);
        vf_text_add(&lines, " never answered\n");
        if (method->member->count) {
            vf_text_add(&details, "the nearest call:\n");
            list_nearest_call(&details, method, stub->conditions);
        } else {
            vf_list_history(&details, method, NULL, true);
        }
        vf_add_details(&lines, &details);
        vf_remark("%s", lines.items);
        vf_text_free(&lines);
    }
}

/* ---- A test that is stuck in a loop of calls ---- */

enum { BYTES_BETWEEN_CHECKS = VF_SMALL_MEMORY ? 256 : 8192, CALLS_AFTER_FAILURE = 10000 };

/* This is the order of the first call that came after the test had failed. */
VF_TEST_STATE(uint64_t, order_at_failure);

static bool has_gone_on_after_failure(const vf_call *call) {
    uint64_t *since = order_at_failure();
    if (!vf_test_failed()) {
        *since = 0;
        return false;
    }
    if (!*since) *since = call->order;
    if (call->order - *since < (uint64_t)CALLS_AFTER_FAILURE * VF_ORDER_STEP) return false;
    *since = 0;
    return true;
}

bool vf_is_stuck(const vf_call *call) {
    vf_histories *all = &vf_all_histories;
    all->checkpoint = all->bytes_written + BYTES_BETWEEN_CHECKS;
    vf_blocks_settle();
    vf_report_lost_call();
    const bool is_full =
        all->has_left_copy_out || all->bytes_written - all->bytes_freed > vf_history_limit();
    if (!is_full && !has_gone_on_after_failure(call)) return false;
    all->has_left_copy_out = false;

    vf_text lines = {0}, details = {0};
    vf_text_printf(&lines, "%s: the test was ended at ", call->method->mock->type->place);
    vf_print_call(&lines, call);
    if (is_full)
        vf_text_printf(&lines, ": the mocks' history has reached its limit of %zu bytes\n",
                       vf_history_limit());
    else
        vf_text_printf(&lines, ": it has made %d calls since it failed\n", CALLS_AFTER_FAILURE);
    vf_list_latest_calls(&details, "the calls before it:", call->order);
    if (is_full)
        vf_text_add(
            &details,
            "if no loop is stuck, use VF_FORGET_CALLS, or raise the limit with vf_limit_history\n");
    vf_add_details(&lines, &details);
    vf_report_failure(&lines);
    return true;
}
