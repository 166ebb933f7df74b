/* Finding the filters that concern a name. Plain ones are looked up, so thousands cost little. */
#ifndef VFAKE_RUNNER_FILTERS_H
#define VFAKE_RUNNER_FILTERS_H

#include "runner/options.h"

/* Indexes vf_settings.filters. */
void vf_filters_prepare(void);

typedef enum vf_filter_relation {
    VF_FILTER_NAMES,          /* The filter is the whole name. */
    VF_FILTER_MATCHES,        /* The filter is a dotted prefix of the name, or a glob for it. */
    VF_FILTER_NAMES_A_SECTION /* The name is a dotted prefix of the filter. */
} vf_filter_relation;

/* Calls `visit` with the index of each filter that has one of those relations to the name. */
void vf_filters_visit(const char *name,
                      void (*visit)(size_t filter, vf_filter_relation relation, void *context),
                      void *context);

#endif
