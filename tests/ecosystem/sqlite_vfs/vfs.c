#include "vfs.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    sqlite3_file base;
    vf_file file;
    bool name_needs_sync;
} vfs_file;

static vf_fs current;

static vf_file file_of(sqlite3_file *base) { return ((vfs_file *)base)->file; }

static int code_for(int64_t result, int failure) {
    return result >= 0 ? SQLITE_OK : result == -ENOSPC ? SQLITE_FULL : failure;
}

static int sync_folder(void) {
    vf_file folder;
    int result = vf_fs_open(current, ".", VF_OPEN_READ, &folder);
    if (result != 0) return SQLITE_IOERR_DIR_FSYNC;
    result = vf_file_sync(folder);
    vf_file_close(folder);
    return code_for(result, SQLITE_IOERR_DIR_FSYNC);
}

static int file_close(sqlite3_file *base) {
    return code_for(vf_file_close(file_of(base)), SQLITE_IOERR_CLOSE);
}

static int file_read(sqlite3_file *base, void *buffer, int size, sqlite3_int64 offset) {
    for (ptrdiff_t done = 0, count = 0; done < size; done += count) {
        char *rest = (char *)buffer + done;
        count = vf_file_pread(file_of(base), rest, (size_t)(size - done), offset + done);
        if (count < 0) return SQLITE_IOERR_READ;
        if (count > 0) continue;
        memset(rest, 0, (size_t)(size - done));
        return SQLITE_IOERR_SHORT_READ;
    }
    return SQLITE_OK;
}

static int file_write(sqlite3_file *base, const void *bytes, int size, sqlite3_int64 offset) {
    ptrdiff_t count = 0;
    for (ptrdiff_t done = 0; done < size && count >= 0; done += count)
        count = vf_file_pwrite(file_of(base), (const char *)bytes + done, (size_t)(size - done),
                               offset + done);
    return code_for(count, SQLITE_IOERR_WRITE);
}

static int file_truncate(sqlite3_file *base, sqlite3_int64 size) {
    return code_for(vf_file_truncate(file_of(base), size), SQLITE_IOERR_TRUNCATE);
}

/* As in SQLite's own VFS for Unix, a new journal's first sync covers its name too. */
static int file_sync(sqlite3_file *base, int flags) {
    (void)flags;
    vfs_file *self = (vfs_file *)base;
    int code = code_for(vf_file_sync(self->file), SQLITE_IOERR_FSYNC);
    if (code == SQLITE_OK && self->name_needs_sync) code = sync_folder();
    if (code == SQLITE_OK) self->name_needs_sync = false;
    return code;
}

static int file_size(sqlite3_file *base, sqlite3_int64 *size) {
    vf_stat status = {0};
    const int result = vf_file_stat(file_of(base), &status);
    *size = status.size;
    return code_for(result, SQLITE_IOERR_FSTAT);
}

static int file_lock(sqlite3_file *base, int level) {
    (void)base, (void)level;
    return SQLITE_OK;
}

static int file_is_reserved(sqlite3_file *base, int *reserved) {
    (void)base;
    *reserved = 0;
    return SQLITE_OK;
}

static int file_control(sqlite3_file *base, int operation, void *argument) {
    (void)base, (void)operation, (void)argument;
    return SQLITE_NOTFOUND;
}

static int file_sector_size(sqlite3_file *base) {
    (void)base;
    return 512;
}

/* A torn write harms no byte outside itself. */
static int file_promises(sqlite3_file *base) {
    (void)base;
    return SQLITE_IOCAP_POWERSAFE_OVERWRITE;
}

static int vfs_open(sqlite3_vfs *vfs, const char *path, sqlite3_file *base, int flags,
                    int *granted) {
    static const sqlite3_io_methods methods = {.iVersion = 1,
                                               .xClose = file_close,
                                               .xRead = file_read,
                                               .xWrite = file_write,
                                               .xTruncate = file_truncate,
                                               .xSync = file_sync,
                                               .xFileSize = file_size,
                                               .xLock = file_lock,
                                               .xUnlock = file_lock,
                                               .xCheckReservedLock = file_is_reserved,
                                               .xFileControl = file_control,
                                               .xSectorSize = file_sector_size,
                                               .xDeviceCharacteristics = file_promises};
    (void)vfs;
    vfs_file *self = (vfs_file *)base;
    *self = (vfs_file){.name_needs_sync =
                           (flags & SQLITE_OPEN_CREATE) && !(flags & SQLITE_OPEN_MAIN_DB)};
    if (!path) return SQLITE_CANTOPEN; /* a temporary file: use PRAGMA temp_store = MEMORY */
    const int how = VF_OPEN_READ | (flags & SQLITE_OPEN_READWRITE ? VF_OPEN_WRITE : 0) |
                    (flags & SQLITE_OPEN_CREATE ? VF_OPEN_CREATE : 0);
    if (vf_fs_open(current, path, how, &self->file) != 0) return SQLITE_CANTOPEN;
    base->pMethods = &methods;
    if (granted) *granted = flags;
    return SQLITE_OK;
}

static int vfs_delete(sqlite3_vfs *vfs, const char *path, int must_sync) {
    (void)vfs;
    const int result = vf_fs_unlink(current, path);
    if (result < 0) return result == -ENOENT ? SQLITE_IOERR_DELETE_NOENT : SQLITE_IOERR_DELETE;
    return must_sync ? sync_folder() : SQLITE_OK;
}

static int vfs_access(sqlite3_vfs *vfs, const char *path, int question, int *answer) {
    (void)vfs;
    vf_stat status;
    const int result = vf_fs_stat(current, path, &status);
    *answer = result == 0 && (question != SQLITE_ACCESS_EXISTS || status.size > 0);
    return result == -ENOENT ? SQLITE_OK : code_for(result, SQLITE_IOERR_ACCESS);
}

static int vfs_full_path(sqlite3_vfs *vfs, const char *path, int size, char *out) {
    (void)vfs;
    return snprintf(out, (size_t)size, "%s", path) < size ? SQLITE_OK : SQLITE_CANTOPEN;
}

const char *vfs_over(vf_fs fs) {
    static sqlite3_vfs vfs;
    current = fs;
    if (vfs.zName) return vfs.zName;
    vfs = *sqlite3_vfs_find(NULL); /* for time, sleep and randomness */
    vfs.iVersion = 2;
    vfs.zName = "vfake";
    vfs.szOsFile = sizeof(vfs_file);
    vfs.xOpen = vfs_open;
    vfs.xDelete = vfs_delete;
    vfs.xAccess = vfs_access;
    vfs.xFullPathname = vfs_full_path;
    sqlite3_vfs_register(&vfs, 0);
    return vfs.zName;
}
