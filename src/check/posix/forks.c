#include "check/forks.h"

#include <pthread.h>

void vf_in_forked_children(void (*function)(void)) { pthread_atfork(NULL, NULL, function); }
