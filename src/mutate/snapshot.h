/* Putting a folder back as it was, with its build output and its times. Every mutant starts from
 * the same state, so nothing that one has built or left behind can reach the next. */
#ifndef VFAKE_MUTATE_SNAPSHOT_H
#define VFAKE_MUTATE_SNAPSHOT_H

#include "mutate/folders.h"

typedef struct snapshot snapshot;

/* Keeps the contents of `folder` in the new folder `store`. Returns once the file system's clock
 * has reached a new second, so that any later write is newer, however coarsely times are compared.
 */
snapshot *take_snapshot(const char *folder, const char *store);

void restore_snapshot(const snapshot *saved, const char *folder, const char *store);

/* Returns how many of its files were last written in or after that second. */
size_t count_written_since(const snapshot *saved, time_t second);

/* Touches the path, and returns the time that the file system gave it. */
time_t touch(const char *path);

#endif
