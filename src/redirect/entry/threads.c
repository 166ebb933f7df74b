/* Following each thread from its start to its end. */

#include <sched.h>
#include <sys/syscall.h>

#include <vfake/check/containers.h>

#include "redirect/entry/ledger.h"
#include "scope/scope.h"

VF_THREAD_LOCAL vf_real_wait vf_last_real_wait;
VF_THREAD_LOCAL vf_range vf_given_stack;
atomic_uint vf_own_thread_count, vf_program_thread_count, vf_origin_of_handler[NSIG];
atomic_bool vf_a_thread_was_cancelled;
VF_THREAD_LOCAL volatile sig_atomic_t vf_signals_handled, vf_last_signal;
VF_THREAD_LOCAL volatile unsigned vf_put_off_signals;
VF_THREAD_LOCAL siginfo_t vf_put_off_details[VF_MOST_PUT_OFF];

typedef struct {
    vf_link link;
    pid_t id; /* This is 0 until the thread runs. */
    pthread_t handle;
    bool is_own;
    uint64_t born_in_scope;
    vf_stack started_at;
    vf_range given_stack;

    /* The function is one or the other. */
    void *(*function)(void *argument);
    int (*c11_function)(void *argument);
    void *argument;
    unsigned origin;

    /* These point into the thread's own data once it runs. */
    atomic_uint *origin_bits;
    const volatile unsigned *own_depth;
    const vf_real_wait *real_wait;
} vf_thread;

static vf_link threads = {&threads, &threads};

#define THREAD_AT(position) VF_CONTAINER(vf_thread, link, position)

/* ThreadSanitizer does not see this lock. It would take the library's for an order between one
 * thread's end and another's start, and miss their races. */
static atomic_flag threads_are_locked = ATOMIC_FLAG_INIT;

static void lock_threads(void) {
    while (atomic_flag_test_and_set(&threads_are_locked)) sched_yield();
}

static void unlock_threads(void) { atomic_flag_clear(&threads_are_locked); }

pid_t vf_thread_id(void) { return (pid_t)vf_real_syscall(SYS_gettid, 0, 0, 0, 0, 0, 0); }

void vf_deliver_put_off_signals(void) {
    while (vf_put_off_signals > 0) {
        const siginfo_t details = vf_put_off_details[--vf_put_off_signals];
        vf_real_syscall(SYS_rt_tgsigqueueinfo, getpid(), vf_thread_id(), details.si_signo,
                        (long)&details, 0, 0);
    }
}

void vf_confine_handler(int number) { vf_origin_of_handler[number] |= vf_origin_to_pass_on(); }

/* Copying a struct would call memcpy, which ThreadSanitizer does see. */
vf_thread_facts vf_facts_of_thread(pid_t id) {
    vf_thread_facts facts = {0};
    lock_threads();
    VF_LIST_EACH(link, &threads) {
        const vf_thread *thread = THREAD_AT(link);
        if (thread->id != id) continue;
        facts.kind = thread->is_own ? VF_OWN_THREAD : VF_PROGRAMS_THREAD;
        facts.is_from_this_test = thread->born_in_scope == vf_scope_serial;
        facts.address_of_own_depth = (uintptr_t)thread->own_depth;
        facts.real_wait.function = thread->real_wait->function;
        facts.real_wait.object = thread->real_wait->object;
        for (size_t i = 0; i < sizeof facts.started_at / sizeof(uintptr_t); i++)
            facts.started_at.return_addresses[i] = thread->started_at.return_addresses[i];
    }
    unlock_threads();
    return facts;
}

/* A thread that has yet to run does not know its own handle, so this waits for each of those. */
pid_t vf_id_of_thread(pthread_t handle) {
    for (;; sched_yield()) {
        pid_t id = 0;
        bool is_sure = true;
        lock_threads();
        VF_LIST_EACH(link, &threads) {
            const vf_thread *thread = THREAD_AT(link);
            if (thread->id && pthread_equal(thread->handle, handle)) id = thread->id;
            is_sure &= thread->id != 0;
        }
        unlock_threads();
        if (id || is_sure) return id;
    }
}

/* ---- Stacks. A call on a file needs room for several whole paths, which libc's own does not. ----
 */

enum { SMALL_STACK = 32 << 10, ROOMY_STACK = 128 << 10 };

/* Neither libc's pthread_create keeps or changes the attributes, so a plain copy will do. */
static const pthread_attr_t *with_room(const pthread_attr_t *attributes, pthread_attr_t *copy) {
    size_t size = 0;
    if (!attributes || pthread_attr_getstacksize(attributes, &size) != 0 || size >= ROOMY_STACK)
        return attributes;
    *copy = *attributes;
    return pthread_attr_setstacksize(copy, ROOMY_STACK) == 0 ? copy : attributes;
}

static VF_THREAD_LOCAL stack_t small_signal_stack;
static VF_THREAD_LOCAL void *roomy_signal_stack;

VF_ORIGINAL(sigaltstack, "sigaltstack");

static int vf_alias_sigaltstack(const stack_t *stack, stack_t *before) {
    const stack_t replaced = small_signal_stack, wanted = stack ? *stack : replaced;
    const bool is_small = stack && !(wanted.ss_flags & SS_DISABLE) && wanted.ss_size >= 2048 &&
                          wanted.ss_size < SMALL_STACK && vf_call_is_watched();
    if (is_small && !roomy_signal_stack) roomy_signal_stack = vf_heap_allocate(ROOMY_STACK);
    const stack_t roomy = {
        .ss_sp = roomy_signal_stack, .ss_flags = wanted.ss_flags, .ss_size = ROOMY_STACK};
    if (VF_CALL_ORIGINAL(sigaltstack, vf_alias_sigaltstack)(is_small ? &roomy : stack, before) != 0)
        return -1;
    if (is_small) small_signal_stack = wanted;
    if (before && before->ss_sp && before->ss_sp == roomy_signal_stack && !vf_call_is_own())
        before->ss_sp = replaced.ss_sp, before->ss_size = replaced.ss_size;
    return 0;
}
VF_EXPORT("sigaltstack", vf_alias_sigaltstack);

static void free_signal_stack(void) {
    if (roomy_signal_stack && vf_alias_sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL) == 0)
        vf_heap_free(roomy_signal_stack), roomy_signal_stack = NULL;
}

/* ---- Starting and ending ---- */

static atomic_uint *count_of_kind(const vf_thread *thread) {
    return thread->is_own ? &vf_own_thread_count : &vf_program_thread_count;
}

static void forget_thread(void *record) {
    vf_thread *thread = record;
    lock_threads();
    vf_list_remove(&thread->link);
    --*count_of_kind(thread);
    unlock_threads();
    if (thread->id && vf_upward) vf_upward->note_thread_exit(thread->handle);
    if (thread->id) free_signal_stack();
    vf_heap_free(thread);
}

static void *vf_run_thread(void *record) {
    vf_thread *thread = record;
    lock_threads();
    thread->id = vf_thread_id();
    thread->handle = pthread_self();
    thread->origin_bits = &vf_origin_bits;
    thread->own_depth = &vf_own_depth;
    thread->real_wait = &vf_last_real_wait;
    vf_origin_bits = thread->origin;
    vf_given_stack = thread->given_stack;
    unlock_threads();
    void *volatile result = thread->argument; /* The search for leaks finds it on the stack. */
    pthread_cleanup_push(forget_thread, thread);
    if (thread->function)
        result = thread->function(result);
    else
        result = vf_handle_to_pointer((vf_handle)(intptr_t)thread->c11_function(result));
    pthread_cleanup_pop(true);
    return result;
}

static int start_thread(pthread_t *out, const pthread_attr_t *attributes, vf_thread wanted) {
    vf_thread *thread = vf_heap_allocate(sizeof *thread);
    *thread = wanted;
    void *stack = NULL;
    size_t stack_size = 0;
    /* With no stack given, glibc describes one that ends at address 0, which is an empty range. */
    if (attributes && pthread_attr_getstack(attributes, &stack, &stack_size) == 0)
        thread->given_stack = vf_range_at(stack, stack_size);
    thread->origin = vf_origin_to_pass_on();
    thread->is_own = vf_call_is_own() && !thread->origin;
    thread->born_in_scope = vf_is_paused() || !vf_current.outcome ? 0 : vf_scope_serial;
    const bool is_timed = !thread->is_own && vf_redirection_chosen()->to.clock.impl;
    if (is_timed) vf_stack_capture(&thread->started_at);
    lock_threads();
    vf_list_append(&threads, &thread->link);
    ++*count_of_kind(thread);
    unlock_threads();
    pthread_attr_t roomy;
    if (thread->given_stack.end <= thread->given_stack.start)
        attributes = with_room(attributes, &roomy);
    const int error = vf_real_pthread_create(out, attributes, vf_run_thread, thread);
    if (error) forget_thread(thread);
    if (!error && is_timed) vf_upward->start_monitor();
    return error;
}

VF_THREAD_LOCAL vf_any_function vf_c11_function_to_start;

int vf_pass_pthread_create(pthread_t *out, const pthread_attr_t *attributes,
                           vf_detail_thread_function function, void *argument) {
    vf_thread wanted = {.function = function, .argument = argument};
    if ((vf_any_function)function == vf_c11_function_to_start)
        wanted.function = NULL, wanted.c11_function = (int (*)(void *))vf_c11_function_to_start;
    return start_thread(out, attributes, wanted);
}

void vf_confine_threads_of_test(void) {
    if (vf_program_thread_count == 0) return;
    lock_threads();
    VF_LIST_EACH(link, &threads) {
        vf_thread *thread = THREAD_AT(link);
        if (thread->is_own || thread->born_in_scope != vf_scope_serial) continue;
        vf_keep_watching();
        thread->origin |= VF_BEGAN_REDIRECTED | VF_CONFINED;
        if (thread->id) *thread->origin_bits |= thread->origin;
    }
    unlock_threads();
}

/* Gives the thread with the lowest id above `after` that is running vfake's own code. */
static pid_t next_thread_in_vfake(pid_t after) {
    pid_t next = 0;
    lock_threads();
    VF_LIST_EACH(link, &threads) {
        const vf_thread *thread = THREAD_AT(link);
        const bool is_in_vfake = thread->id > after && !thread->is_own && *thread->own_depth > 0 &&
                                 thread->own_depth != &vf_own_depth;
        if (is_in_vfake && (!next || thread->id < next)) next = thread->id;
    }
    unlock_threads();
    return next;
}

/* A thread that was once seen outside vfake can no longer find the providers. One that is blocked
 * inside a fake is that fake's to report. One that makes call after call may never be seen outside,
 * but has long finished the call that mattered when the time is up. */
void vf_await_threads_in_providers(bool (*is_blocked)(pid_t thread)) {
    if (vf_program_thread_count == 0) return;
    const int64_t limit = vf_clock_monotonic(vf_system_clock()) + VF_SECOND;
    sched_yield();
    for (pid_t done = 0, thread; (thread = next_thread_in_vfake(done));) {
        if (vf_clock_monotonic(vf_system_clock()) > limit || is_blocked(thread))
            done = thread;
        else
            done = thread - 1, sched_yield();
    }
}

/* The thread that forks keeps its record, which its clean-up handler will free. */
static void forget_other_threads(void) {
    vf_own_thread_count = vf_program_thread_count = 0;
    for (vf_link *link = threads.next, *next; link != &threads; link = next) {
        next = link->next;
        vf_thread *thread = THREAD_AT(link);
        if (thread->own_depth == &vf_own_depth) {
            thread->id = vf_thread_id();
            ++*count_of_kind(thread);
        } else {
            vf_list_remove(link);
            vf_heap_free(thread);
        }
    }
    unlock_threads();
}

__attribute__((constructor)) static void follow_threads_across_fork(void) {
    pthread_atfork(lock_threads, unlock_threads, forget_other_threads);
}
