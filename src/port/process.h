/* What the test library needs from an operating system: processes, signals and their output. */
#ifndef VFAKE_PORT_PROCESS_H
#define VFAKE_PORT_PROCESS_H

#include <vfake/check/text.h>

#include <stdatomic.h>

#include "port/port.h"

/* ---- This process ---- */

/* This is set in a child, which must not run its parent's clean-up when it exits. */
extern bool vf_is_forked_child;

long vf_process_id(void);

/* Whether the address, which a child recorded, is in the program's image and so can be read here.
 */
bool vf_is_in_program(const void *address);

/* From now on, the atexit handlers that the program has registered run in this process only. */
void vf_keep_exit_handlers_here(void);

/* Calls the function if the process exits, in as many ways of exiting as can be noticed. */
void vf_on_any_exit(void (*function)(void));

/* On POSIX, this is called at _Exit and at a crash that vf_crashes_catch sees, unless it is NULL.
 */
extern void (*vf_before_abrupt_end)(void);

/* Ends the process within a few seconds, whatever it does meanwhile. A signal handler may call it.
 */
void vf_limit_remaining_life(void);

/* Adds a space and the word, quoted if the shell needs that. */
void vf_add_shell_word(vf_text *out, const char *word);

/* ---- Files and streams ---- */

/* The folder that TEST_TMPDIR or TMPDIR names, or else the system's. */
const char *vf_temporary_folder(void);

/* A file in that folder, which goes when it is closed. It gives NULL and errno on failure. */
FILE *vf_temporary_file(void);

/* Sends what is written to the stream's descriptor to the file's end, and fills in `*saved` for
 * vf_stream_restore. It gives false and errno on failure. */
bool vf_stream_redirect(FILE *stream, FILE *file, int *saved);
void vf_stream_restore(FILE *stream, int saved);

/* Flushes every stream that writes where this one does. Only glibc can leave the others alone. */
void vf_stream_flush_with_kin(FILE *stream);

/* Descriptors above stderr that write where a stream does, as an earlier dup of it would. */
typedef struct vf_duplicates {
    struct vf_duplicate {
        int descriptor, saved;
    } * items;
    size_t count, capacity;
} vf_duplicates;

/* Adds the stream's duplicates to the list. */
void vf_duplicates_find(vf_duplicates *duplicates, FILE *stream);
void vf_duplicates_redirect(vf_duplicates *duplicates, FILE *file);

/* Restores those that still write to the file, and frees the list. */
void vf_duplicates_restore(vf_duplicates *duplicates, FILE *file);

/* ---- Other runners ---- */

#if VF_DETAIL_HAS_FORK
/* Call this before a failed test ends by a signal. Check may expect that signal, and would pass the
 * test. So in a program that has Check, this exits. */
void vf_exit_if_signal_could_pass(void);

/* cmocka leaves a group's tear-down out of its result. In a program that has cmocka and glibc, this
 * turns a later exit status of 0 into 1. */
void vf_keep_failure_from_being_lost(void);

/* Calls the function whenever cmocka's skip() or one of its assertions ends a test, if cmocka is a
 * shared library. */
void vf_on_cmocka_jump(void (*function)(void));
#else
#define vf_on_cmocka_jump(function) ((void)0)
#define vf_exit_if_signal_could_pass() ((void)0)
#define vf_keep_failure_from_being_lost() ((void)0)
#endif

/* ---- Children ---- */

typedef enum vf_child_end {
    VF_CHILD_EXITED,
    VF_CHILD_SIGNALLED,
    VF_CHILD_TIMED_OUT,
    VF_CHILD_STOPPED
} vf_child_end;

typedef struct vf_child {
    int pid, output_pipe;
    vf_child_end end;
    int code;       /* This is the exit status or the signal. It is -1 if the status was lost. */
    vf_text output; /* The caller frees it. Past 16 MiB, the middle is left out. */
} vf_child;

/* Starts a process for one test, whose stdout and stderr are then collected. The request must be in
 * shared memory. A forked child calls carry_out(request) at once. A spawned child starts the
 * program afresh, and must ask vf_spawned_request. It gives false and errno on failure. */
bool vf_test_process_start(vf_child *child, void (*carry_out)(void *request), void *request);

/* Gives NULL unless this process was spawned for a test. Its first calls of vf_shared_new then give
 * the blocks that its parent's first calls gave. */
void *vf_spawned_request(void);

/* Ends a test's process with status 0. Reports of coverage and leaks are written now. */
VF_DETAIL_NORETURN void vf_test_process_exit(void);

/* Waits for the child to end. A test's process, or any child of a supervisor, is killed at
 * `*deadline`, or half a second after a request to stop. The deadline is on vf_now's clock, 0 is
 * never, and the child may move it on. Other children have no deadline. */
void vf_child_wait(vf_child *child, const _Atomic int64_t *deadline);

/* Adds output to a child's, within the limit. */
void vf_child_add_output(vf_child *child, const char *bytes, size_t size);

/* Adds "exit status 3" or "signal SIGSEGV". */
void vf_describe_end(vf_text *out, vf_child_end end, int code);

/* ---- Interrupts, crashes and hangs ---- */

/* Notes Ctrl-C and requests to terminate, in place of dying. With `tests_run_here`, handlers that
 * the program has set stay in place, apart from that for Ctrl-C. */
void vf_interrupts_catch(bool tests_run_here);
void vf_interrupts_release(void);

/* This lies in shared memory, once interrupts have been caught. */
typedef struct vf_interrupt {
    atomic_bool has_come;
    atomic_int signal; /* It stays 0 for Ctrl-C. */
} vf_interrupt;

extern vf_interrupt *vf_interrupts;

/* Calls the function before the process dies of a crash, unless the program or a sanitizer has a
 * handler of its own. `code` is as in vf_child. */
void vf_crashes_catch(void (*on_crash)(int code, bool overflowed_stack));

/* Calls the function every few hundredths of a second, on a thread that takes no signals. */
void vf_watchdog_start(void (*tick)(void));
void vf_watchdog_stop(void);

#if VF_DETAIL_HAS_FORK
/* The signals that this thread blocks, as bits. A jump out of a handler leaves its signal blocked,
 * so whatever catches the jump unblocks all but those that were blocked before. */
uint64_t vf_signals_blocked(void);
void vf_signals_unblock_all_but(uint64_t blocked);
#else
#define vf_signals_blocked() 0
#define vf_signals_unblock_all_but(blocked) ((void)0)
#endif

/* ---- Only where there is fork ---- */

/* On Linux, this is called before an exec of a file that may be run. */
extern void (*vf_exec_watcher)(void);

/* Writes bytes to any stream, even a wide one. With `spares_it`, a stream that is still unused may
 * become wide afterwards. Gives false on failure. */
bool vf_write_to_stream(FILE *stream, const char *bytes, size_t size, bool spares_it);

/* The function of vf_crashes_catch must call this if it is going to jump instead of returning. */
void vf_crashes_catch_again(void);

/* As fork: it gives 0 in the child, whose stdout and stderr are then collected, and -1 and errno on
 * failure. Flush stdio first. */
int vf_child_start(vf_child *child);

/* Makes this child leave no core dump, and end with its parent where the system can arrange that.
 */
void vf_child_expect_death(void);

/* Keeps this child's exit from moving its parent's place in a file that the child never used. */
void vf_child_spare_inputs(void);

/* Makes this single-threaded process, just forked from `parent`, a supervisor. It moves to its own
 * process group, out of reach of Ctrl-C. Each of its children gets a group too, and what a child
 * starts ends with it. SIGTERM, or the death of `parent`, asks the supervisor to stop. */
void vf_supervisor_begin(long parent);
bool vf_supervisor_must_stop(void);

/* A worker is a supervisor with an empty stdin and a pipe to its parent. */
typedef struct vf_worker {
    int pid, pipe; /* The pipe is -1 once the worker has closed it. */
    vf_text inbox;
} vf_worker;

/* Starts workers[index]. It gives 0 in the worker, and -1 and errno on failure. */
int vf_worker_start(vf_worker *workers, size_t index);

/* In a worker, sends bytes to its parent's inbox. The worker ends if nobody reads them. */
void vf_worker_write(const char *bytes, size_t size);

/* Waits briefly for any of the workers, and returns how many bytes came. */
size_t vf_workers_read(vf_worker *workers, size_t count);

void vf_worker_ask_to_stop(const vf_worker *worker);
void vf_worker_join(vf_worker *worker);

#endif
