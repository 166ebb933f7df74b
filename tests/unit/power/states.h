/* Crash states as text, and short ways to write a workload. */
#ifndef VFAKE_TESTS_POWER_STATES_H
#define VFAKE_TESTS_POWER_STATES_H

#include <vfake/fakes/power.h>

#include <vfake/check/text.h>

/* Such as "d/ d/f=ab.. l>f", with "." for a NUL. With `in_detail`, ids, links and modes too. */
const char *describe_files(vf_fs fs, bool in_detail);

/* Those with `acknowledged` acknowledgements, sorted, each in brackets. Sectors have 2 bytes. */
const char *states_of(vf_fake_fs *fake, size_t acknowledged);

/* Each gives 0 or a negative errno. */
int write_at(vf_fs fs, const char *path, int64_t offset, const char *text);
int truncate_to(vf_fs fs, const char *path, int64_t size);
int sync_path(vf_fs fs, const char *path);

#endif
