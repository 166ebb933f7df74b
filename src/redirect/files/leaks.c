/* The report of descriptors that are still open when the test ends. */
#include <string.h>

#include <vfake/check/expectation.h>
#include <vfake/check/text.h>

#include "redirect/files/descriptors.h"

enum { MOST_DESCRIPTORS_NAMED = 10 };

static void describe_open_descriptor(vf_text *report, int fd, const vf_opened *opened) {
    const vf_impl *provider = &opened->file.impl->base;
    const bool is_gone =
        provider->is_disposed && provider->is_disposed(vf_file_as_resource(opened->file));
    const char *name = is_gone ? "" : vf_file_name(opened->file);
    vf_text_add(report, "the file ");
    vf_text_add_quoted(report, name, strlen(name));
    vf_text_printf(report, ", opened for %s, was left open as descriptor %d\n",
                   vf_access_mode(opened->flags) == O_RDONLY ? "reading" : "writing", fd);
}

void vf_report_open_descriptors(int count) {
    vf_text report = {0};
    size_t leaks = 0;
    for (int fd = 0; fd < count; fd++) {
        vf_opened *opened = NULL;
        if (vf_descriptor_hold(fd, true, &opened) != 0) continue;
        if (leaks++ < MOST_DESCRIPTORS_NAMED) describe_open_descriptor(&report, fd, opened);
        vf_opened_release(opened, 0);
    }
    if (leaks > MOST_DESCRIPTORS_NAMED)
        vf_text_printf(&report, "and %zu more\n", leaks - MOST_DESCRIPTORS_NAMED);
    if (leaks > 0) vf_report_unmet(VF_UNMET_RELEASE, NULL, "%s", report.items);
    vf_text_free(&report);
}
