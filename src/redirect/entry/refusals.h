/* The calls that the redirect does not cover. While it would be wrong to let one through, it fails
 * the test instead. */
#ifndef VFAKE_REDIRECT_REFUSALS_H
#define VFAKE_REDIRECT_REFUSALS_H

#include <stdbool.h>

typedef enum vf_refusal {
    VF_ON_FILES,      /* whenever files are redirected */
    VF_ON_PROCESS,    /* likewise */
    VF_ON_EXEC,       /* likewise; this process becomes another program */
    VF_ON_COMMAND,    /* likewise; the subject is a shell command, or 0 for another way to spawn */
    VF_ON_PATTERN,    /* likewise */
    VF_ON_OLD_TYPES,  /* likewise */
    VF_ON_CLOCK,      /* whenever the clock is redirected */
    VF_ON_DESCRIPTOR, /* when the subject is a descriptor of a provider's file */
    VF_ON_STREAM,     /* when the subject is a FILE on such a descriptor */
    VF_ON_FOLDER,     /* when the subject is a DIR on such a descriptor */
    VF_ON_MAPPING     /* when the subject is an address in a shared mapping of such a file */
} vf_refusal;

/* If this gives true, it has failed the test and set errno to ENOSYS. */
bool vf_is_refused(const char *function, vf_refusal refusal, long subject);

#endif
