/* Paths that the kernel holds: a symlink's target, and where an open file is. */
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "system/file.h"

int vf_read_link(int start, const char *path, char *buffer, size_t size) {
    char target[VF_PATH_SIZE];
    const ssize_t length = readlinkat(start, path, target, sizeof target - 1);
    if (length < 0) return -errno;
    if ((size_t)length >= size) return -ERANGE;
    memcpy(buffer, target, (size_t)length);
    buffer[length] = '\0';
    return (int)length;
}

/* The kernel adds " (deleted)" to the path of what is removed, so that is checked afterwards. */
int vf_descriptor_path(int descriptor, char *buffer, size_t size) {
    char path[VF_PATH_SIZE];
    const int length = vf_os_descriptor_path(descriptor, path, sizeof path);
    struct stat status;
    if (length < 0) return length;
    if (fstat(descriptor, &status) != 0) return -errno;
    if (status.st_nlink == 0) return -ENOENT;
    if ((size_t)length >= size) return -ERANGE;
    memcpy(buffer, path, (size_t)length + 1);
    return length;
}
