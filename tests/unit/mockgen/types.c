/* Descriptions of types, and tables of mocks. */
#include "unit/mockgen/tool.h"

VF_SUITE("mockgen.types");

#define HUNDRED_ENUMERATORS                                                       \
    "#define TEN(p) p##0, p##1, p##2, p##3, p##4, p##5, p##6, p##7, p##8, p##9\n" \
    "enum e { TEN(A), TEN(B), TEN(C), TEN(D), TEN(E), TEN(F), TEN(G), TEN(H), TEN(I), TEN(J)"

static const struct {
    const char *name, *header, *expected;
} types[] = {
    {"enum", "enum e { A, B = (1, 2) + 3, C, };", "VF_ENUM(enum e, A, B, C);"},
    {"typedef first", "typedef struct s t; struct s { int a, *b, c[2][3]; };",
     "VF_STRUCT(t, a, b, c);"},
    {"typedef of a pointer", "typedef struct s { int a; } *t;", "VF_STRUCT(struct s, a);"},
    {"described members",
     "typedef enum { A } e; struct p { int x; }; struct s { e a; struct p b[2], *c; };",
     "VF_STRUCT(struct s, (e, a), (struct p, b), c);"},
    {"anonymous member", "struct s { int a; struct { int b; }; };", "VF_STRUCT(struct s, a, b);"},
    {"text", "struct s { int id; const char *name; char title[4], userName[4]; };",
     "VF_STRUCT(struct s, id, name, title, userName);"},
    {"chars that may be bytes", "struct s { char mac[6], context[2][4]; };",
     "VF_STRUCT(struct s, (uint8_t, mac), (uint8_t, context));"},
    {"text with a length", "struct s { const char *text; int length; char *scratch; };",
     "VF_STRUCT(struct s, (void *, text), length, (void *, scratch));"},
    {"nested", "struct s { struct t { int a; } b; };",
     "#ifndef __cplusplus\nVF_STRUCT(struct s, (struct t, b));\n#endif"},
    {"union", "union u { int a; };", "union u is not described: it is a union"},
    {"anonymous union", "struct s { union { int a; }; };", "not described: it holds a union"},
    {"bit-field", "struct s { int a : 1, : 0; };", "struct s is not described: it has bit-fields"},
    {"flexible array", "struct s { int n, a[]; };", "its member a is an array of no fixed size"},
    {"registers", "typedef volatile int r; struct s { r a; };", "its member a is volatile"},
    {"complex", "struct s { _Complex float a; };", "its member a has a type that vfake can't"},
    {"raw chars", "struct s { char data[8]; };", "its member data is an array that may not"},
    {"undescribed member", "struct t { int a : 1; }; struct s { struct t b; };",
     "its member b is a struct that is not described"},
    {"too long", HUNDRED_ENUMERATORS ", K };",
     "enum e is not described: it has more than 100 items"},
    {"long enough", HUNDRED_ENUMERATORS " };", "J8, J9);"},
    {"slot in an anonymous struct", "struct s { struct { int (*f)(void); }; };", "(int, s_f);"},
    {"slot named as a macro", "struct s { int (*f)(void); };\n#define f g", "#undef f\n"},
    {"slot in a union", "struct s { union { void (*f)(void); }; };",
     "s.f is not mocked: it is in a union"},
    {"array of slots", "struct s { void (*f[2])(void); };", "s.f is not mocked: it is an array"},
    {"slot named as a function", "struct s { int (*f)(void); }; int s_f(void);",
     "VF_MOCK_FUNCTION_DECLARE(int, s_f_slot);"},
    {"slot that never returns",
     "typedef void (*stop)(void) __attribute__((noreturn)); struct s { stop f; };",
     "VF_MOCK_NORETURN_DECLARE(s_f);"},
};

VF_TEST_EACH(writes, types) {
    const char *mocks = mocks_of(row->header, "");
    VF_ASSERT_CONTAINS(mocks, row->expected, "%s", mocks);
}

VF_TEST(a_mark_says_whether_a_member_is_a_string) {
    VF_ASSERT_CONTAINS(
        mocks_of("struct s { char *a; const char *b; };", "--mark s.a=VF_STRING --mark s.b=none"),
        "VF_STRUCT(struct s, a, (void *, b));");
}

static const char bus[] = "typedef int reader(int reg);\n"
                          "typedef struct { int address; reader *read; void (*wait)(void); } bus;\n"
                          "int bus_probe(bus *on);";

VF_TEST(a_table_holds_a_mock_for_each_slot) {
    VF_ASSERT_CONTAINS(mocks_of(bus, ""), "VF_MOCK_FUNCTION_DECLARE(int, bus_read, (int, reg));\n"
                                          "VF_MOCK_FUNCTION_DECLARE(void, bus_wait);\n"
                                          "extern const bus bus_mocks;\n");
    VF_ASSERT_CONTAINS(in_scratch("cat out/mock_hal.c").output,
                       "const bus bus_mocks = {\n    .read = bus_read,\n    .wait = bus_wait,\n};");
}

VF_TEST(globs_choose_tables_and_slots) {
    VF_ASSERT_CONTAINS(mocks_of(bus, "--only bus"), "bus_wait");
    VF_ASSERT_LACKS(mocks_of(bus, "--only bus_read"), "bus_wait");
    VF_ASSERT_LACKS(mocks_of(bus, "--skip bus_wait"), "bus_wait");
    VF_ASSERT_LACKS(mocks_of(bus, "--only bus_probe"), "bus_mocks");
    VF_ASSERT_LACKS(mocks_of(bus, "--skip bus"), "bus_mocks");
    VF_ASSERT_LACKS(mocks_of(bus, "--skip bus"), "VF_STRUCT");
}

VF_TEST(only_a_struct_with_slots_of_its_own_has_a_table) {
    VF_ASSERT_LACKS(
        mocks_of("struct a { int (*f)(void); }; struct b { struct a in; int : 1; };", ""),
        "b_mocks");
}
