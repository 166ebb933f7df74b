/* Starting children, and things for them to do. */
#ifndef VFAKE_TESTS_PORT_CHILDREN_H
#define VFAKE_TESTS_PORT_CHILDREN_H

#include <unistd.h>

#include "port/process.h"
#include <vfake/test.h>

#include "scope/scope.h"

/* For a scene that changes its process. */
#define IN_OWN_PROCESS(scene) VF_ASSERT_EXITS(0, "", (scene(), _exit(0)))

enum { MILLISECOND = 1000000 };

/* Starts it and waits. A time limit of 0 is none. */
vf_child run_child(void (*body)(void), int64_t time_limit);

void say(const char *text);
void hangs(void);
void do_nothing(int signal);

/* One that hangs. It prints that child's number. */
void leaves_a_child(void);

int open_descriptors(void);

#endif
