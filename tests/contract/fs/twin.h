#ifndef VFAKE_TESTS_FS_TWIN_H
#define VFAKE_TESTS_FS_TWIN_H

#include <vfake/fs.h>

/* Gives a twin for two file systems that start in folders of the same absolute path. Unlike the
 * ready-made twin, it compares real paths, and the times that a test has set. */
vf_fs strict_twin(vf_fs kernel, vf_fs fake);

#endif
