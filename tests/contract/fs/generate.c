#include "generate.h"

#include <vfake/data.h>

#include <inttypes.h>
#include <string.h>

#include "port/platform.h"

/* By a remainder, so that a property's leaning to the ends doesn't make the rare common. */
#define ONE_IN(count) (vf_any_int(0, 1200000) % (count) == (count)-1)

static void add_repeated(vf_text *line, const char *text, int64_t count) {
    while (count-- > 0) vf_text_add(line, text);
}

static void add_path(vf_text *line, int climbs) {
    vf_text_add(line, " ");
    if (ONE_IN(100)) {
        vf_text_add(line, "\"\"");
        return;
    }
    if (ONE_IN(200)) add_repeated(line, "./", vf_any_int(2045, 2048)); /* around the longest path */
    for (int parts = VF_ANY_OF(int, 1, 1, 1, 1, 1, 2, 2, 2, 3, 4); parts > 0; parts--) {
        if (ONE_IN(80))
            add_repeated(line, "n", VF_NAME_MAX + vf_any_int(0, 1));
        else if (ONE_IN(12) && climbs-- > 0)
            vf_text_add(line, "..");
        else
            vf_text_add(line,
                        ONE_IN(12) ? "." : VF_ANY_OF(const char *, "a", "a", "b", "b", "c", "d"));
        if (parts > 1 || ONE_IN(8)) vf_text_add(line, ONE_IN(10) ? "//" : "/");
    }
}

/* ext4 and tmpfs differ in their largest file, so sizes stay under both. */
static void add_offset(vf_text *line, bool may_be_huge) {
    int64_t base =
        ONE_IN(3) ? VF_ANY_OF(int64_t, 512, 4096, 8192, 1 << 18, 1 << 24, INT64_C(1) << 40) : 5;
    if (may_be_huge && ONE_IN(30)) base = VF_ANY_OF(int64_t, INT64_MAX - 8, INT64_MIN + 8);
    vf_text_printf(line, " %" PRId64, base + vf_any_int(-8, 8));
}

static int64_t any_size(void) { return ONE_IN(10) ? vf_any_int(0, 9000) : vf_any_int(0, 12); }

static void add_bytes(vf_text *line) {
    const int64_t size = any_size(), first = vf_any_int(0, 25);
    vf_text_add(line, size ? " " : " \"\"");
    for (int64_t i = 0; i < size; i++)
        vf_text_add_bytes(line, &(char){(char)('a' + (first + i) % 26)}, 1);
}

static void add_mode(vf_text *line) {
    vf_text_printf(line, " %o", (unsigned)vf_any_int(0, 07777) | (ONE_IN(2) ? 0700U : 0U));
}

static void add_time(vf_text *line) {
    vf_text_printf(line, " %" PRId64, vf_any_int(-2000000000, 2000000000));
}

static void add_file_step(vf_text *line, int64_t slot, vf_file file) {
    const char *op = ONE_IN(200) ? "sync"
                     : ONE_IN(8)
                         ? VF_ANY_OF(const char *, "fchmod", "ftouch", "folder_path")
                         : VF_ANY_OF(const char *, "close", "close", "write", "write", "pwrite",
                                     "read", "pread", "seek", "truncate", "fstat");
    vf_text_printf(line, "%s %" PRId64, op, slot);
    if (*op == 'p' || strcmp(op, "truncate") == 0) add_offset(line, strcmp(op, "pread") == 0);
    if (strstr(op, "write")) add_bytes(line);
    if (strstr(op, "read")) vf_text_printf(line, " %" PRId64, any_size());
    if (strcmp(op, "fchmod") == 0) add_mode(line);
    if (strcmp(op, "ftouch") == 0) add_time(line);
    if (strcmp(op, "seek") != 0) return;
    vf_stat status;
    vf_file_stat(file, &status);
    if (status.type == VF_FOLDER) { /* where else one can go depends on the file system */
        vf_text_add(line, " 0 set");
    } else if (ONE_IN(4)) {
        vf_text_printf(line, " %" PRId64 " cur", vf_any_int(-20, 20));
    } else {
        add_offset(line, false);
        vf_text_add(line, status.size < INT64_C(1) << 41 ? VF_ANY_OF(const char *, " set", " end")
                                                         : " set");
    }
}

static void add_open(vf_text *line, int64_t slot) {
    const bool has_mode = ONE_IN(3);
    vf_text_printf(line, "%s %" PRId64, has_mode ? "open_with" : "open", slot);
    add_path(line, MOST_PATH_CLIMBS);
    vf_text_add(line, VF_ANY_OF(const char *, " read", " write", " read,write"));
    if (ONE_IN(2)) vf_text_add(line, ",create");
    if (ONE_IN(6)) vf_text_add(line, ",exclusive");
    if (ONE_IN(6)) vf_text_add(line, ",truncate");
    if (ONE_IN(5)) vf_text_add(line, ",append");
    if (ONE_IN(10)) vf_text_add(line, ",private");
    if (ONE_IN(has_mode ? 3 : 50)) vf_text_add(line, ",nofollow");
    if (ONE_IN(has_mode ? 5 : 50)) vf_text_add(line, ",folder");
    if (has_mode) add_mode(line);
}

/* Without Linux's extras, the real provider gives no path for what it may not read. */
#define REAL_PATH (VF_LINUX_EXTRAS ? "realpath" : "stat")

static void add_path_step(vf_text *line) {
    const char *op =
        VF_ANY_OF(const char *, "stat", "lstat", "mkdir", "mkdir", "mkdir", "rmdir", "unlink",
                  "unlink", "chmod", "rename", "rename", "rename", "link", "symlink", "readlink",
                  "list", "touch", "modified", "mkdir_with", REAL_PATH);
    vf_text_add(line, op);
    if (strcmp(op, "symlink") == 0) add_path(line, MOST_TARGET_CLIMBS);
    if (strcmp(op, "rename") == 0 || strcmp(op, "link") == 0) add_path(line, MOST_PATH_CLIMBS);
    add_path(line, MOST_PATH_CLIMBS);
    if (strcmp(op, "touch") == 0) add_time(line);
    if (strcmp(op, "chmod") == 0 || strcmp(op, "mkdir_with") == 0) add_mode(line);
}

void generate_step(const player *state, vf_text *line) {
    const int64_t slot = vf_any_int(0, 3);
    if (!ONE_IN(2))
        add_path_step(line);
    else if (state->slots[slot].impl)
        add_file_step(line, slot, state->slots[slot]);
    else
        add_open(line, slot);
}
