/* SQLite on a vf_fs, for one connection at a time: it has no locks and no shared memory. */
#ifndef VFAKE_TESTS_SQLITE_VFS_H
#define VFAKE_TESTS_SQLITE_VFS_H

#include <sqlite3.h>

#include <vfake/fs.h>

/* Points the VFS at `fs`, and gives its name for sqlite3_open_v2. Databases go in the folder where
 * its relative paths start. */
const char *vfs_over(vf_fs fs);

#endif
