#include "mock/stuck.h"

#include "mock/interrupted.h"
#include "mock/listing.h"

enum { BYTES_BETWEEN_CHECKS = 8192, CALLS_AFTER_FAILURE = 10000 };

/* The order of the first call that found the test failed. */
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
    const bool is_full = all->has_overflowed || vf_history_bytes() > vf_history_limit();
    if (!is_full && !has_gone_on_after_failure(call)) return false;
    all->has_overflowed = false;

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
    vf_text_add_lines(&lines, "    ", details.items, details.count);
    vf_text_free(&details);
    vf_report_failure(&lines);
    return true;
}
