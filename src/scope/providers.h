#ifndef VFAKE_CHECK_PROVIDERS_H
#define VFAKE_CHECK_PROVIDERS_H

/* From now on, the core tells the test library of every create_custom. */
void vf_watch_providers(void);

#endif
