#include "check/forks.h"

void vf_in_forked_children(void (*function)(void)) { (void)function; }
