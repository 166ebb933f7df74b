/* Alone in its object file, so that the linker leaves it out of a program that has its own. */
#include <vfake/test.h>

int main(int argc, char **argv) { return vf_run_tests(argc, argv); }
