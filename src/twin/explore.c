/* NAME_twin_explore: a generated sequence of calls, and the check that it proves something. */
#include <errno.h>

#include "data/data.h"
#include "twin/twin.h"

enum {
    CALLS_IN_A_RUN = 50, /* A property's run makes this many calls on average. */
    CALLS_IN_A_TEST = 2000,
    CALLS_PER_OVERWRITING = CALLS_IN_A_TEST / (VF_MOST_OVERWRITINGS + 1)
};

/* ---- The methods of the root's type, and of each type that can come back ---- */

static void add_type(vf_explorer *self, const vf_detail_twin_type *type);

static void add_types_in(vf_explorer *self, const vf_twin_part *part, bool comes_back,
                         unsigned depth) {
    if (part->twin && comes_back) add_type(self, part->twin);
    if (part->item && depth < VF_DEEPEST_DRAWN)
        add_types_in(self, part->item, part->is_writable, depth + 1);
    for (size_t i = 0; part->members && i < part->members->count; i++)
        add_types_in(self, &part->members->parts[i], comes_back, depth);
}

static void add_types_from(vf_explorer *self, const vf_twin_plan *plan) {
    for (size_t i = 1; i <= plan->signature.parameter_count && !plan->method->instead; i++)
        add_types_in(self, &plan->parts[i], i == plan->signature.parameter_count, 0);
}

static void add_type(vf_explorer *self, const vf_detail_twin_type *type) {
    for (size_t i = 0; i < self->plans.count; i++)
        if (self->plans.items[i]->type == type) return;
    for (size_t i = 0; i < type->method_count; i++)
        VF_PUSH(self->plans, vf_twin_plan_of(type, type->methods[i]));
    for (size_t i = 0; i < type->method_count; i++) add_types_from(self, type->methods[i]->plan);
}

/* ---- Tallies. A method that never answers proves nothing, which shows only after all runs. ----
 */

static vf_twin_plan *tallied;

static void forget_tallies(void) {
    while (tallied) {
        vf_twin_plan *plan = tallied;
        tallied = plan->tally.next;
        plan->tally = (vf_twin_tally){0};
    }
}

static bool has_only_empty_buffers(const vf_twin_plan *plan, const char *record) {
    bool has_any = false;
    for (size_t i = 1; i < plan->signature.parameter_count; i++) {
        const vf_detail_pointee *pointee = plan->parts[i].pointee;
        if (!pointee || pointee->mark == VF_DETAIL_AS_STRING ||
            pointee->mark == VF_DETAIL_AS_POINTEE)
            continue;
        if (vf_twin_buffer_size(&plan->parts[i], record)) return false;
        has_any = true;
    }
    return has_any;
}

/* Many different errors are more likely measurements, and `false` from a getter is an answer. */
static void tally_call(vf_twin_plan *plan, const char *record, vf_status panic) {
    vf_twin_tally *tally = &plan->tally;
    const bool is_getter = plan->signature.parameter_count == 1 &&
                           vf_twin_result(plan)->type.kind == VF_DETAIL_KIND_BOOL;
    int64_t result = 0;
    tally->calls++;
    if (!panic && (is_getter || !vf_twin_result_is_error(plan, record, &result))) {
        tally->has_answered |= !has_only_empty_buffers(plan, record);
        return;
    }
    size_t i = 0;
    while (i < tally->error_count &&
           (tally->errors[i].panic != panic || tally->errors[i].result != result))
        i++;
    tally->has_answered |= i == sizeof tally->errors / sizeof *tally->errors;
    if (i < tally->error_count || tally->has_answered) return;
    tally->errors[i].panic = panic;
    tally->errors[tally->error_count++].result = result;
}

static void add_errors(vf_text *out, const vf_twin_plan *plan) {
    const vf_twin_part *result = vf_twin_result(plan);
    for (size_t i = 0; i < plan->tally.error_count; i++) {
        const size_t skipped =
            __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? sizeof(int64_t) - result->type.size : 0;
        vf_text_add(out, i ? " or " : "");
        if (plan->tally.errors[i].panic)
            vf_text_printf(out, "a panic with %s", vf_status_name(plan->tally.errors[i].panic));
        else if (result->role == VF_TWIN_RESOURCE)
            vf_text_add(out, "no resource");
        else
            vf_object_print_shallow(out, &result->type,
                                    (const char *)&plan->tally.errors[i].result + skipped);
    }
}

/* No twin comes from a method that is left out, or of a resource that both sides share. */
static void excuse_types_with_no_twin(void) {
    vf_explorer beyond = {0};
    for (const vf_twin_plan *plan = tallied; plan; plan = plan->tally.next)
        if (plan->tally.gave_shared || (plan->tally.was_skipped && !plan->tally.calls))
            add_types_from(&beyond, plan);
    for (size_t i = 0; i < beyond.plans.count; i++)
        beyond.plans.items[i]->tally.was_skipped |= !beyond.plans.items[i]->tally.had_target;
    vf_heap_free((void *)beyond.plans.items);
}

static void judge_tallies(void) {
    excuse_types_with_no_twin();
    for (const vf_twin_plan *plan = tallied; plan; plan = plan->tally.next) {
        const vf_twin_tally *tally = &plan->tally;
        const char *type = plan->type->name, *method = plan->signature.name;
        const bool is_excused = tally->calls || tally->was_skipped || vf_twin_is_dispose(plan);
        if (tally->has_answered || (!tally->error_count && is_excused)) continue;
        vf_text lines = {0};
        if (tally->calls) {
            vf_text_printf(&lines, "exploring proves nothing of %s.%s, which always gave ", type,
                           method);
            add_errors(&lines, plan);
            vf_text_printf(
                &lines,
                " in %zu calls, leaving aside any with empty buffers\n    give it valid arguments "
                "with VF_TWIN_DRAW(%s, %s), or zero call->self there to leave it out",
                tally->calls, type, method);
        } else {
            vf_text_printf(&lines,
                           "exploring never called %s.%s\n    it needs more runs, or a twin of "
                           "each resource that it takes",
                           type, method);
        }
        vf_record_failure(plan->type->place, "%s", lines.items);
        vf_text_free(&lines);
    }
    forget_tallies();
}

static void begin_tallies(const vf_explorer *self) {
    if (!vf_draw_is_property() || !vf_after_last_run) forget_tallies();
    if (vf_draw_is_property()) vf_after_last_run = judge_tallies;
    for (size_t i = self->plans.count; i-- > 0;) {
        vf_twin_plan *plan = self->plans.items[i];
        if (plan->tally.is_listed) continue;
        plan->tally = (vf_twin_tally){.next = tallied, .is_listed = true};
        tallied = plan;
    }
}

/* ---- Calls ---- */

static vf_twin_use use_of_self(const vf_twin_plan *plan) {
    return vf_twin_is_dispose(plan) ? VF_TO_DISPOSE : VF_AS_SELF;
}

static bool has_live_target(const vf_explorer *self, const vf_twin_plan *plan) {
    const vf_twin_pair *it = vf_newest_twin();
    while (it && !vf_can_use_live(self, it, plan->type, use_of_self(plan))) it = it->older;
    return it != NULL;
}

static size_t propose_method(vf_explorer *self) {
    if (self->burst.calls > 0) {
        self->burst.calls--;
        return self->burst.plan;
    }
    size_t index = 0;
    for (int tries = 0; tries < 8; tries++) {
        index = (size_t)vf_draw_random(self->plans.count - 1);
        if (has_live_target(self, self->plans.items[index])) break;
    }
    self->burst.plan = index;
    self->burst.calls = vf_one_in(25) ? (size_t)vf_draw_random(vf_one_in(4) ? 140 : 40) : 0;
    return index;
}

/* Lets the user's block change the drawn call, and makes it. Call this with no lock. */
static void finish_call(vf_explorer *self, const char *site) {
    vf_twin_plan *plan = self->plan;
    char *record = self->record;
    const size_t size = plan->signature.call_size;
    if (plan->method->draw) plan->method->draw(record);
    const vf_resource target = VF_LOAD(vf_resource, record + plan->parts[0].offset);
    plan->tally.was_skipped |= !target.impl;
    if (!target.impl) return;
    if (target.impl != plan->type->thunks)
        VF_REFUSE(site, "VF_TWIN_DRAW(%s, %s) set call->self to something that is no twin",
                  plan->type->name, plan->signature.name);
    vf_draw_begin(plan->signature.name);
    const vf_twin_part *unset = plan->method->draw ? vf_settle_arguments(self) : NULL;
    vf_draw_end();
    if (unset)
        VF_REFUSE(site, "VF_TWIN_DRAW(%s, %s) must set %s, which can't be drawn", plan->type->name,
                  plan->signature.name, unset->name);
    plan->method->measure(record, VF_LOAD(uint64_t *, record));
    memcpy(record + size, record, size);
    memcpy(record + 2 * size, record, size);
    errno = 0;
    const vf_status panic = vf_twin_make_call(plan->method, record, true);
    tally_call(plan, record, panic);
    vf_lend_buffers(self);
    if (!panic) vf_remember_answer(self);
}

static bool would_overwrite(const vf_explorer *self, size_t calls_made) {
    if (!vf_twin_can_overwrite()) return false;
    return vf_draw_is_property() ? !self->burst.calls && vf_one_in(CALLS_IN_A_RUN / 4)
                                 : (calls_made + 1) % CALLS_PER_OVERWRITING == 0;
}

/* Returns false once the sequence has ended. Its first choice is 0 for that, or else the method.
 * The choice after the last method overwrites the arguments so far. */
static bool take_step(vf_explorer *self, size_t calls_made) {
    const char *site = self->root->type->place;
    vf_draw_begin(site);
    const bool would_end = vf_draw_is_property() ? !self->burst.calls && vf_one_in(CALLS_IN_A_RUN)
                                                 : calls_made == CALLS_IN_A_TEST;
    const size_t overwriting = self->plans.count + 1;
    const uint64_t choice =
        vf_twins_have_parted()
            ? 0
            : vf_draw_choice(would_end                           ? 0
                             : would_overwrite(self, calls_made) ? overwriting
                                                                 : 1 + propose_method(self),
                             overwriting);
    const bool is_call = choice && choice != overwriting;
    if (is_call) {
        vf_twin_plan *plan = self->plans.items[choice - 1];
        vf_begin_drawn_call(self, plan, vf_draw_twin(self, plan->type, use_of_self(plan)));
        plan->tally.had_target |= !self->lacks_resource;
        vf_draw_arguments(self);
    }
    vf_draw_end();
    if (choice == overwriting) vf_twin_overwrite();
    if (is_call && !self->lacks_resource) finish_call(self, site);
    return choice != 0;
}

/* A child may depend on a newer one, so this goes round again while that disposes any. */
static void dispose_children(vf_explorer *self) {
    self->is_ending = true;
    for (bool has_disposed = true; has_disposed;) {
        has_disposed = false;
        for (vf_twin_pair *it = vf_newest_twin(); it; it = it->older) {
            vf_twin_plan *plan = it->type->methods[it->type->method_count - 1]->plan;
            if (!plan || !vf_can_use_live(self, it, NULL, VF_TO_DISPOSE)) continue;
            vf_begin_drawn_call(self, plan, vf_twin_resource(it));
            finish_call(self, self->root->type->place);
            has_disposed |= it->has_ended;
        }
    }
}

static void free_explorer(void *context) {
    vf_explorer *self = context;
    vf_heap_free((void *)self->plans.items);
    vf_heap_free(self->integers.items);
    vf_heap_free(self->buffers.items);
}

void vf_detail_twin_explore(const vf_detail_twin_type *type, const vf_resource *sides) {
    vf_explorer *self = VF_NEW(vf_explorer);
    vf_text problem = {0};
    vf_at_teardown(free_explorer, self);
    vf_lock_library();
    self->root = vf_twin_pair_for(type, sides[VF_FIRST_SIDE], sides[VF_SECOND_SIDE], NULL);
    self->newest_before = vf_newest_twin()->number;
    add_type(self, type);
    for (size_t i = 0; i < self->plans.count; i++)
        vf_refuse_if_undrawable(&problem, self->plans.items[i]);
    begin_tallies(self);
    vf_unlock_library();
    if (problem.count) {
        vf_record_failure(type->place, "%s_twin_explore can't draw every call:%s", type->name,
                          problem.items);
        vf_text_free(&problem);
        vf_end_test_now();
    }
    for (size_t calls = 0; take_step(self, calls); calls++) continue;
    dispose_children(self);
    if (!vf_draw_is_property() && !vf_twins_have_parted()) judge_tallies();
}
