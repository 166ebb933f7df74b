/* Temporary files and folders. Their names are the same on every run, as a sweep needs. */
#include <stdlib.h>
#include <string.h>

#include <vfake/containers/table.h>

#include "redirect/files/rare.h"
#include "scope/scope.h"

static const char placeholder[] = "XXXXXX";
enum { PLACEHOLDER_LENGTH = sizeof placeholder - 1 };

VF_TEST_STATE(uint64_t, naming_state);

static void invent_name(char *place) {
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
    vf_lock_library();
    uint64_t bits = vf_next_bits(naming_state());
    vf_unlock_library();
    for (size_t i = 0; i < PLACEHOLDER_LENGTH; i++, bits /= sizeof letters - 1)
        place[i] = letters[bits % (sizeof letters - 1)];
}

static vf_reply check_absence(const char *path) {
    const vf_reply error =
        VF_QUIETLY(vf_serve_faccessat(AT_FDCWD, path, F_OK, AT_SYMLINK_NOFOLLOW));
    return error == 0 ? -EEXIST : error == -ENOENT || error == VF_PASS ? 0 : error;
}

/* With O_DIRECTORY it makes a folder, and with O_PATH only a name. */
static vf_reply make_temporary(char *path, int suffix, int flags) {
    if (!vf_files_are_redirected()) return VF_PASS;
    const size_t length = strlen(path);
    if (suffix < 0 || length < PLACEHOLDER_LENGTH + (size_t)suffix) return -EINVAL;
    char *place = path + length - (size_t)suffix - PLACEHOLDER_LENGTH;
    if (memcmp(place, placeholder, PLACEHOLDER_LENGTH) != 0) return -EINVAL;
    vf_reply answer = -EEXIST;
    for (int tries = 0; answer == -EEXIST && tries < TMP_MAX; tries++) {
        invent_name(place);
        answer = flags & O_PATH ? check_absence(path)
                 : flags & O_DIRECTORY
                     ? vf_serve_mkdir(path, 0700)
                     : vf_serve_open(path, flags | O_RDWR | O_CREAT | O_EXCL, 0600);
    }
    return answer;
}

vf_reply vf_serve_mkostemps(char *path, int suffix, int flags) {
    return make_temporary(path, suffix, flags & ~(O_WRONLY | O_DIRECTORY | O_PATH));
}

vf_reply vf_serve_mkstemp(char *path) { return vf_serve_mkostemps(path, 0, 0); }

vf_reply vf_serve_mkostemp(char *path, int flags) { return vf_serve_mkostemps(path, 0, flags); }

vf_reply vf_serve_mkstemps(char *path, int suffix) { return vf_serve_mkostemps(path, suffix, 0); }

vf_reply vf_serve_mkdtemp(char *path) {
    const vf_reply error = make_temporary(path, 0, O_DIRECTORY);
    return error ? error : vf_reply_pointer(path);
}

vf_reply vf_serve_mktemp(char *path) {
    const vf_reply error = make_temporary(path, 0, O_PATH);
    if (error == VF_PASS) return VF_PASS;
    if (error) *path = '\0';
    return vf_reply_pointer(path);
}

vf_reply vf_serve_tmpnam(char *buffer) {
    static char last[L_tmpnam];
    char path[] = "/tmp/fileXXXXXX";
    const vf_reply error = make_temporary(path, 0, O_PATH);
    return error ? error : vf_reply_pointer(strcpy(buffer ? buffer : last, path));
}

static bool is_folder(const char *path) {
    struct stat status;
    return path && VF_QUIETLY(vf_serve_stat(path, &status)) == 0 && S_ISDIR(status.st_mode);
}

vf_reply vf_serve_tempnam(const char *folder, const char *prefix) {
    if (!vf_files_are_redirected()) return VF_PASS;
    const char *preferred = getenv("TMPDIR");
    folder = is_folder(preferred) ? preferred : is_folder(folder) ? folder : "/tmp";
    char path[VF_PATH_SIZE];
    if ((size_t)snprintf(path, sizeof path, "%s/%.5sXXXXXX", folder,
                         prefix && *prefix ? prefix : "file") >= sizeof path)
        return -EINVAL;
    const vf_reply error = make_temporary(path, 0, O_PATH);
    if (error) return error;
    const unsigned mark = vf_lift_mark();
    char *copy = vf_entry_malloc(strlen(path) + 1);
    vf_own_depth = mark;
    return copy ? vf_reply_pointer(strcpy(copy, path)) : -ENOMEM;
}

/* The file has no name that anyone could see, so the provider need not have a /tmp. */
vf_reply vf_serve_tmpfile(void) {
    const vf_fs fs = vf_redirected()->to.fs;
    if (!fs.impl) return VF_PASS;
    if (vf_files_are_gone()) return -ENOENT;
    char in_tmp[] = "/tmp/tmpfXXXXXX";
    const bool has_tmp = vf_peek_at_path(fs, "/tmp", true, &(vf_stat){0}) == 0;
    char *path = has_tmp ? in_tmp : in_tmp + strlen("/tmp/");
    const vf_reply fd = vf_serve_mkstemp(path);
    if (fd < 0) return fd;
    VF_WITH_PATH(found, AT_FDCWD, path, VF_TO_CHANGE,
                 VF_QUIETLY(vf_fs_unlink(vf_fs_bypass(fs), found.text)));
    return vf_serve_fdopen((int)fd, "w+");
}
