/* Panics under the handler that its argument names. */
#include <vfake/resource.h>

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

VF_RESOURCE(bell, (void, ring));

static jmp_buf safety;

static void exit_42(vf_status status, const char *message) {
    printf("handled %s: %s\n", vf_status_name(status), message);
    exit(42);
}

static void jump(vf_status status, const char *message) {
    (void)message;
    longjmp(safety, (int)status);
}

static void come_back(vf_status status, const char *message) {
    (void)message;
    vf_error(status, "an error of the handler's own");
    fputs("returning\n", stderr);
}

int main(int argc, char **argv) {
    static const bell_impl silent = {0};
    if (argc != 2) return 2;
    if (strcmp(argv[1], "exit") == 0) vf_set_panic_handler(exit_42);
    if (strcmp(argv[1], "jump") == 0) vf_set_panic_handler(jump);
    if (strcmp(argv[1], "return") == 0) vf_set_panic_handler(come_back);
    if (strcmp(argv[1], "restored") == 0 &&
        (vf_set_panic_handler(exit_42) != NULL || vf_set_panic_handler(NULL) != exit_42))
        return 3;
    if (setjmp(safety) == 0) bell_ring(bell_create_custom(3, &silent));
    puts("carried on");
    return 0;
}
