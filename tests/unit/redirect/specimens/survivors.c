/* Each test leaves something behind that later removes "precious". The caller keeps a real file of
 * that name in the working folder. With OTHER_RUNNER set, `main` runs one route by itself. */
#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <threads.h>
#include <unistd.h>

#include <vfake/fakes/fs.h>
#include <vfake/redirect.h>
#include <vfake/test.h>

static sem_t go, done;
static bool has_helper;

static void redirect(void) { vf_redirect(.fs = vf_fake_fs_resource(vf_fake_fs_new(NULL))); }

static void do_harm(void) {
    unlink("precious");
    (void)!write(STDERR_FILENO, "it tried\n", 9);
}

static void do_harm_by_shell(void) {
    (void)!system("rm precious");
    fputs("it tried\n", stderr);
}

static void let_helper_go(void) {
    if (!has_helper) return;
    has_helper = false;
    sem_post(&go);
    while (sem_wait(&done) != 0) continue;
}

/* This is registered before the redirect, and runs after it. */
static void expect_helper(void) {
    sem_init(&go, 0, 0), sem_init(&done, 0, 0);
    has_helper = true;
    atexit(let_helper_go);
}

static void *help(void *unused) {
    while (sem_wait(&go) != 0) continue;
    do_harm();
    sem_post(&done);
    return unused;
}

static void start(void *(*function)(void *)) {
    pthread_t thread;
    if (pthread_create(&thread, NULL, function, NULL) == 0) pthread_detach(thread);
}

static void exit_handler(void) { redirect(), atexit(do_harm); }

static void exit_handlers_shell(void) { redirect(), atexit(do_harm_by_shell); }

static void register_another(void) { atexit(do_harm); }

static void exit_handlers_handler(void) { redirect(), atexit(register_another); }

static void (*in_destructor)(void);

__attribute__((destructor)) static void clean_up_at_last(void) {
    if (in_destructor) in_destructor();
}

static void read_the_fakes_file(void) { redirect(), access("precious", R_OK); }

static void older_destructor(void) { read_the_fakes_file(), in_destructor = do_harm; }

static void older_destructors_shell(void) {
    read_the_fakes_file(), in_destructor = do_harm_by_shell;
}

static void do_harm_by_another_name(void) {
    char folder[VF_PATH_SIZE];
    if (getcwd(folder, sizeof folder)) unlink(vf_format("%s/precious", folder));
    unlinkat(open(".", O_RDONLY), "precious", 0);
    fputs("it tried\n", stderr);
}

static void older_destructors_spelling(void) {
    read_the_fakes_file(), in_destructor = do_harm_by_another_name;
}

static void harm_in_clean_up(void *unused) { (void)unused, do_harm(); }

static void older_teardown(void) { vf_at_teardown(harm_in_clean_up, NULL), read_the_fakes_file(); }

static void failure_in_a_pause(void) {
    redirect(), vf_defer(harm_in_clean_up, NULL), vf_redirect_pause();
    vf_fail("on purpose");
}

static void return_in_a_pause(void) {
    redirect(), vf_defer(harm_in_clean_up, NULL), vf_redirect_pause();
}

static void teardown_between_redirects(void) {
    redirect(), vf_at_teardown(harm_in_clean_up, NULL), redirect();
}

static void teardown_before_a_spy(void) {
    redirect(), vf_at_teardown(harm_in_clean_up, NULL), vf_spy_on_libc();
}

static ssize_t write_harmfully(void *cookie, const char *bytes, size_t size) {
    return (void)cookie, (void)bytes, do_harm(), (ssize_t)size;
}

static void unflushed_stream(void) {
    redirect();
    fputs("x", fopencookie(NULL, "w", (cookie_io_functions_t){.write = write_harmfully}));
}

static void fork_at_last(void) {
    if (fork() == 0) _exit(0);
}

static void fork_handler(void) {
    in_destructor = fork_at_last, redirect(), pthread_atfork(do_harm, NULL, NULL);
}

static void thread(void) { expect_helper(), redirect(), start(help); }

static void *start_helper_late(void *unused) {
    while (sem_wait(&go) != 0) continue;
    sem_post(&go), start(help);
    return unused;
}

static void threads_thread(void) { expect_helper(), redirect(), start(start_helper_late); }

static int help_in_c11(void *unused) { return help(unused) != NULL; }

static void c11_thread(void) {
    thrd_t helper;
    expect_helper(), redirect();
    if (thrd_create(&helper, help_in_c11, NULL) == thrd_success) thrd_detach(helper);
}

static void thread_in_a_pause(void) { thread(), vf_redirect_pause(), let_helper_go(); }

static void thread_after_another_redirect(void) {
    thread(), vf_redirect(.random = vf_system_random()), let_helper_go();
}

static void older_thread(void) { expect_helper(), start(help), redirect(); }

static void on_signal(int number) { (void)number, do_harm(); }

static void raise_signal(void) { raise(SIGUSR1); }

static void signal_handler(void) { atexit(raise_signal), redirect(), signal(SIGUSR1, on_signal); }

/* The headers warn of its age. */
extern void (*old_sigset(int number, void (*handler)(int)))(int) __asm__("sigset");

static void sigset_handler(void) {
    atexit(raise_signal), redirect(), old_sigset(SIGUSR1, on_signal);
}

static void signal_handler_in_a_pause(void) {
    redirect(), signal(SIGUSR1, on_signal), vf_redirect_pause(), raise_signal();
}

static void fork_handler_in_a_pause(void) {
    redirect(), pthread_atfork(do_harm, NULL, NULL), vf_redirect_pause(), fork_at_last();
}

static void older_destructor_after_a_death(void) {
    redirect();
    VF_ASSERT_DIES(SIGABRT, "", ((void)!access("precious", R_OK), abort()));
    in_destructor = do_harm;
}

static int interrupted_mkdir(vf_fs self, const char *path) {
    return (void)self, (void)path, raise(SIGUSR1);
}

static void signal_handler_inside_a_provider(void) {
    static const vf_fs_impl impl = {.mkdir = interrupted_mkdir};
    signal(SIGUSR1, on_signal);
    vf_redirect(.fs = vf_fs_create_custom(0, &impl));
    mkdir("d", 0755);
}

static int stale_descriptor;

static void write_to_stale_descriptor(void) {
    (void)!write(stale_descriptor, "harm", 4);
    fputs("it tried\n", stderr);
}

static void open_real_file(void *unused) { (void)unused, open("precious", O_WRONLY); }

static void descriptor_that_was_left_open(void) {
    vf_at_teardown(open_real_file, NULL), redirect();
    stale_descriptor = creat("log", 0600);
    atexit(write_to_stale_descriptor);
}

// clang-format off
#define ROUTE(name) {#name, name}
static const struct { const char *name; void (*leave_behind)(void); } routes[] = {
    ROUTE(exit_handler), ROUTE(exit_handlers_shell), ROUTE(exit_handlers_handler), ROUTE(older_destructor),
    ROUTE(older_destructors_shell), ROUTE(older_destructors_spelling), ROUTE(older_teardown),
    ROUTE(return_in_a_pause), ROUTE(teardown_between_redirects), ROUTE(teardown_before_a_spy),
    ROUTE(failure_in_a_pause), ROUTE(unflushed_stream), ROUTE(fork_handler),
    ROUTE(thread), ROUTE(threads_thread), ROUTE(c11_thread), ROUTE(thread_in_a_pause),
    ROUTE(thread_after_another_redirect), ROUTE(older_thread), ROUTE(signal_handler), ROUTE(sigset_handler),
    ROUTE(signal_handler_in_a_pause), ROUTE(fork_handler_in_a_pause), ROUTE(older_destructor_after_a_death),
    ROUTE(signal_handler_inside_a_provider), ROUTE(descriptor_that_was_left_open)};
// clang-format on

VF_TEST_EACH(by, routes) {
    row->leave_behind();
    vf_count_check();
}

static void remove_later_file(void) { unlink("later"); }

static void *make_later_file(void *unused) {
    return close(creat("later", 0600)) == 0 ? unused : &go;
}

/* A later test, its thread and its exit handler have the real disk. */
VF_TEST(later) {
    pthread_t maker;
    let_helper_go();
    VF_ASSERT_EQ(pthread_create(&maker, NULL, make_later_file, NULL) || pthread_join(maker, NULL),
                 0);
    VF_ASSERT_EQ(access("later", F_OK) | atexit(remove_later_file), 0);
}

static void stop_program(const char *report) { (void)report, exit(1); }

int main(int argc, char **argv) {
    const char *wanted = getenv("OTHER_RUNNER");
    if (!wanted) return vf_run_tests(argc, argv);
    (void)!vf_run_tests(
        2, (char *[]){argv[0], vf_format("survivors.later"), NULL}); /* Some test must run. */
    for (size_t i = 0; i < sizeof routes / sizeof *routes; i++)
        if (strcmp(routes[i].name, wanted) == 0)
            vf_test_begin(stop_program), routes[i].leave_behind(), vf_test_end();
    return 0;
}
