/* Which filters bear on a name. Plain ones are looked up, so that thousands cost no more than one.
 */
#ifndef VFAKE_RUNNER_FILTERS_H
#define VFAKE_RUNNER_FILTERS_H

#include "runner/options.h"

/* Indexes vf_settings.filters. */
void vf_filters_prepare(void);

typedef enum vf_bearing {
    VF_FILTER_NAMES,   /* it is the name */
    VF_FILTER_MATCHES, /* a dotted prefix of it, or a glob */
    VF_FILTER_GOES_ON  /* the name is a dotted prefix of the filter */
} vf_bearing;

void vf_filters_visit(const char *name,
                      void (*visit)(size_t filter, vf_bearing bearing, void *context),
                      void *context);

#endif
