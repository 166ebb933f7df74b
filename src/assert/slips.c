/* Slips that only an assertion's spelling shows. Firmware has no room for these checks. */
#include <vfake/check/expectation.h>

#include "assert/assert.h"

/* ---- = for == ---- */

const char *vf_assigned_value(const char *at) {
    for (char before = ' '; *at != ',' && !vf_ends_list(at); before = *at, at = vf_skip_group(at))
        if (*at == '=' && at[1] != '=' && !strchr("=!<>+-*/%&^", before)) return at + 1;
    return NULL;
}

static bool spells_call(const char *at) {
    for (; *at != ',' && !vf_ends_list(at); at = vf_skip_group(at))
        if (vf_is_word_character(*at) && *vf_next_token(at) == '(') return true;
    return false;
}

bool vf_refuse_assignment(vf_text *problem, const char *assertion, bool is_pointer) {
    /* These spare an assertion in a loop from being read again. */
    static _Atomic(const char *) cleared[61];
    _Atomic(const char *) *slot = &cleared[(uintptr_t)assertion % 61];
    if (atomic_load_explicit(slot, memory_order_relaxed) == assertion) return false;
    const char *value = vf_assigned_value(vf_argument_of_call(assertion, 0));
    if (value && !(is_pointer && spells_call(value))) {
        vf_text_add(problem,
                    "this assigns: to compare, use ==; to test what was assigned, add parentheses");
        return true;
    }
    atomic_store_explicit(slot, assertion, memory_order_relaxed);
    return false;
}

/* ---- A bound that every value of the type meets ----
 *
 * It may be one end of a range, as when a macro for ranges is given 0 and an unsigned. So it fails
 * only when the test ends with no real bound on the same expression. */

typedef struct idle_bound {
    struct idle_bound *next;
    const char *site, *subject;
    bool has_partner;
} idle_bound;

typedef struct {
    idle_bound *idle;
    const char *last_real_site;
} bounds_seen;

VF_TEST_STATE(bounds_seen, bounds_of_test);

static bool spells_number(const char *at) {
    at += strspn(at, " -");
    return *at >= '0' && *at <= '9' && strchr(",)", *vf_next_token(at));
}

/* The wider types differ between platforms, so only their 0 counts as an end. */
static bool is_met_by_type(const vf_value *subject, size_t size, vf_detail_relation relation,
                           const vf_value *bound) {
    const bool is_signed = subject->kind == VF_DETAIL_KIND_SIGNED,
               is_lower = relation & VF_DETAIL_IS_GREATER;
    if (!vf_kind_is_integer(subject->kind) || (size > 2 && (is_signed || !is_lower))) return false;
    vf_value end = {.kind = VF_DETAIL_KIND_SIGNED};
    if (is_signed || !is_lower) {
        const uint64_t most =
            subject->kind == VF_DETAIL_KIND_BOOL ? 1 : (UINT64_C(1) << (8 * size - is_signed)) - 1;
        end.as_unsigned = is_lower ? ~most : most;
    }
    return vf_relation_holds(relation, vf_value_compare(&end, bound));
}

static const char *side_at(const char *site, int side) {
    return vf_argument_of_call(vf_after_text(site), side);
}

static bool has_side(const char *site, const char *subject) {
    const size_t length = vf_argument_length(subject);
    for (int side = 0; side < 2; side++) {
        const char *own = side_at(site, side);
        if (vf_argument_length(own) == length && strncmp(own, subject, length) == 0) return true;
    }
    return false;
}

static void judge_idle_bound(void *context) {
    const idle_bound *bound = context;
    *bounds_of_test() = (bounds_seen){0};
    if (!bound->has_partner && !vf_test_failed())
        vf_report_unmet(VF_UNMET_EXPECTATION, bound->site,
                        "%s can't fail, since every value of that type meets the bound\n"
                        "    keep the value in a type that can pass it, or check its other end too",
                        vf_after_text(bound->site));
}

static void note_idle_bound(bounds_seen *seen, const char *site, const char *subject) {
    for (const idle_bound *it = seen->idle; it; it = it->next)
        if (it->site == site) return;
    idle_bound *bound = vf_alloc(sizeof *bound);
    *bound = (idle_bound){seen->idle, site, subject,
                          seen->last_real_site && has_side(seen->last_real_site, subject)};
    seen->idle = bound;
    vf_at_teardown(judge_idle_bound, bound);
}

void vf_note_bound(const char *site, vf_detail_relation relation, const vf_value sides[2],
                   const size_t sizes[2]) {
    if (!vf_on_test_thread() || !vf_current.outcome) return;
    bounds_seen *seen = bounds_of_test();
    for (int i = 0; i < 2; i++, relation ^= VF_DETAIL_IS_LESS | VF_DETAIL_IS_GREATER) {
        if (!is_met_by_type(&sides[i], sizes[i], relation, &sides[!i]) ||
            !spells_number(side_at(site, !i)) || vf_spells_constant(side_at(site, i)))
            continue;
        note_idle_bound(seen, site, side_at(site, i));
        return;
    }
    seen->last_real_site = site;
    for (idle_bound *it = seen->idle; it; it = it->next)
        it->has_partner = it->has_partner || has_side(site, it->subject);
}
