/* A program with no runner, whose children exit. */
#include <vfake/mock.h>

#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

VF_MOCK_FUNCTION(void, beep);
VF_MOCK_FUNCTION(void, flash);

static void say(void *word) { puts(word); }

static void tell_end_of_child(void (*work)(void)) {
    fflush(stdout);
    const pid_t child = fork();
    if (child == 0) {
        work();
        exit(0);
    }
    int status = 0;
    waitpid(child, &status, 0);
    puts(status ? "child failed" : "child passed");
}

static void leave_stub_unused(void) {
    beep();
    VF_STUB(flash_mock, .times = 1);
}

int main(void) {
    static char word[] = "clean-up";
    vf_defer(say, word);
    VF_STUB(beep_mock, .times = 1);
    tell_end_of_child(flash);
    tell_end_of_child(leave_stub_unused);
    beep();
}
