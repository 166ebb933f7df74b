/* The real paths that redirected code may read. */
#include <string.h>

#include "redirect/files/paths.h"

static const char usual_host_paths[] =
    "/proc:/sys:/lib:/lib32:/lib64:/usr/lib:/usr/lib32:/usr/lib64:/usr/share/locale:"
    "/usr/share/zoneinfo:/etc/localtime:/dev/null:/dev/zero:/dev/full:/dev/tty:/dev/random:"
    "/dev/urandom";

/* A real descriptor under this path says nothing about the file that it stands for. */
static const char misleading_host_paths[] = "/proc/self/fd:/proc/self/cwd";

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

bool vf_is_host_path(const char *path) {
    if (is_listed(path, vf_redirected()->to.host_paths)) return true;
    return *path == '/' && is_listed(path, usual_host_paths) &&
           !is_listed(path, misleading_host_paths);
}
