/* The recorder. It gathers lines in memory, moves them to a *draft* beside the tape as they grow,
 * and renames the draft once the recording has succeeded. */
#include <errno.h>

#include "data/data.h"
#include "port/checkers.h"
#include "port/code.h"
#include "tape/tape.h"

enum { MOST_UNSAVED = VF_SMALL_MEMORY ? 1024 : 1 << 20 };

typedef struct {
    vf_tape tape; /* It must be the first member. */
    const char *target, *draft;
    bool has_draft, is_saved;
    vf_text unsaved;
    vf_text last_line; /* This is held back while equal calls may follow. */
    uint32_t times;
    vf_table given;
    uint64_t calls_begun, calls_running; /* The second has a bit for each of the latest calls. */
} recorder;

/* ---- The file ---- */

static bool add_to_draft(recorder *self) {
    FILE *file = fopen(self->draft, self->has_draft ? "ab" : "wb");
    if (!file) return false;
    self->has_draft = true;
    const size_t size = self->unsaved.count;
    const bool is_written = size == 0 || fwrite(self->unsaved.items, 1, size, file) == size;
    const int error = errno;
    self->unsaved.count = 0;
    return fclose(file) == 0 && (errno = error, is_written);
}

static void remove_draft(recorder *self) {
    if (self->has_draft) remove(self->draft);
    self->has_draft = false;
}

static void explain_writing(recorder *self, vf_text *problem) {
    vf_text_printf(problem, "the tape can't be written: %s", strerror(errno));
    remove_draft(self);
}

static void end_run_of_calls(recorder *self) {
    vf_text_add_bytes(&self->unsaved, self->last_line.items, self->last_line.count);
    if (self->times > 1) vf_text_printf(&self->unsaved, "; times %lu", (unsigned long)self->times);
    if (self->times > 0) vf_text_add(&self->unsaved, "\n");
    self->last_line.count = self->times = 0;
}

static void save_tape(recorder *self) {
    vf_text problem = {0};
    end_run_of_calls(self);
    vf_text_add(&self->unsaved, "end\n");
    const bool waits_for_exit = VF_DETAIL_HAS_OS && vf_current.outcome &&
                                !vf_current.takes_drafts &&
                                (vf_current.cpp_runner || (VF_READS_CODE && vf_has_c_runner()));
    self->is_saved = add_to_draft(self) && (vf_current.takes_drafts || waits_for_exit ||
                                            vf_replace_file(self->draft, self->target));
    if (self->is_saved && waits_for_exit) vf_tape_save_at_exit(self->draft, self->target);
    if (self->is_saved) self->has_draft = false;
    if (self->is_saved) return;
    explain_writing(self, &problem);
    vf_record_failure(self->tape.path, "%s", problem.items);
    vf_text_free(&problem);
}

static void finish_recorder(vf_tape *tape) {
    recorder *self = (recorder *)tape;
    const vf_outcome *outcome = vf_current.outcome;
    const bool has_failed = outcome ? outcome->failed || outcome->cut_short || outcome->skipped ||
                                          outcome->may_have_failed
                                    : vf_exit_is_failure;
    if (!has_failed && !tape->has_failed && !self->is_saved) save_tape(self);
    remove_draft(self);
    vf_text_free(&self->unsaved);
    vf_text_free(&self->last_line);
    vf_heap_free((void *)self->given.buckets);
}

static bool hand_draft_to_runner(recorder *self) {
    vf_outcome *outcome = vf_current.outcome;
    const size_t size = strlen(self->draft) + strlen(self->target) + 2;
    if (!vf_current.takes_drafts) return true;
    if (size > sizeof outcome->drafts - outcome->drafts_length) return false;
    stpcpy(stpcpy(outcome->drafts + outcome->drafts_length, self->draft) + 1, self->target);
    outcome->drafts_length += size;
    return true;
}

static void add_line(recorder *self, vf_tape_call *call) {
    const vf_text *line = &call->text;
    if (line->count == self->last_line.count && self->times < INT32_MAX &&
        memcmp(line->items, self->last_line.items, line->count) == 0) {
        self->times++;
        return;
    }
    end_run_of_calls(self);
    if (!call->method->is_declared) {
        vf_text_add(&self->unsaved, "declare ");
        vf_tape_write_signature(&self->unsaved, call->method->plan);
        vf_text_add(&self->unsaved, "\n");
        call->method->is_declared = true;
    }
    vf_text_add_bytes(&self->last_line, line->items, line->count);
    self->times = 1;
}

/* ---- A call ---- */

static void keep_buffers_as_they_are(vf_tape_call *call, vf_arena *memory) {
    for (size_t i = 0; i < call->buffers.count; i++) {
        vf_tape_buffer *it = &call->buffers.items[i];
        if (!it->part->item || !it->part->is_writable || !it->size) continue;
        it->before = vf_arena_copy(memory, it->start, it->size);
        vf_checkers_take_as_set(it->before, it->size);
    }
}

static void write_answer(vf_tape_call *call, vf_status panic, const int *error) {
    vf_text_add(&call->text, panic ? " -> panic " : " -> ");
    if (panic) {
        vf_text_add(&call->text, vf_status_name(panic));
        return;
    }
    vf_tape_write_result(call);
    vf_tape_write_outputs(call);
    if (!error) return;
    vf_text_add(&call->text, "; errno ");
    vf_tape_write_number(&call->text, vf_tape_errno_type(), error);
}

/* A resource is *spent* once it has been disposed, as far as its provider tells. */
static void note_disposals(vf_tape_call *call) {
    const vf_twin_plan *plan = call->method->plan;
    for (size_t i = 0; i < plan->signature.parameter_count; i++) {
        if (i > 0 && plan->parts[i].role != VF_TWIN_RESOURCE) continue;
        vf_twin_pair *pair =
            vf_twin_pair_of(VF_LOAD(vf_resource, call->record + plan->parts[i].offset), false);
        if (!pair || pair->is_spent) continue;
        const vf_resource real = pair->sides[VF_FIRST_SIDE];
        if (!(real.impl->is_disposed ? vf_side_is_disposed(real) : pair->has_ended)) continue;
        vf_twin_end(pair);
        pair->is_spent = true;
        call->tape->live_count--;
        if (!real.impl->is_disposed) continue;
        vf_text_add(&call->text, "; disposes ");
        vf_tape_write_resource(&call->text, pair);
    }
}

static void finish_line(recorder *self, vf_tape_call *call, vf_text *problem) {
    if (call->text.count > VF_LONGEST_TAPE_LINE - sizeof "; times 2147483647" &&
        !call->problem.count)
        vf_text_add(&call->problem, VF_TAPE_LINE_TOO_LONG);
    if (call->problem.count) {
        const vf_twin_plan *plan = call->method->plan;
        vf_text_printf(problem, "a tape can't hold this call of %s.%s\n", plan->type->name,
                       plan->signature.name);
        vf_text_add_lines(problem, "    ", call->problem.items, call->problem.count);
        remove_draft(self);
        return;
    }
    add_line(self, call);
    vf_note_check(call->method->plan->type->place);
    if (self->unsaved.count > MOST_UNSAVED && !add_to_draft(self)) explain_writing(self, problem);
    /* Firmware may never exit. */
    if (!vf_current.outcome && !problem->count && self->tape.live_count == 0) save_tape(self);
}

/* A call that has waited must stand after the one that woke it, which may not have returned yet.
 * That is likely one that began later, though it may be waiting in its turn. */
static void await_later_calls(recorder *self, uint64_t number) {
    enum { MOST_WAIT = 200 * 1000 * 1000 };
    const uint64_t begun = self->calls_begun;
    const int64_t start = vf_now();
    for (uint64_t later = begun - number < 64 ? number + 1 : begun; later < begun; later++) {
        for (unsigned attempt = 0;
             self->calls_running >> later % 64 & 1 && vf_now() - start < MOST_WAIT; attempt++)
            vf_unlock_library(), vf_thread_back_off(attempt), vf_lock_library();
    }
}

static vf_status record_call(vf_twin_pair *pair, vf_detail_twin_method *method, char *records) {
    recorder *self = (recorder *)pair->root->tape;
    vf_text problem = {0};
    const int errno_before = errno;
    vf_lock_library();
    const char *why_not = vf_tape_why_not_here(&self->tape);
    if (self->tape.has_failed || self->is_saved)
        return vf_unlock_library(), vf_twin_call_sides(method, records, false);
    vf_tape_call call = {.tape = &self->tape, .given = &self->given};
    vf_arena memory = {0};
    vf_status panic = VF_OK;
    int error = errno_before;
    if (why_not) vf_text_add(&problem, why_not);
    if (!why_not) vf_tape_write_call(&call, vf_twin_plan_of(pair->type, method), records);
    const bool is_made = !why_not && !call.problem.count;
    if (is_made) {
        keep_buffers_as_they_are(&call, &memory);
        const uint64_t number = self->calls_begun++, bit = UINT64_C(1) << number % 64;
        const int unset = errno_before ? VF_UNSET_ERRNO : 0;
        self->calls_running |= bit;
        vf_unlock_library();
        errno = unset;
        panic = vf_twin_call_sides(method, records, false);
        const bool sets_errno = errno != unset;
        if (sets_errno) error = errno;
        vf_lock_library();
        if (method->blocks) await_later_calls(self, number);
        self->calls_running &= ~bit;
        write_answer(&call, panic, sets_errno ? &error : NULL);
        note_disposals(&call);
    }
    if (!why_not) finish_line(self, &call, &problem);
    vf_tape_call_free(&call);
    vf_arena_clear(&memory);
    if (problem.count)
        vf_tape_fail(&self->tape, 0, &problem);
    else
        vf_unlock_library();
    errno = error;
    return is_made ? panic : vf_twin_call_sides(method, records, false);
}

vf_handle vf_detail_tape_record(const vf_detail_twin_type *type, vf_resource real,
                                const char *path) {
    static unsigned recordings;
    if (!real.impl || !path)
        vf_panic(VF_ERR_INVALID, "%s_tape_record was given a zeroed %s, or no path", type->name,
                 type->name);
    const int errno_before = errno;
    recorder *self = VF_NEW(recorder, .tape = {.twin = {.call = record_call},
                                               .live_count = 1,
                                               .is_recording = true,
                                               .finish = finish_recorder});
    vf_text problem = {0};
    vf_lock_library();
    vf_tape_open(&self->tape, type, real, path);
    if (!vf_current.outcome) vf_watch_exit_status();
    char *target = vf_path_to_replace(path);
    if (target) {
        self->target = vf_keep(target);
        self->draft = vf_format("%s.%ld-%u.part", target, VF_DETAIL_HAS_OS ? vf_process_id() : 0,
                                recordings++);
    }
    /* A recording may be costly, so a path that won't do fails now. */
    if (vf_draw_is_property() || vf_test_is_swept())
        vf_text_add(&problem, "a sweep or a property runs many times, and a tape holds one run; "
                              "record in a plain test");
    else if (!target || !add_to_draft(self))
        explain_writing(self, &problem);
    else if (!hand_draft_to_runner(self))
        vf_text_add(&problem, "the paths of one test's new tapes may have 8,000 bytes in all");
    remove_draft(self);
    vf_text_printf(&self->unsaved, "vfake tape %d of %s\n", VF_TAPE_VERSION, type->name);
    if (problem.count)
        vf_tape_fail(&self->tape, 0, &problem);
    else
        vf_unlock_library();
    errno = errno_before;
    return vf_handle_from_pointer(self->tape.root);
}
