/* Helpers that work on any provider. They are apart from the real providers, so that they link on a
 * platform that has no files, sockets or entropy. */
#include <vfake/fs.h>
#include <vfake/random.h>
#include <vfake/stream.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* ---- Whole files and parent folders ---- */

static int open_uninterrupted(vf_fs fs, const char *path, int flags, vf_file *out) {
    int result = 0;
    while ((result = vf_fs_open(fs, path, flags, out)) == -EINTR) continue;
    return result;
}

/* The first error wins. */
static int close_after(vf_file file, int result) {
    const int closed = vf_file_close(file);
    return result < 0 ? result : closed;
}

/* The size is only a first guess: files grow, and those in /proc claim to be empty. */
static int read_to_end(vf_file file, vf_contents *contents) {
    vf_stat status;
    int result = 0;
    while ((result = vf_file_stat(file, &status)) == -EINTR) continue;
    if (result < 0) return result;
    uint64_t capacity = 0;
    for (;;) {
        if (contents->size == capacity) {
            capacity = capacity ? capacity * 2 : (uint64_t)status.size + 256;
            char *grown =
                capacity < PTRDIFF_MAX ? realloc(contents->bytes, (size_t)capacity) : NULL;
            if (!grown) return -ENOMEM;
            contents->bytes = grown;
        }
        char *end = contents->bytes + contents->size;
        const ptrdiff_t count = vf_file_read(file, end, (size_t)capacity - contents->size);
        if (count > 0) contents->size += (size_t)count;
        if (count > 0 || count == -EINTR) continue;
        *end = '\0';
        return (int)count;
    }
}

int vf_fs_read_file(vf_fs fs, const char *path, vf_contents *out) {
    vf_file file;
    int result = open_uninterrupted(fs, path, VF_OPEN_READ, &file);
    if (result < 0) return result;
    vf_contents contents = {0};
    result = close_after(file, read_to_end(file, &contents));
    if (result < 0)
        free(contents.bytes);
    else
        *out = contents;
    return result;
}

int vf_file_write_all(vf_file file, const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        const ptrdiff_t count = vf_file_write(file, (const char *)bytes + done, size - done);
        if (count == -EINTR) continue;
        if (count <= 0) return count < 0 ? (int)count : -EIO;
        done += (size_t)count;
    }
    return 0;
}

int vf_fs_write_file(vf_fs fs, const char *path, const void *bytes, size_t size) {
    vf_file file;
    const int result =
        open_uninterrupted(fs, path, VF_OPEN_WRITE | VF_OPEN_CREATE | VF_OPEN_TRUNCATE, &file);
    return result < 0 ? result : close_after(file, vf_file_write_all(file, bytes, size));
}

static int make_or_find_folder(vf_fs fs, const char *path) {
    int result = 0;
    while ((result = vf_fs_mkdir(fs, path)) == -EINTR) continue;
    if (result != -EEXIST) return result;
    vf_stat status;
    while ((result = vf_fs_stat(fs, path, &status)) == -EINTR) continue;
    return result < 0 || status.type == VF_FOLDER ? result : -ENOTDIR;
}

int vf_fs_make_parents(vf_fs fs, const char *path) {
    char parent[VF_PATH_SIZE];
    for (size_t i = 0; path[i]; i++) {
        if (i == sizeof parent - 1) return -ENAMETOOLONG;
        if (path[i] == '/' && i > 0 && path[i - 1] != '/') {
            parent[i] = '\0';
            const int result = make_or_find_folder(fs, parent);
            if (result < 0) return result;
        }
        parent[i] = path[i];
    }
    return 0;
}

/* ---- Streams ---- */

int vf_stream_write_all(vf_stream stream, const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        const ptrdiff_t count = vf_stream_write(stream, (const char *)bytes + done, size - done);
        if (count == -EINTR) continue;
        if (count <= 0) return count < 0 ? (int)count : -EIO;
        done += (size_t)count;
    }
    return 0;
}

ptrdiff_t vf_stream_read_all(vf_stream stream, void *buffer, size_t size) {
    size_t done = 0;
    while (done < size) {
        const ptrdiff_t count = vf_stream_read(stream, (char *)buffer + done, size - done);
        if (count == -EINTR) continue;
        if (count < 0) return count;
        if (count == 0) break;
        done += (size_t)count;
    }
    return (ptrdiff_t)done;
}

/* ---- Random numbers ---- */

bool vf_bits_to_range(uint64_t bits, int64_t low, int64_t high, int64_t *result) {
    const uint64_t span = (uint64_t)high - (uint64_t)low + 1; /* 0 stands for 2^64 */
    const uint64_t offset = span ? bits % span : bits;
    if (bits - offset > 0 - span) return false; /* the last run of `span` values is incomplete */
    *result = (int64_t)((uint64_t)low + offset);
    return true;
}
