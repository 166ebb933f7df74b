#ifndef VFAKE_TESTS_FS_UNPRIVILEGED_H
#define VFAKE_TESTS_FS_UNPRIVILEGED_H

#include <vfake/fs.h>

/* Until the test ends: acts as an unprivileged user, with umask 022. Gives the path of a new folder
 * of that user's, of mode 755, in TMPDIR or /tmp. */
const char *enter_unprivileged_folder(void);

/* A factory that is freed when the test ends, and must have no open file then. */
vf_factory *factory_for_test(void);

vf_fs open_system_fs(vf_factory *factory, const char *folder);

/* Removes `path` and all below it, following no symlink. It looks at each thing first, so that a
 * twin compares them. */
void take_apart(vf_fs fs, const char *path);

#endif
