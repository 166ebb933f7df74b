/* Death assertions. The statement runs in a child process, which logs what it does to mocks and
 * fakes. The test's process replays that log, and judges how the child ended. */
#include <errno.h>

#include <vfake/check/assert.h>

#include "scope/scope.h"

/* ---- The log ---- */

enum { DEATH_LOG_SIZE = 256 << 20 };

/* Nested assertions append to the outermost one's log, which is in shared memory. */
typedef struct death_entries {
    atomic_size_t used;
    _Alignas(max_align_t) unsigned char bytes[];
} death_entries;

/* The log that this process appends to. It is NULL outside a death assertion's child, and in a
 * child that GoogleTest has started anew, which shares no memory with the test. */
static death_entries *death_log_here;

typedef struct {
    size_t size;
    unsigned born;
    void *context;
    _Atomic(vf_death_replay) replay; /* It is written last, since the child may be killed midway. */
    _Alignas(max_align_t) unsigned char bytes[];
} death_entry;

enum { DEATH_LOG_ROOM = DEATH_LOG_SIZE - sizeof(death_entries) - sizeof(death_entry) };

unsigned vf_detail_death_depth;

static VF_THREAD_LOCAL bool is_replaying;

static size_t death_entry_size(size_t size) {
    const size_t alignment = _Alignof(death_entry);
    return sizeof(death_entry) + (size + alignment - 1) / alignment * alignment;
}

/* Returns the log's copy of the bytes, or NULL. */
static void *add_death_entry(unsigned born, vf_death_replay replay, void *context,
                             const void *bytes, size_t size) {
    death_entries *entries = death_log_here;
    if (vf_death_depth() <= born || is_replaying) return NULL;
    if (!entries) {
        vf_record_failure(NULL, "a `threadsafe` death test used a mock or a fake, which the test "
                                "cannot count, since that style starts the program anew\n"
                                "    give this test the style `fast`");
        return NULL;
    }
    void *copy = NULL;
    vf_lock_library();
    const size_t start = size < DEATH_LOG_ROOM && entries->used < DEATH_LOG_ROOM
                             ? atomic_fetch_add(&entries->used, death_entry_size(size))
                             : DEATH_LOG_ROOM;
    if (start < DEATH_LOG_ROOM && size < DEATH_LOG_ROOM - start) {
        death_entry *entry = (death_entry *)(void *)(entries->bytes + start);
        entry->size = size;
        entry->born = born;
        entry->context = context;
        if (size) memcpy(entry->bytes, bytes, size);
        entry->replay = replay;
        copy = entry->bytes;
    } else if (!vf_test_failed()) {
        vf_record_failure(NULL, "the statement changed fakes and mocks by more than %d MiB",
                          DEATH_LOG_SIZE >> 20);
    }
    vf_unlock_library();
    return copy;
}

void vf_death_log(unsigned born, vf_death_replay replay, void *context, const void *bytes,
                  size_t size) {
    add_death_entry(born, replay, context, bytes, size);
}

static void collect_debt(void *context, const void *bytes, size_t size) {
    (void)context, (void)size;
    const vf_debt *debt = bytes;
    if (!debt->is_paid)
        vf_report_unmet(debt->kind, debt->place, "%s %s", debt->text, debt->complaint);
}

vf_debt *vf_death_owe(vf_unmet kind, const char *place, const char *text, const char *complaint) {
    const vf_debt debt = {kind, place, text, complaint, false};
    return add_death_entry(vf_death_depth() - 1, collect_debt, NULL, &debt, sizeof debt);
}

/* ---- The child ---- */

#if VF_DETAIL_HAS_FORK

/* Replays the entries from that offset on. A child that has failed is excused its debts. */
static void replay_death_log(const death_entries *entries, size_t start, bool child_has_failed) {
    const size_t end = entries->used < DEATH_LOG_ROOM ? entries->used : DEATH_LOG_ROOM;
    vf_faults_pause();
    is_replaying = true;
    while (start < end) {
        const death_entry *entry = (const death_entry *)(const void *)(entries->bytes + start);
        const vf_death_replay replay = entry->replay;
        if (!replay) break;
        if (entry->born <= vf_death_depth() && !(child_has_failed && replay == collect_debt))
            replay(entry->context, entry->bytes, entry->size);
        start += death_entry_size(entry->size);
    }
    is_replaying = false;
    vf_faults_resume();
}

/* The child writes this in shared memory. */
typedef struct {
    bool survived;
    int exit_status;
    vf_outcome outcome;
} death_record;

typedef struct {
    death_record *record;
    death_entries *log;
    size_t log_start;
} death_memory;

/* The assertion that this thread has under way. */
static VF_THREAD_LOCAL struct {
    vf_child child;
    int start_errno;
    death_memory shared;
} dying;

/* The other runner's death test that is under way. */
static death_memory foreign_death;

/* A child's statement may make a death assertion too, so the child keeps its own record apart. */
static death_record *own_death_record;

static void leave_death_child(void) { _Exit(1); }

static death_memory new_death_memory(void) {
    death_entries *log = death_log_here ? death_log_here : vf_shared_new(DEATH_LOG_SIZE);
    return (death_memory){vf_shared_new(sizeof(death_record)), log, log->used};
}

static void replay_death(death_memory shared) {
    replay_death_log(shared.log, shared.log_start, shared.record->outcome.failed);
    if (!death_log_here) vf_shared_free(shared.log, DEATH_LOG_SIZE);
}

static void become_death_child(death_memory shared) {
    own_death_record = shared.record;
    death_log_here = shared.log;
    vf_detail_death_depth++;
    vf_child_expect_death();
    vf_child_spare_inputs();
    vf_checkers_watch_exit(&own_death_record->exit_status);
    setvbuf(stdout, NULL, _IONBF, 0);
    vf_scope scope = vf_current;
    scope.outcome = &own_death_record->outcome;
    scope.echo = scope.debugging = false;
    scope.panics_abort = true;
    scope.on_leave = leave_death_child;
    scope.cpp_runner = NULL;
    vf_scope_detach(&scope);
}

bool vf_detail_death_fork(void) {
    const int saved_errno = errno;
    dying.shared = new_death_memory();
    fflush(NULL);
    const vf_shared_captures captures = vf_captures_share();
    vf_duplicates duplicates = {0};
    vf_duplicates_find(&duplicates, stdout);
    vf_duplicates_find(&duplicates, stderr);
    const int child = vf_child_start(&dying.child);
    dying.start_errno = errno;
    if (child == 0) vf_duplicates_redirect(&duplicates, stderr);
    vf_heap_free(duplicates.items);
    if (child == 0) {
        become_death_child(dying.shared);
        vf_captures_join(&captures);
        /* A longjmp may take the child to the test's end. */
        vf_defer(vf_detail_death_survived, NULL);
    } else {
        if (dying.child.pid > 0) vf_child_wait(&dying.child, NULL);
        vf_captures_copy(&captures, &dying.child);
        replay_death(dying.shared);
    }
    errno = saved_errno;
    return child == 0;
}

void vf_foreign_death_prepare(void) { foreign_death = new_death_memory(); }

void vf_foreign_death_enter(void) {
    const int saved_errno = errno;
    become_death_child(foreign_death);
    errno = saved_errno;
    foreign_death.record = NULL;
}

void vf_foreign_death_settle(void) {
    death_record *record = foreign_death.record;
    if (!record) return;
    const death_memory shared = foreign_death;
    foreign_death.record = NULL;
    replay_death(shared);
    if (record->outcome.failed)
        vf_record_failure(NULL, "%s    this was inside a death test", record->outcome.report);
    vf_shared_free(record, sizeof *record);
}

void vf_detail_death_survived(void *unused) {
    (void)unused;
    own_death_record->survived = true;
    _Exit(0);
}

static void explain_death(vf_child_end expected, int code, const char *message, vf_text *problem) {
    vf_child *child = &dying.child;
    vf_outcome *outcome = &dying.shared.record->outcome;
    vf_checkers_read(child->output.items, child->output.count, outcome->sanitizer);
    child->code = vf_checkers_excuse_threads(outcome->sanitizer, child->code,
                                             dying.shared.record->exit_status);
    if (outcome->failed) {
        vf_text_printf(problem, "the statement failed a check:\n%s", outcome->report);
    } else if (outcome->sanitizer[0] && !(*message && strstr(outcome->sanitizer, message))) {
        vf_text_printf(problem, "the statement drew a report: %s\n", outcome->sanitizer);
    } else if (child->code < 0) {
        vf_text_add(problem,
                    "another thread's wait() took the status of the statement's process\n");
    } else if (dying.shared.record->survived || child->end != expected || child->code != code) {
        vf_text_add(problem, "actual:   ");
        if (dying.shared.record->survived)
            vf_text_add(problem, "it returned");
        else
            vf_describe_end(problem, child->end, child->code);
        vf_text_add(problem, "\nexpected: ");
        vf_describe_end(problem, expected, code);
        vf_text_add(problem, "\n");
    } else if (*message && !outcome->sanitizer[0] &&
               !memmem(vf_text_chars(&child->output), child->output.count, message,
                       strlen(message))) {
        vf_text_add(problem, "it ended as expected, but never printed ");
        vf_text_add_quoted(problem, message, strlen(message));
        vf_text_add(problem, "\n");
    }
    if (problem->count == 0 || child->output.count == 0) return;
    vf_text_add(problem, "it printed:\n");
    vf_text_add_lines(problem, "  | ", child->output.items, child->output.count);
}

void vf_death_explain(bool by_signal, int code, const char *message, vf_text *problem) {
    if (dying.child.pid < 0) {
        vf_text_printf(problem, "cannot start a process: %s", strerror(dying.start_errno));
    } else {
        explain_death(by_signal ? VF_CHILD_SIGNALLED : VF_CHILD_EXITED, code,
                      message ? message : "", problem);
    }
    const vf_outcome *outcome = &dying.shared.record->outcome;
    if (outcome->used_seed) vf_seed_of_all_runs();
    if (outcome->used_seed_of_run) vf_test_seed();
    if (outcome->length && !outcome->failed) vf_remark("%s", outcome->report);
    vf_text_free(&dying.child.output);
    vf_shared_free(dying.shared.record, sizeof *dying.shared.record);
}
#endif
