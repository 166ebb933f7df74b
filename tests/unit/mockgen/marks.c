/* Which pointers are marked. */
#include "unit/mockgen/tool.h"

VF_SUITE("mockgen.marks");

/* The marks of f, each after its parameter's name. */
static const char *marks_in(const char *parameters, const char *options) {
    mocks_of(vf_format("#include <stddef.h>\ntypedef struct { int x; } point;\n"
                       "struct port { volatile int r; };\nvoid f(%s);",
                       parameters),
             options);
    return in_scratch("grep -oE '\\w+, VF_[A-Z]+(\\([^)]*\\))?' out/mock_hal.c | xargs -r | tr -d "
                      "'\\n'")
        .output;
}

static const struct {
    const char *name, *marks;
} cases[] = {
    {"const char *s", "s, VF_STRING"},
    {"const char *", "arg1, VF_STRING"},
    {"int level, const char *text", "text, VF_STRING"},
    {"const char *path, int flags", "path, VF_STRING"},
    {"const char *const pcName, short usStackDepth", "pcName, VF_STRING"},
    {"const char *path, void *buffer, size_t size", "path, VF_STRING"},
    {"const char *key, const char *value", "key, VF_STRING value, VF_STRING"},
    {"const char *format, __builtin_va_list rest", "format, VF_STRING"},
    {"char *const *items, size_t count", ""},
    {"char *s", ""},
    {"const volatile char *s", ""},
    {"const char name[32]", ""},
    {"const char *buffer", ""},
    {"const char *s, size_t n", ""},
    {"const char *buffer, size_t size", "buffer, VF_BYTES(size)"},
    {"const char *const *names", ""},
    {"const void *_, size_t size", ""},
    {"const void *DATABuffer, size_t size", "DATABuffer, VF_BYTES(size)"},
    {"const void *averyveryveryveryverylongwordindeed, size_t AVERYVERYVERYVERYVERYLONGWORDINDEED",
     ""},
    {"const char *s, int k", ""},
    {"const char *s, unsigned char k", ""},
    {"const char *, int", ""},
    {"size_t k, const char *s", ""},
    {"int nChars, const char *s", ""},
    {"const char *s, int flags, int textlen", ""},
    {"const char *s, size_t *k", ""},
    {"const char *path, size_t size", ""},
    {"const char *a, const char *b, size_t n", ""},
    {"char *out, int room, const char *s", ""},
    {"const char *s, const char *end", ""},
    {"const char *s, char **endptr", ""},
    {"const char *, const char *", ""},
    {"const void *data, size_t size", "data, VF_BYTES(size)"},
    {"const char *buf, int len", "buf, VF_BYTES(len)"},
    {"const unsigned char *pData, short Size, long Timeout", "pData, VF_BYTES(Size)"},
    {"const void *key, size_t key_len", "key, VF_BYTES(key_len)"},
    {"const void *__buf, size_t __n", "buf, VF_BYTES(n)"},
    {"void *data, size_t size", ""},
    {"const void *data, size_t size, size_t count", ""},
    {"const void *data, size_t max_size", ""},
    {"const void *context, size_t size", ""},
    {"const unsigned char *address, size_t size", ""},
    {"const unsigned char *key, unsigned keybits", ""},
    {"const unsigned char *key, size_t value_size", ""},
    {"const unsigned char *key, size_t data_size", ""},
    {"const int *samples, size_t count", "samples, VF_COUNTED(count)"},
    {"const point *points, int n_points", "points, VF_COUNTED(n_points)"},
    {"const int *samples, size_t size", ""},
    {"const int *status, int count", ""},
    {"const point *at, int count", ""},
    {"const point *at", "at, VF_POINTEE"},
    {"const unsigned char mac[6]", "mac, VF_POINTEE"},
    {"point *at", ""},
    {"const struct port *uart", ""},
    {"const point *first, const point *last", ""},
};

VF_TEST_EACH(only_where_it_is_safe, cases) { VF_ASSERT_EQ(marks_in(row->name, ""), row->marks); }

VF_TEST(users_add_and_remove_marks) {
    VF_ASSERT_EQ(marks_in("const char *a, void *b", "--mark f.a=none --mark 'f.b=VF_BYTES(2*4)'"),
                 "b, VF_BYTES(2*4)");
}

VF_TEST(a_glob_marks_only_pointers_and_the_last_mark_wins) {
    VF_ASSERT_EQ(
        marks_in("char *a, char *b, int n", "--mark '*.*=VF_STRING' --mark f.b=VF_POINTEE"),
        "a, VF_STRING b, VF_POINTEE");
}

VF_TEST(a_file_of_marks_may_be_saved_any_way) {
    scratch_file("marks", "\xEF\xBB\xBF f.a = VF_STRING # why\r\n\r\n# f.a=none\r\nf.b=VF_POINTEE");
    VF_ASSERT_EQ(marks_in("char *a, char *b", "--marks marks"), "a, VF_STRING b, VF_POINTEE");
}

static const struct {
    const char *name, *message;
} bad_marks[] = {
    {"f=VF_STRING", "is not FUNCTION.PARAMETER=MARK"},
    {"f.a", "is not FUNCTION.PARAMETER=MARK"},
    {"f.a=VF_TEXT", "is not VF_STRING"},
    {"f.a=VF_SIZED(n)", "is not VF_STRING"},
    {"f.a=VF_BYTE(n)", "is not VF_STRING"},
    {"f.a=VF_COUNT(n)", "is not VF_STRING"},
    {"f.a=VF_BYTES", "is not VF_STRING"},
    {"f.a=VF_BYTES n", "is not VF_STRING"},
    {"f.a=VF_BYTES()", "is not VF_STRING"},
    {"f.a=VF_BYTES((n)", "is not VF_STRING"},
    {"f.a=VF_BYTES(n))", "is not VF_STRING"},
    {"f.b=VF_STRING", "no mock or described struct has such a pointer: f.b"},
    {"f.n=VF_STRING", "no mock or described struct has such a pointer: f.n"},
};

VF_TEST_EACH(refuses, bad_marks) {
    const char *header = "void f(char *a, int n);";
    const shell_result result = run_on(header, vf_format("--mark '%s'", row->name));
    assert_refused(result, row->message);
    VF_ASSERT_CONTAINS(result.output, "--mark: ");
    scratch_file("marks", vf_format("# first\r\n\r\n%s\r\n", row->name));
    assert_refused(run_on(header, "--marks marks"), "marks:3: error: ");
}
