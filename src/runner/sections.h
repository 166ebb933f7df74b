/* VF_DESCRIBE and VF_IT. A leaf is a section that holds no other. A run enters the first leaf at or
 * after a given position, and notes where the next run should start. */
#ifndef VFAKE_RUNNER_SECTIONS_H
#define VFAKE_RUNNER_SECTIONS_H

#include "runner/cases.h"

enum { VF_DEEPEST_SECTION = 16 };

/* A section's position says, for each level, how many sections come before it there. */
typedef struct vf_section_path {
    uint32_t depth;
    uint32_t at[VF_DEEPEST_SECTION];
} vf_section_path;

typedef struct vf_sections {
    vf_section_path from;
    vf_section_path open;    /* The run is inside these sections now. */
    vf_section_path entered; /* This is the deepest section that the run got into. */
    vf_section_path next;    /* Its depth is 0 until the run meets a later section. */
    /* These hashes of names show whether two runs met the same sections. */
    uint64_t from_hash, next_hash;
    uint64_t ahead;    /* This sums the sections that the run passed by after its leaf. */
    uint64_t retraced; /* This should equal the previous run's `ahead`. */
    bool met_any;
    bool closed_one; /* Once a section has closed, the run enters no more. */
    bool found_leaf; /* The entered section was a leaf that no earlier run entered. */
    char
        name[VF_SMALL_MEMORY ? 256 : 1024]; /* This is the name of `entered`, with a leading dot. */
} vf_sections;

/* Sections of this thread now go to that record, until it is called with NULL. */
void vf_sections_follow(const vf_case *test_case, vf_sections *sections);

/* Whether the run ended inside a section that no earlier run had entered. */
bool vf_sections_left_open(const vf_sections *sections);

#define VF_SECTIONS_DIFFER \
    "the sections differ from run to run, so some may never run; put no condition around one\n"

/* Whether a second run from the same start met no section that the first didn't. */
bool vf_sections_cover(const vf_sections *first, const vf_sections *second);

/* Finds where the next run starts, or returns false if there is none. `ended_early` is for a run
 * that failed, skipped or crashed, and so may not have seen what follows. */
bool vf_sections_next(const vf_sections *sections, bool ended_early, vf_section_path *next);

#endif
