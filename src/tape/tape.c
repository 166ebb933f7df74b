/* What recorders and stand-ins share: their lives, and what they know of each method. */
#include "tape/tape.h"

#include <errno.h>

/* ---- Outputs. An output may hold rubbish before its call, so a tape must not look at that. ----
 */

static bool name_has_word(const char *name, const char *const *words) {
    for (; *words; words++)
        if (vf_name_has_word(name, *words, true)) return true;
    return false;
}

#define HAS_WORD(name, ...) name_has_word(name, (const char *const[]){__VA_ARGS__, NULL})

bool vf_tape_holds_writable_buffer(const vf_twin_part *part) {
    for (size_t i = 0; part->members && i < part->members->count; i++) {
        const vf_twin_part *member = &part->members->parts[i];
        if (member->item ? member->is_writable : vf_tape_holds_writable_buffer(member)) return true;
    }
    return false;
}

static bool may_be_output(const vf_twin_part *part) {
    return part->item && part->is_writable && !vf_tape_holds_writable_buffer(part->item) &&
           !HAS_WORD(part->name, "in", "inout", "io", "tx");
}

bool vf_tape_member_is_output(const vf_twin_part *member) {
    return member->is_output ||
           (may_be_output(member) && HAS_WORD(member->name, "out", "output", "rx"));
}

bool vf_tape_length_needs(const vf_twin_part *buffer, const vf_twin_part *other) {
    const vf_detail_mark mark = buffer->pointee ? buffer->pointee->mark : VF_DETAIL_AS_POINTEE;
    if (mark != VF_DETAIL_AS_BYTES && mark != VF_DETAIL_AS_COUNTED) return false;
    const char *length =
        buffer->marking ? buffer->marking->spelling : buffer->name + strlen(buffer->name) + 1;
    for (const char *token = length; *token; token = vf_next_token(token))
        if (vf_are_same_token(token, other->name)) return true;
    return false;
}

/* In a method that sends, `out` may mean what goes out. */
static bool parameter_is_output(const vf_twin_plan *plan, const vf_twin_part *part) {
    if (part->is_output || !vf_tape_member_is_output(part)) return part->is_output;
    return part->pointee->mark == VF_DETAIL_AS_POINTEE || HAS_WORD(part->name, "rx") ||
           !HAS_WORD(plan->signature.name, "write", "send", "transmit", "transfer", "exchange");
}

static uint32_t named_outputs_of(const vf_twin_plan *plan) {
    uint32_t outputs = 0, writable = 0;
    for (size_t i = 1; i < plan->signature.parameter_count; i++) {
        outputs |= (uint32_t)parameter_is_output(plan, &plan->parts[i]) << i;
        writable |= (uint32_t)plan->parts[i].is_writable << i;
    }
    if (!writable || (writable & (writable - 1))) return outputs;
    const vf_twin_part *only = &plan->parts[__builtin_ctzl(writable)];
    const char *name = plan->signature.name;
    const bool only_reads = HAS_WORD(name, "read", "get", "recv", "receive") &&
                            !HAS_WORD(name, "write", "set", "send", "next");
    return only_reads && may_be_output(only) && !only->item->members ? writable : outputs;
}

static uint32_t outputs_of(const vf_twin_plan *plan) {
    uint32_t outputs = named_outputs_of(plan);
    VF_EACH_BIT(index, outputs)
    for (size_t i = 1; i < plan->signature.parameter_count; i++)
        if (vf_tape_length_needs(&plan->parts[i], &plan->parts[index]))
            outputs &= ~(UINT32_C(1) << index);
    return outputs;
}

static bool is_tapes_output(const vf_twin_plan *plan, const vf_twin_part *buffer) {
    return buffer->marking ? vf_tape_member_is_output(buffer)
                           : outputs_of(plan) >> buffer->index & 1;
}

vf_tape_method *vf_tape_method_of(vf_tape *tape, const vf_twin_plan *plan) {
    const size_t key = vf_key_of_address(plan);
    vf_tape_method *method = (vf_tape_method *)(void *)vf_table_find(&tape->methods, key, NULL);
    if (method) return method;
    method = VF_ARENA_NEW(&tape->memory, vf_tape_method);
    *method = (vf_tape_method){.plan = plan, .outputs = outputs_of(plan)};
    vf_table_add(&tape->methods, &method->entry, key);
    return method;
}

/* ---- A tape's life ---- */

static vf_tape *tapes_to_finish;

/* A stand-in that is not used up fails the test, so the recorders come after the stand-ins. */
static void finish_tapes(void) {
    for (int recorders = 0; recorders < 2; recorders++) {
        for (vf_tape *tape = tapes_to_finish; tape; tape = tape->next_to_finish) {
            if (tape->is_recording != recorders) continue;
            vf_lock_library();
            tape->finish(tape);
            tape->has_failed = true; /* A stray thread's call then touches nothing that is freed. */
            vf_arena_clear(&tape->memory);
            vf_heap_free((void *)tape->methods.buckets);
            vf_unlock_library();
        }
    }
    tapes_to_finish = NULL;
}

static void queue_tape(void *tape) {
    ((vf_tape *)tape)->next_to_finish = tapes_to_finish;
    tapes_to_finish = tape;
    vf_watchers.after_teardown = finish_tapes;
}

/* Each forked child adds one. A sweep forks too, to go on from a fault point. */
static unsigned forks_above;

static void count_fork(void) { forks_above++; }

void vf_tape_open(vf_tape *tape, const vf_detail_twin_type *type, vf_resource first,
                  const char *path) {
    static const vf_impl no_provider;
    static bool counts_forks;
    if (!counts_forks) vf_around_fork(NULL, NULL, count_fork), counts_forks = true;
    tape->forks = forks_above;
    tape->path = vf_format("%s", path);
    tape->serial = vf_scope_serial;
    tape->root = vf_twin_pair_for(type, first,
                                  (vf_resource){vf_handle_from_pointer(tape), &no_provider}, NULL);
    tape->root->tape = &tape->twin;
    tape->root->number_on_tape = tape->last_number = 1;
    tape->death_depth = vf_death_depth();
    *vf_twin_tapes_outputs() = is_tapes_output;
    vf_at_teardown(queue_tape, tape);
}

const char *vf_tape_why_not_here(const vf_tape *tape) {
    if (tape->serial != vf_scope_serial)
        return "a tape serves only the test that made it; make it in the test, or in a set-up that "
               "runs for each test";
    if (vf_death_depth() != tape->death_depth ||
        (forks_above != tape->forks && !vf_test_is_swept()))
        return "a tape can't follow a call into a forked child or a death test; for a panic, use "
               "VF_ASSERT_PANICS";
    return NULL;
}

void vf_tape_fail(vf_tape *tape, size_t line, vf_text *words) {
    tape->has_failed = true;
    vf_record_failure(line ? vf_format("%s:%zu", tape->path, line) : tape->path, "%s",
                      words->items);
    vf_text_free(words);
    vf_unlock_library();
    if (vf_on_test_thread()) vf_end_test_now();
}

/* ---- Drafts that wait for the exit ---- */

typedef struct waiting_draft {
    struct waiting_draft *newer;
    unsigned forks;
    const char *target;
    char path[];
} waiting_draft;

static waiting_draft *waiting_drafts;

static void save_waiting_drafts(void) {
    for (const waiting_draft *it = waiting_drafts; it; it = it->newer) {
        if (it->forks != forks_above ||
            (!vf_exit_is_failure && vf_replace_file(it->path, it->target)))
            continue;
        fprintf(stderr, "vfake: the tape %s was not saved: %s\n", it->target,
                vf_exit_is_failure ? "the program failed" : strerror(errno));
        remove(it->path);
        if (!vf_exit_is_failure) fflush(NULL), _Exit(1);
    }
}

void vf_tape_save_at_exit(const char *draft, const char *target) {
    waiting_draft **end = &waiting_drafts;
    if (!*end) atexit(save_waiting_drafts), vf_watch_exit_status();
    while (*end) end = &(*end)->newer;
    waiting_draft *added = *end =
        vf_heap_zeroed(sizeof *added + strlen(draft) + strlen(target) + 2, _Alignof(waiting_draft));
    char *second = stpcpy(added->path, draft) + 1;
    stpcpy(second, target);
    added->target = second;
    added->forks = forks_above;
}

const char *vf_tape_newest_file(const char *path) {
    char *target = waiting_drafts ? vf_path_to_replace(path) : NULL;
    for (const waiting_draft *it = waiting_drafts; target && it; it = it->newer)
        if (strcmp(it->target, target) == 0) path = it->path;
    vf_heap_free(target);
    return path;
}

/* ---- Names of numbers ---- */

/* The numbers differ between systems. Where two names have one number, the first is written. */
const vf_detail_type *vf_tape_errno_type(void) {
#define NAMED(error) \
    { .name = #error, .position = error }
    // clang-format off
    static const vf_detail_member names[] = {
        NAMED(E2BIG), NAMED(EACCES), NAMED(EADDRINUSE), NAMED(EADDRNOTAVAIL), NAMED(EAFNOSUPPORT),
        NAMED(EAGAIN), NAMED(EALREADY), NAMED(EBADF), NAMED(EBADMSG), NAMED(EBUSY), NAMED(ECANCELED),
        NAMED(ECHILD), NAMED(ECONNABORTED), NAMED(ECONNREFUSED), NAMED(ECONNRESET), NAMED(EDEADLK),
        NAMED(EDESTADDRREQ), NAMED(EDOM), NAMED(EEXIST), NAMED(EFAULT), NAMED(EFBIG),
        NAMED(EHOSTUNREACH), NAMED(EIDRM), NAMED(EILSEQ), NAMED(EINPROGRESS), NAMED(EINTR),
        NAMED(EINVAL), NAMED(EIO), NAMED(EISCONN), NAMED(EISDIR), NAMED(ELOOP), NAMED(EMFILE),
        NAMED(EMLINK), NAMED(EMSGSIZE), NAMED(ENAMETOOLONG), NAMED(ENETDOWN), NAMED(ENETRESET),
        NAMED(ENETUNREACH), NAMED(ENFILE), NAMED(ENOBUFS), NAMED(ENODEV), NAMED(ENOENT),
        NAMED(ENOEXEC), NAMED(ENOLCK), NAMED(ENOLINK), NAMED(ENOMEM), NAMED(ENOMSG),
        NAMED(ENOPROTOOPT), NAMED(ENOSPC), NAMED(ENOSYS), NAMED(ENOTCONN), NAMED(ENOTDIR),
        NAMED(ENOTEMPTY), NAMED(ENOTRECOVERABLE), NAMED(ENOTSOCK), NAMED(ENOTSUP), NAMED(ENOTTY),
        NAMED(ENXIO), NAMED(EOPNOTSUPP), NAMED(EOVERFLOW), NAMED(EOWNERDEAD), NAMED(EPERM),
        NAMED(EPIPE), NAMED(EPROTO), NAMED(EPROTONOSUPPORT), NAMED(EPROTOTYPE), NAMED(ERANGE),
        NAMED(EROFS), NAMED(ESPIPE), NAMED(ESRCH), NAMED(ETIMEDOUT), NAMED(ETXTBSY),
        NAMED(EWOULDBLOCK), NAMED(EXDEV), {0}};
    // clang-format on
#undef NAMED
    static const vf_detail_type type = {VF_DETAIL_KIND_SIGNED, sizeof(int), .name = "errno",
                                        .members = names};
    return &type;
}

const vf_detail_type *vf_tape_panic_type(const vf_twin_plan *plan) {
    const vf_detail_twin_type *type = plan->type;
    return &vf_twin_result(vf_twin_plan_of(type, type->methods[type->method_count - 1]))->type;
}
