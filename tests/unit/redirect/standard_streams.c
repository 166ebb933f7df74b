/* A provider's file can become descriptor 0, 1 or 2, and stdio follows it there. */
#include <netdb.h>
#include <signal.h>
#include <wchar.h>

#include "places.h"

VF_SUITE("redirect.standard_streams");

#ifdef __GLIBC__
VF_PROVIDERS(places, const char *, MAIN_PLACES);

IN_EACH_PLACE(flushing_either_pointer_to_stdout_flushes_both) {
    FILE *older = stdout;
    fflush(stdout);
    const int saved = dup(STDOUT_FILENO), fd = creat("out", 0600);
    VF_ASSERT_EQ(dup2(fd, STDOUT_FILENO), STDOUT_FILENO);
    fputs("a", older), fflush(stdout);
    const char *first = text_of("out");
    fputs("b", stdout), fflush(older);
    const char *second = text_of("out");
    fputs("c", older), fflush_unlocked(stdout);
    VF_ASSERT_EQ(dup2(saved, STDOUT_FILENO), STDOUT_FILENO);
    VF_ASSERT_EQ(close(fd) | close(saved), 0);
    VF_ASSERT_EQ(vf_format("%s %s %s", first, second, text_of("out")), "a ab abc");
}

IN_EACH_PLACE(open_takes_the_lowest_descriptor) {
    const int input = dup(STDIN_FILENO);
    put("f", "ab");
    VF_ASSERT_EQ(close(STDIN_FILENO), 0);
    VF_ASSERT_EQ(open("f", O_RDONLY), STDIN_FILENO);
    clearerr(stdin);
    VF_ASSERT(getchar() == 'a' && getchar() == 'b' && getchar() == EOF);
    VF_ASSERT_EQ(dup2(input, STDIN_FILENO) | close(input), 0);
    const int lowest = open("f", O_RDONLY);
    VF_ASSERT_EQ(close(lowest), 0);
    VF_ASSERT_EQ(open("/dev/null", O_RDONLY), lowest);
    VF_ASSERT_EQ(close(lowest), 0);
}

IN_EACH_PLACE(dup2_captures_output_however_it_is_written) {
    FILE *kept = stderr;
    const int errors = dup(STDERR_FILENO), fd = creat("f", 0600);
    VF_ASSERT_EQ(dup2(fd, STDERR_FILENO), STDERR_FILENO);
    fputs("variable ", stderr);
    fputs("kept ", kept);
    VF_ASSERT_EQ(write(STDERR_FILENO, "raw ", 4), 4);
    fputs("last", kept);
    VF_ASSERT_EQ(dup2(errors, STDERR_FILENO), STDERR_FILENO);
    VF_ASSERT_EQ(close(errors) | close(fd), 0);
    VF_ASSERT_EQ(text_of("f"), "variable kept raw last");
}

VF_TEST_WITH(freopen_moves_a_pointer_that_was_kept, (vf_fs, fs), (vf_fake_fs *, fake)) {
    FILE *input = stdin, *output = stdout;
    vf_fake_fs_put(fake, "in", "7");
    vf_redirect(.fs = fs);
    VF_ASSERT(freopen("in", "r", input) && freopen("first", "w", output));
    fputc(fgetc(input), output);
    VF_ASSERT_EQ(fflush(output), 0);
    VF_ASSERT_FILE(fs, "first", "7");
    VF_ASSERT(freopen("second", "w", output) && fileno(output) == STDOUT_FILENO);
    fputc('8', output);
    VF_ASSERT_EQ(fclose(output), 0);
    VF_ASSERT_FILE(fs, "second", "8");
    VF_ASSERT(stdout == output && fcntl(STDOUT_FILENO, F_GETFD) >= 0);
}

VF_TEST_WITH(a_kept_pointer_learns_of_a_full_disk, (vf_fs, fs), (vf_fake_fs *, fake)) {
    FILE *output = stdout;
    vf_fake_fs_set_quota(fake, 1);
    vf_redirect(.fs = fs);
    VF_ASSERT(freopen("f", "w", output));
    fputs("ab", output), fflush(output);
    VF_ASSERT(ferror(output));
    clearerr(output);
}

static void print_wide_characters(void) { VF_ASSERT_LT(wprintf(L"%d", 1), 0); }

VF_TEST(wide_output_is_refused_instead_of_lost) {
    on_the_fake();
    VF_ASSERT(freopen("f", "w", stdout));
    assert_refused(print_wide_characters, "a redirected stream takes no wide characters");
}
#else
static void open_in_place_of_the_input(void) {
    const int input = dup(STDIN_FILENO);
    VF_ASSERT_EQ(close(STDIN_FILENO), 0);
    ASSERT_FAILS(creat("f", 0600), ENOSYS);
    VF_ASSERT_EQ(dup(input) | close(input), 0);
}

VF_TEST(a_file_is_refused_where_stdio_cannot_follow) {
    on_the_fake();
    assert_refused(open_in_place_of_the_input, "cannot become descriptor 0, 1 or 2");
}
#endif

#ifdef __GLIBC__
VF_TEST_WITH(a_standard_stream_comes_back_when_it_is_closed, (vf_fs, fs)) {
    FILE *const before = stderr;
    vf_redirect(.fs = fs);
    VF_ASSERT(!freopen("none/log", "w", stderr) && errno == ENOENT);
    VF_ASSERT(freopen("log", "w", stderr));
    fputs("oops", stderr);
    VF_ASSERT_EQ(fclose(stderr), 0);
    VF_ASSERT(stderr == before);
    VF_ASSERT_FILE(fs, "log", "oops");
}

static void report_a_lookup(void) { herror("lookup"); }

static void report_a_signal(void) { psiginfo(&(siginfo_t){.si_signo = SIGINT}, "signal"); }

VF_TEST(a_report_that_would_miss_a_redirected_stderr_is_refused) {
    on_the_fake();
    VF_ASSERT(freopen("log", "w", stderr));
    assert_refused(report_a_lookup, "herror: it is not covered on a redirected file");
    assert_refused(report_a_signal, "psiginfo: it is not covered on a redirected file");
}
#endif
