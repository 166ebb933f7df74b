#include <sys/mman.h>

#include "redirect/files/descriptors.h"
#include "redirect/files/mappings.h"
#include "redirect/memory/memory.h"

static vf_reply check_mapping(const vf_mapping *wanted) {
    const int flags = wanted->opened->flags, access = vf_access_mode(flags);
    const bool writes_file = wanted->is_shared && (wanted->protection & PROT_WRITE);
    if (wanted->size == 0 || wanted->offset < 0 || wanted->offset % getpagesize()) return -EINVAL;
    if (wanted->size > (uint64_t)(INT64_MAX - wanted->offset)) return -EOVERFLOW;
    if (access == O_WRONLY || (writes_file && access != O_RDWR)) return -EACCES;
    if (vf_peek_at(wanted->opened).type != VF_REGULAR_FILE) return -ENODEV;
    if (writes_file && (flags & O_APPEND))
        return vf_refuse_call("a file that appends cannot have a shared, writable mapping");
    if (wanted->is_shared && vf_mappings_clash(wanted)) return vf_refuse_clash();
    return vf_fault("fs.mmap") ? -ENOMEM : 0;
}

static vf_reply map_opened(vf_opened *opened, vf_mapping mapping, void *address, int flags) {
    enum { COPY = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE };
    mapping.is_shared = flags & MAP_SHARED;
    mapping.opened = opened;
    mapping.id = vf_peek_at(opened).id;
    const vf_reply error = check_mapping(&mapping);
    if (error) return error;
    mapping.start = vf_map_missing_pages(address, mapping.size, mapping.protection,
                                         flags & (MAP_FIXED | MAP_FIXED_NOREPLACE));
    if (mapping.start == MAP_FAILED) return -errno;
    if (mapping.is_shared && (mapping.protection & PROT_WRITE))
        mapping.stored = mmap(NULL, mapping.size, PROT_READ | PROT_WRITE, COPY, -1, 0);
    if (mapping.stored == MAP_FAILED) return munmap(mapping.start, mapping.size), -ENOMEM;
    vf_mappings_store(mapping.opened);
    vf_mapping_follow(&mapping, 0, 0);
    vf_mappings_add(&mapping);
    return vf_reply_pointer(mapping.start);
}

static vf_reply map_memory(void *address, size_t size, int protection, int flags) {
    void *start = mmap(address, size, protection, flags, -1, 0);
    if (start == MAP_FAILED) return -errno;
    vf_note_mapped_memory(start, vf_whole_pages(size));
    return vf_reply_pointer(start);
}

vf_reply vf_serve_mmap(void *address, size_t size, int protection, int flags, int fd,
                       int64_t offset) {
    if (flags & MAP_FIXED) vf_serve_munmap(address, size);
    const vf_mapping wanted = {
        .size = vf_whole_pages(size), .offset = offset, .protection = protection};
    vf_reply answer = VF_WITH_FILE(opened, flags & MAP_ANONYMOUS ? -1 : fd,
                                   map_opened(opened, wanted, address, flags));
    if (answer == VF_PASS && (flags & MAP_SHARED)) vf_forbid_forking();
    if ((flags & MAP_ANONYMOUS) && offset == 0 && vf_redirection_chosen()->owner)
        answer = map_memory(address, size, protection, flags);
    if (answer == VF_PASS || answer >= 0) return answer;
    errno = (int)-answer;
    return VF_MINUS_ONE;
}
