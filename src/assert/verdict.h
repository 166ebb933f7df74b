/* How every assertion ends. It calls vf_note_check first, and then one of these macros. */
#ifndef VFAKE_CHECK_VERDICT_H
#define VFAKE_CHECK_VERDICT_H

#include <vfake/detail/site.h>

#include "scope/scope.h"

/* Fails the test, with the details indented under the site, and frees them. It may jump, so hold no
 * lock. Its value is what the assertion must return.
 *
 * It is a macro so that a debugger stops in the assertion's own function, one frame below the
 * user's line. */
#define VF_FAIL_AT(site, details)        \
    __extension__({                      \
        if (vf_fail_at(site, details)) { \
            VF_TRAP();                   \
            vf_detail_leave();           \
        }                                \
        (site)->has_note;                \
    })

/* Passes if the text of the problem is empty, and otherwise fails with it. */
#define VF_VERDICT(site, problem) ((problem)->count ? VF_FAIL_AT(site, problem) : false)

/* Returns true if a debugger is to be stopped. */
bool vf_fail_at(const vf_detail_site *site, vf_text *details);

#endif
