#ifndef VFAKE_CHECK_FORKS_H
#define VFAKE_CHECK_FORKS_H

/* From now on, every child of fork starts by calling the function. */
void vf_in_forked_children(void (*function)(void));

#endif
