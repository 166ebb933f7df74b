/* The real paths that redirected code may read. */
#include <string.h>
#include <unistd.h>

#include <vfake/check/scope.h>

#include "redirect/files/files.h"

enum { MOST_MISSING_PATHS = 16 };

#define HOST_PATH(path) \
    { path, sizeof path - 1 }
static const struct {
    const char *path;
    size_t length;
} usual_host_paths[] = {HOST_PATH("/proc"),
                        HOST_PATH("/sys"),
                        HOST_PATH("/lib"),
                        HOST_PATH("/lib32"),
                        HOST_PATH("/lib64"),
                        HOST_PATH("/usr/lib"),
                        HOST_PATH("/usr/lib32"),
                        HOST_PATH("/usr/lib64"),
                        HOST_PATH("/usr/share/locale"),
                        HOST_PATH("/usr/share/zoneinfo"),
                        HOST_PATH("/etc/localtime"),
                        HOST_PATH("/dev/fd"),
                        HOST_PATH("/dev/null"),
                        HOST_PATH("/dev/zero"),
                        HOST_PATH("/dev/full"),
                        HOST_PATH("/dev/tty"),
                        HOST_PATH("/dev/random"),
                        HOST_PATH("/dev/urandom")};

static struct {
    const char *path;
    bool is_host;
} missing[MOST_MISSING_PATHS];
static size_t missing_count;

static bool is_within(const char *path, const char *folder, size_t length) {
    while (length > 0 && folder[length - 1] == '/') length--;
    if (strncmp(path, folder, length) != 0 || (path[length] && path[length] != '/')) return false;
    for (const char *dots = path + length; (dots = strstr(dots, "/..")); dots++)
        if (dots[3] == '/' || !dots[3]) return false;
    return true;
}

static bool is_listed(const char *path, const char *list) {
    while (list && *(list += strspn(list, ":"))) {
        const size_t length = strcspn(list, ":");
        if (is_within(path, list, length)) return true;
        list += length;
    }
    return false;
}

/* These lead to the real working folder, or through a real folder, or to the real side of a
 * redirected descriptor. */
static bool is_misleading(const char *path) {
    const char *own = vf_within_own_process(path);
    if (own ? !is_listed(own, "/fd") : !is_listed(path, "/dev/fd"))
        return own && is_listed(own, "/cwd");
    const char *rest = strstr(path, "/fd") + strlen("/fd");
    vf_descriptors_drop_spares();
    return rest[strspn(rest, "/.")] &&
           (vf_number_in_descriptor_path(path) < 0 || vf_descriptor_named(path) >= 0);
}

bool vf_is_host_path(const char *path) {
    if (is_listed(path, vf_redirected()->to.host_paths)) return true;
    if (*path != '/') return false;
    const size_t size = strlen(path);
#pragma GCC unroll 32
    for (size_t i = 0; i < sizeof usual_host_paths / sizeof *usual_host_paths; i++) {
        const size_t length = usual_host_paths[i].length;
        /* Every lookup comes here, so two of the path's bytes are tried first. */
        if (path[1] == usual_host_paths[i].path[1] && length <= size &&
            (path[length] == '/' || !path[length]) &&
            is_within(path, usual_host_paths[i].path, length))
            return !is_misleading(path);
    }
    return false;
}

static vf_factory *host_factory;
static vf_fs host_files;

vf_fs vf_host_fs(void) {
    vf_lock_library();
    if (!host_factory) host_factory = vf_factory_new(NULL);
    if (!host_files.impl) vf_system_fs_open(host_factory, ".", &host_files);
    const vf_fs fs = host_files;
    vf_unlock_library();
    return fs;
}

bool vf_is_host_fs(vf_fs fs) {
    vf_lock_library();
    const bool is_host = vf_fs_equal(fs, host_files);
    vf_unlock_library();
    return is_host;
}

void vf_host_fs_end(void) {
    if (host_factory) vf_factory_free(host_factory);
    host_factory = NULL;
    host_files = (vf_fs){0};
}

void vf_host_note_missing(const char *path) {
    vf_lock_library();
    size_t at = 0;
    while (at < missing_count && strcmp(missing[at].path, path) != 0) at++;
    if (at == missing_count && at < MOST_MISSING_PATHS) {
        missing[at].is_host = vf_is_host_path(path);
        missing[missing_count++].path = vf_format("%s", path);
    }
    vf_unlock_library();
}

void vf_host_end(void) {
    for (size_t i = 0; i < missing_count && vf_test_failed(); i++)
        if (access(missing[i].path, F_OK) == 0)
            vf_remark("the code looked for \"%s\", which is only on the real disk\n"
                      "    %s",
                      missing[i].path,
                      missing[i].is_host
                          ? "a host path can only be read; to change it, put it in the fake"
                          : "put it in the fake, or add it to vf_redirect's .host_paths");
    missing_count = 0;
}
