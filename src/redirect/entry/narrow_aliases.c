/* On a 32-bit glibc, the functions that code built without -D_FILE_OFFSET_BITS=64 calls. Each
 * converts to and from its twin with 64-bit offsets. refused.c has the rarer ones. */
#include "redirect/entry/aliases.h"

const char vf_has_narrow_aliases;

#if VF_HAS_NARROW_OFFSETS

#include <string.h>

/* This is glibc's struct dirent without large files. */
typedef struct {
    unsigned long inode;
    long position;
    unsigned short length;
    unsigned char type;
    char name[256];
} narrow_entry;

static long narrowed(int64_t value) {
    if (value == (long)value) return (long)value;
    errno = EOVERFLOW;
    return -1;
}

/* The narrow entry is the shorter, so it takes the wide one's place. */
static narrow_entry *narrow_in_place(struct dirent *wide) {
    if (!wide) return NULL;
    narrow_entry entry = {(unsigned long)wide->d_ino, (long)wide->d_off, wide->d_reclen,
                          wide->d_type, ""};
    const size_t size = strlen(wide->d_name) + 1;
    memcpy(entry.name, wide->d_name, size);
    return memcpy(wide, &entry, offsetof(narrow_entry, name) + size);
}

// clang-format off

VF_WATCHED_ALIAS(ssize_t, pread, (int fd, void *buffer, size_t size, long offset), (fd, buffer, size, offset), vf_entry_pread(fd, buffer, size, offset));
VF_WATCHED_ALIAS(ssize_t, pwrite, (int fd, const void *buffer, size_t size, long offset), (fd, buffer, size, offset), vf_entry_pwrite(fd, buffer, size, offset));
VF_WATCHED_ALIAS(ssize_t, preadv, (int fd, const struct iovec *parts, int count, long offset), (fd, parts, count, offset), vf_entry_preadv(fd, parts, count, offset));
VF_WATCHED_ALIAS(ssize_t, pwritev, (int fd, const struct iovec *parts, int count, long offset), (fd, parts, count, offset), vf_entry_pwritev(fd, parts, count, offset));
VF_WATCHED_ALIAS(long, lseek, (int fd, long offset, int whence), (fd, offset, whence), narrowed(vf_entry_lseek(fd, offset, whence)));
VF_WATCHED_ALIAS(int, truncate, (const char *path, long size), (path, size), vf_entry_truncate(path, size));
VF_WATCHED_ALIAS(int, ftruncate, (int fd, long size), (fd, size), vf_entry_ftruncate(fd, size));
VF_WATCHED_ALIAS(int, fallocate, (int fd, int mode, long offset, long size), (fd, mode, offset, size), vf_entry_fallocate(fd, mode, offset, size));
VF_WATCHED_ALIAS(int, posix_fallocate, (int fd, long offset, long size), (fd, offset, size), vf_entry_posix_fallocate(fd, offset, size));
VF_WATCHED_ALIAS(int, posix_fadvise, (int fd, long offset, long size, int advice), (fd, offset, size, advice), vf_entry_posix_fadvise(fd, offset, size, advice));
VF_WATCHED_ALIAS(int, lockf, (int fd, int command, long size), (fd, command, size), vf_entry_lockf(fd, command, size));
VF_WATCHED_ALIAS(void *, mmap, (void *address, size_t size, int protection, int flags, int fd, long offset), (address, size, protection, flags, fd, offset),
       vf_entry_mmap(address, size, protection, flags, fd, (unsigned long)offset));
VF_WATCHED_ALIAS(narrow_entry *, readdir, (DIR *folder), (folder), narrow_in_place(vf_entry_readdir(folder)));

// clang-format on

#endif
