#include "generate.h"

#include <inttypes.h>
#include <string.h>

static uint64_t choices;

void seed_choices(uint64_t seed) { choices = seed; }

int64_t choose(int64_t low, int64_t high) {
    return low + (int64_t)(vf_hash_number(++choices) % (uint64_t)(high - low + 1));
}

#define ONE_OF(type, ...) \
    ((type[]){__VA_ARGS__}[choose(0, (int64_t)(sizeof((type[]){__VA_ARGS__}) / sizeof(type)) - 1)])

static bool one_in(int64_t count) { return choose(1, count) == count; }

static void add_repeated(vf_text *line, const char *text, int64_t count) {
    while (count-- > 0) vf_text_add(line, text);
}

static void add_path(vf_text *line, int climbs) {
    vf_text_add(line, " ");
    if (one_in(100)) {
        vf_text_add(line, "\"\"");
        return;
    }
    if (one_in(200)) add_repeated(line, "./", choose(2045, 2048)); /* around the longest path */
    for (int parts = ONE_OF(int, 1, 1, 1, 1, 1, 2, 2, 2, 3, 4); parts > 0; parts--) {
        if (one_in(80))
            add_repeated(line, "n", VF_NAME_MAX + choose(0, 1));
        else if (one_in(12) && climbs-- > 0)
            vf_text_add(line, "..");
        else
            vf_text_add(line,
                        one_in(12) ? "." : ONE_OF(const char *, "a", "a", "b", "b", "c", "d"));
        if (parts > 1 || one_in(8)) vf_text_add(line, one_in(10) ? "//" : "/");
    }
}

/* ext4 and tmpfs differ in their largest file, so sizes stay under both. */
static void add_offset(vf_text *line, bool may_be_huge) {
    int64_t base =
        one_in(3) ? ONE_OF(int64_t, 512, 4096, 8192, 1 << 18, 1 << 24, INT64_C(1) << 40) : 5;
    if (may_be_huge && one_in(30)) base = ONE_OF(int64_t, INT64_MAX - 8, INT64_MIN + 8);
    vf_text_printf(line, " %" PRId64, base + choose(-8, 8));
}

static int64_t any_size(void) { return one_in(10) ? choose(0, 9000) : choose(0, 12); }

static void add_bytes(vf_text *line) {
    const int64_t size = any_size(), first = choose(0, 25);
    vf_text_add(line, size ? " " : " \"\"");
    for (int64_t i = 0; i < size; i++)
        vf_text_add_bytes(line, &(char){(char)('a' + (first + i) % 26)}, 1);
}

static void add_file_step(vf_text *line, int64_t slot, vf_file file) {
    const char *op = one_in(200) ? "sync"
                                 : ONE_OF(const char *, "close", "close", "write", "write",
                                          "pwrite", "read", "pread", "seek", "truncate", "fstat");
    vf_text_printf(line, "%s %" PRId64, op, slot);
    if (*op == 'p' || strcmp(op, "truncate") == 0) add_offset(line, strcmp(op, "pread") == 0);
    if (strstr(op, "write")) add_bytes(line);
    if (strstr(op, "read")) vf_text_printf(line, " %" PRId64, any_size());
    if (strcmp(op, "seek") != 0) return;
    vf_stat status;
    vf_file_stat(file, &status);
    if (status.type == VF_FOLDER) { /* where else one can go depends on the file system */
        vf_text_add(line, " 0 set");
    } else if (one_in(4)) {
        vf_text_printf(line, " %" PRId64 " cur", choose(-20, 20));
    } else {
        add_offset(line, false);
        vf_text_add(line,
                    status.size < INT64_C(1) << 41 ? ONE_OF(const char *, " set", " end") : " set");
    }
}

static void add_open(vf_text *line, int64_t slot) {
    vf_text_printf(line, "open %" PRId64, slot);
    add_path(line, MOST_PATH_CLIMBS);
    vf_text_add(line, ONE_OF(const char *, " read", " write", " read,write"));
    if (one_in(2)) vf_text_add(line, ",create");
    if (one_in(6)) vf_text_add(line, ",exclusive");
    if (one_in(6)) vf_text_add(line, ",truncate");
    if (one_in(5)) vf_text_add(line, ",append");
}

static void add_path_step(vf_text *line) {
    const char *op = ONE_OF(const char *, "stat", "lstat", "mkdir", "mkdir", "mkdir", "rmdir",
                            "unlink", "unlink", "chmod", "rename", "rename", "rename", "link",
                            "symlink", "readlink", "list", "touch", "modified");
    vf_text_add(line, op);
    if (strcmp(op, "symlink") == 0) add_path(line, MOST_TARGET_CLIMBS);
    if (strcmp(op, "rename") == 0 || strcmp(op, "link") == 0) add_path(line, MOST_PATH_CLIMBS);
    add_path(line, MOST_PATH_CLIMBS);
    if (strcmp(op, "touch") == 0)
        vf_text_printf(line, " %" PRId64, choose(-2000000000, 2000000000));
    if (strcmp(op, "chmod") == 0)
        vf_text_printf(line, " %o", (unsigned)choose(0, 07777) | (one_in(2) ? 0700U : 0U));
}

void generate_step(const player *state, vf_text *line) {
    const int64_t slot = choose(0, 3);
    if (!one_in(2))
        add_path_step(line);
    else if (state->slots[slot].impl)
        add_file_step(line, slot, state->slots[slot]);
    else
        add_open(line, slot);
}
