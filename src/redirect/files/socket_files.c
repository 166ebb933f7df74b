/* A socket that is bound to a path really gets a name in Linux's abstract namespace, which is on no
 * disk. The provider gets a small file that holds that name, so the path can be moved and removed.
 */
#include <string.h>
#include <unistd.h>

#include "redirect/files/files.h"

enum { PATH_AT = offsetof(struct sockaddr_un, sun_path), LONGEST_SOCKET_PATH = 99 };

typedef struct {
    char prefix[3]; /* Its first byte makes the name abstract. */
    unsigned char process[3], serial[3];
    char path[LONGEST_SOCKET_PATH]; /* It has no NUL if it is full. */
} socket_name;

_Static_assert(PATH_AT + sizeof(socket_name) == sizeof(struct sockaddr_un), "it fills an address");

static const socket_name prefixed_name = {.prefix = {'\0', 'v', 'f'}};
static atomic_uint sockets_named;
atomic_bool vf_may_have_low_water;

static bool has_prefix(const void *name) {
    return memcmp(name, prefixed_name.prefix, sizeof prefixed_name.prefix) == 0;
}

/* Gives false unless the address is a path. `out` has room for a whole address. */
static bool copy_socket_path(const struct sockaddr *address, socklen_t size, char *out) {
    if (!address || size <= PATH_AT || size > sizeof(struct sockaddr_un) ||
        address->sa_family != AF_UNIX)
        return false;
    memcpy(out, (const char *)address + PATH_AT, size - PATH_AT);
    out[size - PATH_AT] = '\0';
    return *out != '\0';
}

/* ---- Binding ---- */

static struct sockaddr_un new_abstract_address(const char *path) {
    socket_name name = prefixed_name;
    const unsigned process = (unsigned)getpid(), serial = sockets_named++;
    for (size_t i = 0; i < sizeof name.serial; i++) {
        name.process[i] = (unsigned char)(process >> 8 * i);
        name.serial[i] = (unsigned char)(serial >> 8 * i);
    }
    memcpy(name.path, path, strnlen(path, sizeof name.path));
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    memcpy(address.sun_path, &name, sizeof name);
    return address;
}

static vf_reply bind_to_file(int fd, const vf_path *path, const char *given) {
    if (strlen(given) > LONGEST_SOCKET_PATH)
        return vf_refuse_call("the path of a redirected socket has at most 99 bytes");
    const struct sockaddr_un address = new_abstract_address(given);
    vf_file file;
    vf_reply error =
        vf_fs_open(path->fs, path->text, VF_OPEN_WRITE | VF_OPEN_CREATE | VF_OPEN_EXCLUSIVE, &file);
    if (error) return error == -EEXIST ? -EADDRINUSE : error;
    const vf_fs fs = vf_fs_bypass(path->fs);
    vf_faults_pause();
    error = vf_file_write_all(vf_file_bypass(file), address.sun_path, sizeof address.sun_path);
    vf_file_close(file);
    if (fs.impl->chmod) vf_fs_chmod(fs, path->text, vf_creation_mode(0777));
    if (!error) error = vf_reply_of(bind(fd, (const struct sockaddr *)&address, sizeof address));
    if (error) vf_fs_unlink(fs, path->text);
    return vf_end_quietly(error);
}

vf_reply vf_serve_bind(int fd, const struct sockaddr *address, socklen_t size) {
    char path[sizeof(struct sockaddr_un)];
    if (vf_descriptor_is_provided(fd)) return -ENOTSOCK;
    if (!copy_socket_path(address, size, path)) return VF_PASS;
    return VF_WITH_PATH(found, AT_FDCWD, path, VF_TO_CHANGE, bind_to_file(fd, &found, path));
}

/* ---- From a path to its socket ---- */

static bool read_socket_file(const vf_path *path, const vf_stat *status, struct sockaddr_un *out) {
    vf_file file;
    *out = (struct sockaddr_un){.sun_family = AF_UNIX};
    if (!sockets_named || status->type != VF_REGULAR_FILE || status->size != sizeof out->sun_path ||
        VF_QUIETLY(vf_fs_open(vf_fs_bypass(path->fs), path->text, VF_OPEN_READ, &file)) != 0)
        return false;
    VF_QUIETLY(vf_file_read(file, out->sun_path, sizeof out->sun_path));
    VF_QUIETLY(vf_file_close(file));
    return has_prefix(out->sun_path);
}

bool vf_is_socket_file(const vf_path *path, const vf_stat *status) {
    return read_socket_file(path, status, &(struct sockaddr_un){0});
}

/* Where the provider has no file, the path may lead to a real server. */
vf_reply vf_find_socket(const void *address, socklen_t size, struct sockaddr_un *out) {
    char path[sizeof *out];
    vf_path found;
    vf_stat status = {0};
    if (!sockets_named || !copy_socket_path(address, size, path) ||
        vf_path_find(&found, AT_FDCWD, path, VF_TO_LOOK) != 0 ||
        vf_peek_at_path(found.fs, found.text, true, &status) != 0 || status.type == VF_SPECIAL_FILE)
        return VF_PASS;
    return read_socket_file(&found, &status, out) ? 0 : -ECONNREFUSED;
}

void vf_check_sent_descriptors(const struct msghdr *message) {
    const char *control = message ? message->msg_control : NULL;
    struct cmsghdr head;
    for (size_t at = 0; control && at + sizeof head <= message->msg_controllen;
         at += CMSG_ALIGN(head.cmsg_len)) {
        memcpy(&head, control + at, sizeof head);
        if (head.cmsg_len < sizeof head || head.cmsg_len > message->msg_controllen - at) break;
        if (head.cmsg_level != SOL_SOCKET || head.cmsg_type != SCM_RIGHTS) continue;
        int fd = -1;
        for (size_t i = CMSG_LEN(0); i + sizeof fd <= head.cmsg_len; i += sizeof fd) {
            memcpy(&fd, control + at + i, sizeof fd);
            if (vf_descriptor_is_provided(fd))
                vf_refuse_call("a redirected descriptor cannot be sent with SCM_RIGHTS");
        }
    }
}

/* ---- From a socket to its path ---- */

static vf_reply show_socket_path(int (*ask)(int fd, struct sockaddr *address, socklen_t *size),
                                 int fd, struct sockaddr *out, socklen_t *size) {
    struct sockaddr_un address = {0};
    if (vf_descriptor_is_provided(fd)) return -ENOTSOCK;
    if (!sockets_named || !out || !size ||
        ask(fd, (struct sockaddr *)&address, &(socklen_t){sizeof address}) != 0 ||
        address.sun_family != AF_UNIX || !has_prefix(address.sun_path))
        return VF_PASS;
    memmove(address.sun_path, address.sun_path + offsetof(socket_name, path), LONGEST_SOCKET_PATH);
    address.sun_path[LONGEST_SOCKET_PATH] = '\0';
    const socklen_t whole = (socklen_t)(PATH_AT + strlen(address.sun_path) + 1);
    memcpy(out, &address, *size < whole ? *size : whole);
    *size = whole;
    return 0;
}

vf_reply vf_serve_getsockname(int fd, struct sockaddr *address, socklen_t *size) {
    return show_socket_path(vf_real_getsockname, fd, address, size);
}

vf_reply vf_serve_getpeername(int fd, struct sockaddr *address, socklen_t *size) {
    return show_socket_path(vf_real_getpeername, fd, address, size);
}

/* ---- The calls that only have to tell a file from a socket ---- */

vf_reply vf_serve_listen(int fd, int backlog) {
    (void)backlog;
    return VF_WITH_FILE(opened, fd, -ENOTSOCK);
}

vf_reply vf_serve_shutdown(int fd, int how) {
    (void)how;
    return VF_WITH_FILE(opened, fd, -ENOTSOCK);
}

vf_reply vf_serve_getsockopt(int fd, int level, int name, void *value, socklen_t *size) {
    (void)level, (void)name, (void)value, (void)size;
    return VF_WITH_FILE(opened, fd, -ENOTSOCK);
}

vf_reply vf_serve_setsockopt(int fd, int level, int name, const void *value, socklen_t size) {
    (void)value, (void)size;
    if (level == SOL_SOCKET && name == SO_RCVLOWAT) vf_may_have_low_water = true;
    return VF_WITH_FILE(opened, fd, -ENOTSOCK);
}
