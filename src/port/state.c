/* The variables that every platform shares. */
#include "port/checkers.h"
#include "port/process.h"

VF_THREAD_LOCAL vf_runners_blocks vf_blocks_of_runner;
bool (*vf_recognise_runners_call)(void);
struct vf_race_checker vf_race_checker;
bool vf_is_forked_child;
void (*vf_before_abrupt_end)(void);
char *vf_checker_summary;

static vf_interrupt no_interrupt;
vf_interrupt *vf_interrupts = &no_interrupt;
