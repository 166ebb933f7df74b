/* What the rest of the redirect needs to know about files. */
#ifndef VFAKE_REDIRECT_FILES_H
#define VFAKE_REDIRECT_FILES_H

#include <stdbool.h>
#include <stdio.h>

/* Whether it stands for a provider's file. Each takes any value. */
bool vf_descriptor_is_provided(int fd);
bool vf_stream_is_provided(const FILE *stream);
bool vf_folder_is_provided(const void *folder);
bool vf_mapping_holds(const void *address);

/* These run in this order when the test ends. The last reports what is still open. */
void vf_host_end(void);
void vf_streams_end(void);
void vf_folders_end(void);
void vf_mappings_end(void);
void vf_paths_end(void);
void vf_descriptors_end(void);

/* vf_descriptors_end calls this once every file is closed. */
void vf_host_fs_end(void);

#endif
