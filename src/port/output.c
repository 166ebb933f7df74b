#include "port/process.h"

#if VF_DETAIL_HAS_OS
enum { KEPT_AT_EACH_END = 8 << 20 };

void vf_child_add_output(vf_child *child, const char *bytes, size_t size) {
    static const char notice[] = "\n... output left out ...\n";
    vf_text *output = &child->output;
    vf_text_add_bytes(output, bytes, size);
    if (output->count <= 3 * (size_t)KEPT_AT_EACH_END) return;
    char *notice_at = output->items + KEPT_AT_EACH_END;
    memcpy(notice_at, notice, sizeof notice - 1);
    memmove(notice_at + sizeof notice - 1, output->items + output->count - KEPT_AT_EACH_END,
            KEPT_AT_EACH_END);
    vf_text_truncate(output, 2 * (size_t)KEPT_AT_EACH_END + sizeof notice - 1);
}
#endif
