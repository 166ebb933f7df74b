/* Tests in one process, on a library whose globals outlive each of them. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <vfake/check/scope.h>
#include <vfake/fakes/allocator.h>
#include <vfake/fakes/fs.h>
#include <vfake/redirect.h>

static char *history, *other;

static void print_and_free_history(void) {
    puts(history);
    free(history);
    free(other);
}

static void remember(const char *word) {
    const size_t length = history ? strlen(history) : 0;
    history = realloc(history, length + strlen(word) + 1); // NOLINT(*-suspicious-realloc-usage)
    if (!history) abort();
    strcpy(history + length, word);
    if (!other) other = strdup(word);
}

static void run_test(const char *word) {
    vf_test_begin(NULL);
    vf_redirect(.fs = vf_fake_fs_resource(vf_fake_fs_new(NULL)),
                .allocator = vf_fake_allocator_resource(vf_fake_allocator_new(NULL)));
    remember(word);
    if (access("Makefile", F_OK) == 0) vf_fail("the real disk shows");
    vf_test_end();
}

int main(void) {
    atexit(print_and_free_history);
    run_test("first");
    run_test(" second");
    return access("Makefile", F_OK) != 0;
}
