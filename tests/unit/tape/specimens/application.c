/* Records "board.tape" outside any test, and ends as the argument says. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <vfake/tape.h>
#include <vfake/test.h>

#define DIAL_METHODS (int, turn, (int, by))
VF_RESOURCE(dial, DIAL_METHODS);
VF_TWIN(dial, DIAL_METHODS);
VF_TAPE(dial, DIAL_METHODS);

static int turn(dial self, int by) { return (void)self, 2 * by; }

static vf_status stay(vf_resource self) { return (void)self, VF_OK; }

static bool is_never_disposed(vf_resource self) { return (void)self, false; }

static dial recorder(bool outlives_disposal) {
    static const dial_impl plain = {.turn = turn},
                           lasting = {.base = {.dispose = stay, is_never_disposed}, turn};
    return dial_tape_record(dial_create_custom(0, outlives_disposal ? &lasting : &plain),
                            "board.tape");
}

static dial mains;

VF_TEST(in_a_sweep, .sweep = true) { dial_turn(recorder(false), vf_fault("turn")); }

VF_TEST(in_a_property, .runs = 2) { dial_turn(recorder(false), 1); }

VF_TEST(from_main) { dial_turn(mains, 1); }

VF_TEST(in_a_death_test) {
    const dial it = recorder(false);
    VF_ASSERT_DIES(SIGABRT, "", (dial_turn(it, 1), abort()));
}

VF_TEST(in_sections) {
    const dial it = recorder(false);
    VF_IT("turns") {
        dial_turn(it, 1);
    }
}

VF_TEST(with_no_check) { recorder(false); }

static void exit_badly(void) { _exit(3); }

VF_TEST(that_fails_at_its_exit) { dial_turn(recorder(false), 1), atexit(exit_badly); }

VF_TEST(in_a_forked_child) {
    const dial it = recorder(false);
    dial_turn(it, 1);
    if (fork() == 0) dial_turn(it, 2), _exit(0);
    wait(NULL);
}

int main(int argc, char **argv) {
    const char *ending = argv[argc - 1];
    const bool never_exits = strstr(ending, "never_exits");
    mains = recorder(!never_exits);
    if (strcmp(ending, "tests") == 0) _exit(vf_run_tests(1, argv));
    for (int i = 0; i < (strcmp(ending, "fills_the_disk") == 0 ? 1000 : 1); i++)
        dial_turn(mains, 2 + i);
    dial_dispose(mains);
    if (never_exits) _exit(0);
    if (strcmp(ending, "aborts") == 0) abort();
    if (strcmp(ending, "changes_its_folder") == 0) return chdir("/") != 0;
    return strcmp(ending, "exits_with_1") == 0;
}
