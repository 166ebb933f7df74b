/* A service with two dependencies: a store that keeps copies, and a policy that says when. */
#ifndef BACKUPS_H
#define BACKUPS_H

#include <vfake/clock.h>
#include <vfake/fs.h>

/* Keeps one copy of each file, under the file's last name. */
typedef struct {
    vf_fs fs;
    const char *folder;
} backup_store;

typedef struct {
    vf_clock clock;
    int64_t interval; /* nanoseconds */
} backup_policy;

typedef struct {
    const backup_store *store;
    const backup_policy *policy;
} backup_service;

typedef enum { BACKUP_MADE, BACKUP_NOT_DUE, BACKUP_FAILED } backup_result;

/* Copies the file unless its copy is younger than the policy's interval. A failure keeps the old
 * copy. */
backup_result backup_if_due(const backup_service *service, const char *path);

/* Puts the copy back. Gives 0 or a negative errno. */
int backup_restore(const backup_service *service, const char *path);

#endif
