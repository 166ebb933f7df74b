/* Four ways to replace the file "save". Each gives 0 or a negative errno. Only the last one is safe
 * from a power cut. */
#ifndef SAFE_SAVE_H
#define SAFE_SAVE_H

#include <vfake/fs.h>

int save_in_place(vf_fs fs, const char *text);
int save_by_rename(vf_fs fs, const char *text);
int save_with_file_sync(vf_fs fs, const char *text);
int save_with_folder_sync(vf_fs fs, const char *text);

#endif
