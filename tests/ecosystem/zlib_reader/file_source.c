#include "gunzip.h"

#include <errno.h>
#include <string.h>

static ptrdiff_t read_file(source self, unsigned char *into, size_t capacity) {
    FILE *file = *(FILE **)VF_OBJECT(self);
    const size_t size = fread(into, 1, capacity, file);
    return size == 0 && ferror(file) ? -1 : (ptrdiff_t)size;
}

static void close_file(void *object) { fclose(*(FILE **)object); }

source_pool *new_file_pool(vf_factory *factory) {
    static const source_impl impl = {.read = read_file};
    return VF_POOL(factory, source, .impl = &impl, .object_size = sizeof(FILE *),
                   .destroy = close_file);
}

vf_status open_file_source(source_pool *files, const char *path, source *out) {
    FILE *file = fopen(path, "rb");
    if (!file) return vf_error(VF_ERR_NOT_FOUND, "cannot open %s: %s", path, strerror(errno));
    const vf_status status = VF_CREATE(files, out, .name = path, .object = VF_COPY(file));
    if (status != VF_OK) fclose(file);
    return status;
}
