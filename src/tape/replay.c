/* The stand-in, which answers from a tape, and the check, which holds a fake to a stand-in. */
#include <errno.h>

#include "tape/tape.h"

typedef struct {
    vf_tape tape; /* It must be the first member. */
    vf_loaded_tape loaded;
    vf_tape_reader reader;
    vf_tape_call call;
    vf_text differences; /* A check's twin reports here. */
    size_t next;         /* This is the index of the line that is due. */
    uint32_t uses;       /* of that line */
    unsigned calls_after_failing;
} player;

/* ---- Reports ---- */

enum { SHOWN_BEFORE = 100, SHOWN_OF_CALL = 200 };

static void add_piece_of_call(vf_text *out, const char *label, const char *call, size_t length,
                              size_t from) {
    const size_t shown = length - from < SHOWN_OF_CALL ? length - from : SHOWN_OF_CALL;
    vf_text_printf(out, "    %s%s%.*s%s\n", label, from ? "..." : "", (int)shown, call + from,
                   from + shown < length ? "..." : "");
}

static void add_line_of_tape(vf_text *out, const char *label, const vf_tape_line *line) {
    add_piece_of_call(out, label, line->source, strlen(line->source), 0);
}

static bool is_in_value_at(const vf_tape_call *call, const vf_tape_buffer *buffer, size_t place) {
    const char *name = buffer->part->name, *start = call->text.items;
    const size_t length = strlen(name);
    while (place >= length + 3 && memcmp(start + place - 3, " = ", 3) != 0) place--;
    return place >= length + 3 && memcmp(start + place - 3 - length, name, length) == 0;
}

static void explain_other_call(vf_text *out, const player *self, const vf_tape_line *line) {
    const vf_tape_call *call = &self->call;
    const char *expected = self->loaded.calls.items + line->call;
    size_t same = 0;
    while (same < line->call_length && expected[same] == call->text.items[same]) same++;
    const size_t from = same > SHOWN_BEFORE + 3 ? same - SHOWN_BEFORE : 0;
    vf_text_add(out, "the call differs from the tape's next\n");
    add_piece_of_call(out, "actual:   ", call->text.items, call->text.count, from);
    add_piece_of_call(out, "expected: ", expected, line->call_length, from);
    vf_text_printf(out, "    %*s\n", (int)(sizeof "expected: " + same - from + (from ? 3 : 0)),
                   "^");
    if (line->times > 1)
        vf_text_printf(out, "    the tape has that call %lu times, and %lu came\n",
                       (unsigned long)line->times, (unsigned long)self->uses);
    for (size_t i = 0; i < call->buffers.count; i++) {
        const vf_tape_buffer *it = &call->buffers.items[i];
        if (it->part->item && it->part->is_writable && !it->is_output &&
            (it->part->item->members || is_in_value_at(call, it, same)))
            vf_text_printf(out, "    if the method only writes %s, wrap its mark in VF_OUT\n",
                           it->part->name);
    }
}

/* Gives the number of the line to blame. */
static size_t explain_stray_call(vf_text *out, player *self) {
    vf_tape_call *call = &self->call;
    const vf_tape_line *line =
        self->next < self->loaded.lines.count ? &self->loaded.lines.items[self->next] : NULL;
    if (line && !vf_faulted()) {
        explain_other_call(out, self, line);
    } else {
        vf_text_add(out, vf_faulted() ? "after the sweep's fault, a call came that is nowhere on "
                                        "the tape; answer it with a stub on the spy\n"
                                      : "a call came after the tape's last\n");
        add_piece_of_call(out, "actual:   ", call->text.items, call->text.count, 0);
    }
    vf_text_add_lines(out, "    ", call->problem.items, call->problem.count);
    vf_stack stack;
    vf_stack_capture(&stack);
    vf_text_add(out, vf_stack_text(&stack));
    return line ? line->number : self->loaded.last_line;
}

/* ---- The stand-in ---- */

static bool is_call_of_line(const player *self, size_t index) {
    const vf_tape_line *line = &self->loaded.lines.items[index];
    const vf_text *call = &self->call.text;
    return call->count == line->call_length &&
           memcmp(call->items, self->loaded.calls.items + line->call, call->count) == 0;
}

/* After a sweep's fault the code may skip to its clean-up, or go back to try again. */
static const vf_tape_line *take_line(player *self) {
    const size_t count = self->loaded.lines.count;
    if (self->call.problem.count) return NULL;
    if (self->next == count || !is_call_of_line(self, self->next)) {
        size_t ahead = vf_faulted() ? 0 : count;
        while (ahead < count && !is_call_of_line(self, (self->next + ahead) % count)) ahead++;
        if (ahead == count) return NULL;
        self->next = (self->next + ahead) % count;
        self->uses = 0;
    }
    const vf_tape_line *line = &self->loaded.lines.items[self->next];
    if (++self->uses == line->times) self->next++, self->uses = 0;
    return line;
}

static bool is_on_later_line(const player *self) {
    size_t index = self->next;
    while (index < self->loaded.lines.count && !is_call_of_line(self, index)) index++;
    return index < self->loaded.lines.count;
}

/* A call that blocks stands where it returned, so other threads' calls may have to come first. */
static const vf_tape_line *await_line(player *self, char *record) {
    const vf_twin_plan *plan = self->call.method->plan;
    const vf_tape_line *line = NULL;
    if (VF_SINGLE_THREADED || self->call.problem.count || !is_on_later_line(self)) return NULL;
    const int64_t deadline = vf_now() + INT64_C(10) * VF_BILLION;
    for (unsigned attempt = 0; !line && vf_now() < deadline; attempt++) {
        vf_unlock_library(), vf_thread_back_off(attempt), vf_lock_library();
        if (self->tape.has_failed || vf_test_cut_short()) break;
        vf_tape_write_call(&self->call, plan, record);
        line = take_line(self);
    }
    return line;
}

/* Clean-up and other threads get zeroes, on which a loop may never end. */
static vf_status answer_after_failing(player *self) {
    const bool is_stuck = ++self->calls_after_failing > 100000;
    vf_unlock_library();
    if (is_stuck) vf_end_test_now();
    return VF_OK;
}

static vf_status answer_from_tape(vf_twin_pair *pair, vf_detail_twin_method *method,
                                  char *records) {
    player *self = (player *)pair->root->tape;
    const int errno_before = errno;
    vf_lock_library();
    if (self->tape.has_failed) return answer_after_failing(self);
    const char *why_not = vf_tape_why_not_here(&self->tape);
    if (!why_not) vf_tape_write_call(&self->call, vf_twin_plan_of(pair->type, method), records);
    const vf_tape_line *line = why_not ? NULL : take_line(self);
    if (!line && !why_not && method->blocks) line = await_line(self, records);
    if (!line && (self->tape.has_failed || vf_test_cut_short())) return answer_after_failing(self);
    if (!line) {
        vf_text words = {0};
        if (why_not) vf_text_add(&words, why_not);
        vf_tape_fail(&self->tape, why_not ? 0 : explain_stray_call(&words, self), &words);
        return VF_OK;
    }
    self->reader.at = line->answer;
    const vf_tape_ending ending = vf_tape_read_answer(&self->reader, &self->call);
    if (ending.panic)
        vf_error(ending.panic, "%s.%s panics, as it did at %s:%zu", pair->type->name,
                 method->signature.name, self->tape.path, line->number);
    vf_note_check(pair->type->place);
    vf_unlock_library();
    errno = ending.sets_errno ? ending.error : errno_before;
    return ending.panic;
}

static void finish_replay(vf_tape *tape) {
    player *self = (player *)tape;
    const vf_loaded_tape *loaded = &self->loaded;
    if (!tape->has_failed && self->next < loaded->lines.count) {
        const vf_tape_line *line = &loaded->lines.items[self->next];
        uint64_t left = 0;
        for (size_t i = self->next; i < loaded->lines.count; i++)
            left += loaded->lines.items[i].times;
        vf_text first = {0};
        add_line_of_tape(&first, "the first: ", line);
        vf_report_unmet(VF_UNMET_EXPECTATION, vf_format("%s:%zu", tape->path, line->number),
                        "the tape was not used up: %llu of its calls never came\n%s",
                        (unsigned long long)(left - self->uses), first.items);
        vf_text_free(&first);
    }
    vf_text_free(&self->differences);
    vf_text_free(&self->loaded.file);
    vf_text_free(&self->loaded.calls);
    vf_heap_free(self->loaded.lines.items);
    vf_tape_reader_free(&self->reader);
    vf_tape_call_free(&self->call);
}

static const char *name_of_stand_in(vf_resource self) {
    (void)self;
    return "a tape's stand-in";
}

static player *open_player(const vf_detail_twin_type *type, const char *path) {
    static const vf_impl no_provider = {.name = name_of_stand_in};
    if (!path) vf_panic(VF_ERR_INVALID, "a tape of %s was given no path", type->name);
    const int errno_before = errno;
    player *self = VF_NEW(player, .tape = {.twin = {.call = answer_from_tape, .is_stand_in = true},
                                           .finish = finish_replay});
    vf_tape_reader *reader = &self->reader;
    vf_lock_library();
    vf_tape_open(&self->tape, type, (vf_resource){1, &no_provider}, path);
    reader->tape = self->call.tape = &self->tape;
    reader->constants = &reader->scratch;
    VF_PUSH(reader->resources, (vf_tape_resource){self->tape.root, NULL});
    vf_tape_load(&self->loaded, reader, &self->call);
    reader->constants = &self->tape.memory;
    for (size_t i = 0; i < reader->resources.count; i++)
        reader->resources.items[i].stand_in->is_spent = false;
    if (!reader->problem.count) vf_note_check(type->place);
    if (reader->problem.count)
        vf_tape_fail(&self->tape, self->loaded.last_line, &reader->problem);
    else
        vf_unlock_library();
    errno = errno_before;
    return self;
}

vf_handle vf_detail_tape_replay(const vf_detail_twin_type *type, const char *path) {
    return vf_handle_from_pointer(open_player(type, path)->tape.root);
}

/* ---- The check ---- */

/* Notes the twins that the last call has made of the stand-in's children and the fake's. */
static void adopt_twins(player *self, const vf_twin_pair *root, const vf_twin_pair *newest_before) {
    for (vf_twin_pair *it = vf_newest_twin(); it != newest_before; it = it->older) {
        const vf_twin_pair *stand_in =
            it->root == root ? vf_twin_pair_of(it->sides[VF_FIRST_SIDE], false) : NULL;
        if (!stand_in) continue;
        it->number_on_tape = stand_in->number_on_tape;
        vf_tape_resource_numbered(&self->reader, it->number_on_tape)->twin = it;
    }
}

static void check_line(player *self, vf_twin_pair *root, const vf_tape_line *line) {
    vf_tape_reader *reader = &self->reader;
    const vf_twin_pair *newest = vf_newest_twin();
    char *records = NULL;
    reader->at = line->source;
    const vf_twin_plan *plan = vf_tape_read_call(reader, &records);
    if (!plan) vf_text_add(root->differences, reader->problem.items);
    if (!plan) return;
    const size_t size = plan->signature.call_size;
    memcpy(records + size, records, size);
    memcpy(records + 2 * size, records, size);
    vf_unlock_library();
    errno = 0;
    vf_twin_make_call(plan->method, records, false);
    vf_lock_library();
    adopt_twins(self, root, newest);
    vf_arena_clear(&reader->scratch);
}

void vf_detail_tape_check(const vf_detail_twin_type *type, vf_resource fake, const char *path) {
    if (!fake.impl)
        vf_panic(VF_ERR_INVALID, "%s_tape_check was given a zeroed %s", type->name, type->name);
    const int errno_before = errno;
    player *self = open_player(type, path);
    if (self->tape.has_failed) return;
    vf_text words = {0};
    vf_lock_library();
    vf_twin_pair *root = vf_twin_pair_for(type, vf_twin_resource(self->tape.root), fake, NULL);
    root->number_on_tape = 1;
    root->differences = &self->differences;
    self->reader.resources.items[0].twin = root;
    self->reader.gives_twins = true;
    const vf_tape_line *line = NULL;
    uint32_t time = 0;
    while (self->next < self->loaded.lines.count && !self->differences.count &&
           !self->tape.has_failed && !vf_twins_have_parted()) {
        line = &self->loaded.lines.items[self->next];
        time = self->uses + 1;
        check_line(self, root, line);
    }
    if (self->differences.count && line) {
        vf_text_add(&words, "the fake's answer differs from the tape's\n");
        add_line_of_tape(&words, "", line);
        if (line->times > 1)
            vf_text_printf(&words, "    this is call %lu of those\n", (unsigned long)time);
        vf_text_add_lines(&words, "    ", self->differences.items, self->differences.count);
    } else if (self->loaded.lines.count == 0) {
        vf_text_add(&words, "the tape has no calls, so it checks nothing");
    }
    if (words.count)
        vf_tape_fail(&self->tape, line ? line->number : self->loaded.last_line, &words);
    else
        vf_unlock_library();
    errno = errno_before;
}
