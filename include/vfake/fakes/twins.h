/* Twins of the ready-made interfaces: vf_fs_twin_new, vf_file_twin_new and vf_stream_twin_new. C
 * only. <vfake/twin.h> has their contract.
 *
 * Two file systems may differ in their times, their inode numbers, their space, and the path to
 * their roots. All else is compared. */
#ifndef VFAKE_FAKES_TWINS_H
#define VFAKE_FAKES_TWINS_H

#include <vfake/detail/twin_files.h>
#include <vfake/fs.h>
#include <vfake/stream.h>
#include <vfake/twin.h>

#ifndef __cplusplus /* <vfake/twin.h> has given C++ its one error. */
VF_ENUM(vf_file_type, VF_REGULAR_FILE, VF_FOLDER, VF_SYMLINK, VF_SPECIAL_FILE);
VF_STRUCT(vf_stat, (vf_file_type, type), mode, size, links, id, modified);

// NOLINTNEXTLINE(readability-non-const-parameter): the vtable fixes the types
VF_TWIN(vf_file, VF_FILE_METHODS);
VF_DETAIL_COMPARE_STATS(vf_file, stat)
VF_DETAIL_COMPARE_ERRORS(vf_file, folder_path)

// NOLINTNEXTLINE(readability-non-const-parameter): the vtable fixes the types
VF_TWIN(vf_fs, VF_FS_METHODS);
VF_DETAIL_COMPARE_STATS(vf_fs, stat)
VF_DETAIL_COMPARE_STATS(vf_fs, lstat)
VF_DETAIL_COMPARE_ERRORS(vf_fs, real_path)
VF_DETAIL_COMPARE_ERRORS(vf_fs, space)
VF_TWIN_INSTEAD(vf_fs, list, vf_detail_list_twins);

VF_TWIN(vf_stream, VF_STREAM_METHODS);
VF_TWIN_BLOCKS(vf_stream, read);
VF_TWIN_BLOCKS(vf_stream, write);
#endif

#endif
