/* Power cuts on the fake file system. C11 and C++17. docs/power-cuts.md has the exact model.
 *
 *     vf_power_watch(fake);
 *     if (save(fs, "new") == 0) vf_power_acknowledge(fake);
 *     VF_POWER_CUTS(cut, fake) {
 *         if (cut->acknowledged) VF_ASSERT_FILE(cut->fs, "save", "new");
 *     }
 */
#ifndef VFAKE_FAKES_POWER_H
#define VFAKE_FAKES_POWER_H

#include <vfake/fakes/fs.h>

VF_DETAIL_BEGIN_C

/* Counts all that the fake holds as safely on disk, and records every change from now on, those
 * through vf_fake_fs_put too. Files may be open. A second call starts afresh; it panics with
 * VF_ERR_IN_USE inside a loop over this fake. Any thread. */
void vf_power_watch(vf_fake_fs *fake);

/* Marks that the workload has now promised one more thing, such as a commit. Panics with
 * VF_ERR_INVALID if the fake is not watched. Any thread.
 *
 * If a workload never calls it, the workload's end counts as one call, unless a failure was
 * injected. */
void vf_power_acknowledge(vf_fake_fs *fake);

/* One state that a cut could leave. It lasts for one round of the loop; then `fs` is disposed. */
typedef struct vf_power_cut {
    vf_fs fs;            /* yours to change; close its files before the round ends */
    vf_fake_fs *fake;    /* its controls: the workload's options, with no listener or plan */
    size_t acknowledged; /* acknowledgements before the cut */
    size_t steps;        /* changes, syncs and acknowledgements before the cut */
    size_t number;       /* of this round, from 1 */
} vf_power_cut;

typedef struct vf_power_options {
    const char *site; /* filled by the macro */
    vf_fake_fs *fake; /* likewise */

    /* The most states to check; past it they are sampled. The default is 10,000. */
    size_t VF_DETAIL_OPTION(limit);
    size_t VF_DETAIL_OPTION(sector); /* where writes tear, in bytes; the default is 512 */
} vf_power_options;

/* VF_POWER_CUTS(cut, fake, options...) { body }
 *
 * Runs the body, on the test's own thread, for each distinct state that a cut at any step since
 * vf_power_watch could leave; `cut` is a const vf_power_cut *. The first failure ends the loop,
 * lists the steps up to the cut, and adds the state to the rerun command. To cut the recovery too,
 * watch cut->fake and nest a loop. In C++ the options go by position.
 *
 * The test fails if nothing has changed since vf_power_watch, if the body never uses cut->fs, or if
 * it leaves by break, return or goto. Panics with VF_ERR_INVALID if the fake is not watched. */
#define VF_POWER_CUTS(cut, ...)                                                           \
    for (const vf_power_cut *cut = vf_detail_first_cut(VF_DETAIL_CUTS(__VA_ARGS__)); cut; \
         cut = vf_detail_next_cut(cut))

/* ---- Called by the macro above ---- */

#ifdef __cplusplus
#define VF_DETAIL_CUTS(...) (vf_power_options{VF_HERE, __VA_ARGS__})
#else
#define VF_DETAIL_CUTS(...) ((vf_power_options){.site = VF_HERE, .fake = __VA_ARGS__})
#endif

const vf_power_cut *vf_detail_first_cut(vf_power_options options);
const vf_power_cut *vf_detail_next_cut(const vf_power_cut *cut);

VF_DETAIL_END_C

#endif
