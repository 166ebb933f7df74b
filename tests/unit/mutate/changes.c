/* Which mutants a piece of source has. */
#include <string.h>

#include "unit/mutate/project.h"

VF_SUITE("mutate.changes");

static const char *changed_lines(const char *source) {
    project_file("a.c", source);
    const char *lines = in_project("\"$mutate\" --list a.c | sed -n 's/^  + //p'").output;
    return strstr(lines, ": no mutants") ? "" : lines;
}

typedef struct {
    const char *name, *source, *mutants;
} example;

static const example bodies[] = {
    {"if", "if (a) b = 1;", "if ((a) && 0) b = 1;\nif ((a) || 1) b = 1;\n"},
    {"while", "while (a) b++;", "while ((a) && 0) b++;\n"},
    {"do", "do b++; while (a);", "do b++; while ((a) && 0);\n"},
    {"for", "for (i = f(); a; g()) b++;", "for (i = f(); (a) && 0; g()) b++;\n"},
    {"constant conditions", "for (;;) do b++; while (0); while (true) b++;", ""},
    {"choice", "x = f(a)[1] ? b : c;",
     "x = (f(a)[1]) && 0 ? b : c;\nx = (f(a)[1]) || 1 ? b : c;\n"},
    {"choice after a block", "{} a ? b++ : c++;",
     "{} (a) && 0 ? b++ : c++;\n{} (a) || 1 ? b++ : c++;\n"},
    {"boundaries", "x = a < b, a <= b, a > b, a >= b;",
     "x = a <= b, a <= b, a > b, a >= b;\nx = a < b, a < b, a > b, a >= b;\n"
     "x = a < b, a <= b, a >= b, a >= b;\nx = a < b, a <= b, a > b, a > b;\n"},
    {"minimum", "x = a < b ? a : b;", "x = (a < b) && 0 ? a : b;\nx = (a < b) || 1 ? a : b;\n"},
    {"maximum", "x = (a < b) ? b : a;",
     "x = ((a < b)) && 0 ? b : a;\nx = ((a < b)) || 1 ? b : a;\n"},
    {"no minimum", "x = a < b ? a : c;",
     "x = (a < b) && 0 ? a : c;\nx = (a < b) || 1 ? a : c;\nx = a <= b ? a : c;\n"},
    {"excess", "x = a > b ? a - b : 0;",
     "x = (a > b) && 0 ? a - b : 0;\nx = (a > b) || 1 ? a - b : 0;\nx = a > b ? a + b : 0;\n"},
    {"no excess", "x = a > b ? a - b : 1;",
     "x = (a > b) && 0 ? a - b : 1;\nx = (a > b) || 1 ? a - b : 1;\nx = a >= b ? a - b : 1;\nx = a "
     "> b ? a + b : 1;\n"},
    {"clamp", "if (a < b) a = b;", "if ((a < b) && 0) a = b;\nif ((a < b) || 1) a = b;\n"},
    {"no clamp", "if (a < b) a = c;",
     "if ((a < b) && 0) a = c;\nif ((a < b) || 1) a = c;\nif (a <= b) a = c;\n"},
    {"clamp with an else", "if (a < b) a = b; else c++;",
     "if ((a < b) && 0) a = b; else c++;\nif ((a < b) || 1) a = b; else c++;\nif (a <= b) a = b; "
     "else c++;\n"},
    {"equality", "x = a == b; x = a != b;", "x = a != b; x = a != b;\nx = a == b; x = a == b;\n"},
    {"logic", "x = a && b; x = a || b;", "x = a || b; x = a || b;\nx = a && b; x = a && b;\n"},
    {"chain", "x = !a && f(b) && c;", "x = (!a || f(b)) && c;\nx = !a && (f(b) || c);\n"},
    {"binary", "x = a[0] + f(b) - 1;", "x = a[0] - f(b) - 1;\nx = a[0] + f(b) + 1;\n"},
    {"after sizeof", "x = sizeof(int) - 1;", "x = sizeof(int) + 1;\n"},
    {"after postfix", "x = a++ - b;", "x = a++ + b;\n"},
    {"no gluing", "x = a+-b;", "x = a- -b;\n"},
    {"unary", "x = -a * +b, y = (int)-a, y = (size_t)-1, p = &&end; return -1;", ""},
    {"longer operators", "a->b++; --c; a <<= b >> 1 << 2; a += 1; a -= 1; a >>= 1;", ""},
    {"zero", "x = a + 0;", ""},
    {"literals", "x = 1e-5 * 0x1p+3 * 1'000, s = \"a<b \\\" + c\", c = '\"', d = '+';", ""},
    {"comments", "/* a < b */ x = 1; // f(a + b);", ""},
    {"va_end", "va_end(arguments);", ""},
    {"assertions", "assert(a < b); _Static_assert(A + 1 > 2, \"\");", ""},
    {"call", "f(a);", "{ if (0) f(a); }\n"},
    {"method", "(void)a->b[1].c(d);", "{ if (0) (void)a->b[1].c(d); }\n"},
    {"through a pointer", "(*f)(a);", "{ if (0) (*f)(a); }\n"},
    {"after labels", "switch (a) { case 1: end: f(); }",
     "switch (a) { case 1: end: { if (0) f(); } }\n"},
    {"under a macro", "EACH(a) f();", "EACH(a) { if (0) f(); }\n"},
    {"not calls", "int f(void); T g(T); T *h(T); T (*p)(T); x = f(); (void)a; (void)(a);", ""},
    {"members", "struct s { LINKS(s); } v;", ""},
    {"last return", "x = 1; return f();", ""},
    {"last in each branch", "if (1) return 1; else if (0) { return 2; } else return 3;", ""},
    {"last case", "switch (a) { case 1: return 1; default: return 2; }",
     "switch (a) { case 1: { if (0) return 1; } default: return 2; }\n"},
    {"early return", "if (1) return; x = 1;", "if (1) { if (0) return; } x = 1;\n"},
    {"return in a loop", "for (;;) { return; }", "for (;;) { { if (0) return; } }\n"},
};

VF_TEST_EACH(in_a_function, bodies) {
    VF_ASSERT_EQ(changed_lines(vf_format("int f(void) {\n    %s\n}\n", row->source)), row->mutants);
}

static const example files[] = {
    {"prototypes", "int f(int);\nDECLARE(x);\nstruct s { LINKS(s); };\n", ""},
    {"directives",
     "#include <a.h>\n  # if A < B\n#define F(a) \\\n  if (a < 1) /*\n*/ g(a + 1);\n#endif\n", ""},
    {"if 0", "#if 0\nit's a+b\n#ifdef A\n#else\nc+d\n#endif\n#else\ne+f\n#endif\ng+h\n",
     "e-f\ng-h\n"},
    {"if 1", "#if 1\na+b\n#elif B\nc+d\n#else\ne+f\n#endif\n", "a-b\n"},
    {"continued comment", "// \\\na+b\nc+d\n", "c-d\n"},
    {"continued string", "s = \"\\\na+b\";\n", ""},
    {"continued operators", "a -\\\n> b =\\\n= c\n", "> b != c\n"},
    {"UTF-8", "größe + \"é+\"\n", "größe - \"é+\"\n"},
    {"exempt", "a+b // no-mutate: why\n/* no-mutate */ c+d\ne+\"no-mutate\"\n",
     "e-\"no-mutate\"\n"},
    {"extern C", "extern \"C\" {\nDECLARE(x);\nvoid f(void) {\ng();\n}\n}\n", "{ if (0) g(); }\n"},
    {"two heads",
     "#ifdef A\nvoid f(int a) {\n#else\nvoid f(void) {\n#endif\ng();\n}\nDECLARE(x);\n",
     "{ if (0) g(); }\n"},
};

VF_TEST_EACH(in_a_file, files) { VF_ASSERT_EQ(changed_lines(row->source), row->mutants); }

static const example savings[] = {
    {.name = "CRLF", .source = "sed 's/$/\\r/'"},
    {.name = "CR", .source = "tr '\\n' '\\r'"},
    {.name = "BOM", .source = "sed '1s/^/\\xEF\\xBB\\xBF/'"},
    {.name = "no last newline", .source = "head -c -1"},
};

VF_TEST_EACH(a_file_is_read_however_it_was_saved, savings) {
    project_file("clean",
                 "#define A 1 + \\\n 2 + 3\nvoid f(void) {\n  g(1,\n    2);\n} int a = 1 + 2;\n");
    prepare(vf_format("%s <clean >a.c", row->source));
    VF_ASSERT_EQ(mutate("--list a.c").output, "a.c:4: call dropped\n"
                                              "  - g(1,\n"
                                              "  -   2);\n"
                                              "  + { if (0) g(1,\n"
                                              "  +   2); }\n"
                                              "a.c:6: + became -\n"
                                              "  - } int a = 1 + 2;\n"
                                              "  + } int a = 1 - 2;\n"
                                              "2 mutants\n");
}

VF_TEST(ranges_choose_lines_and_overlap_without_repeats) {
    project_file("a:1.c", "a+1\na+2\na+3\na+4\na+5\n");
    VF_ASSERT_EQ(mutate("--list a:1.c:2-3 ./a:1.c:3 a:1.c:5-99 | grep -v '^ '").output,
                 "a:1.c:2: + became -\na:1.c:3: + became -\na:1.c:5: + became -\n3 mutants\n");
    VF_ASSERT_CONTAINS(mutate("--list a:1.c").output, "5 mutants");
}

VF_TEST(nesting_has_a_limit) {
    prepare("(echo 'f()'; yes { | head -n 6000; yes } | head -n 6000) >a.c");
    assert_refused("--list a.c", "statements nest more than");
}

VF_TEST(any_soup_of_tokens_is_survived) {
    static const char *const pieces[] = {
        "(",    ")",    "{",       "}",      "[",    "]",  ";",         "if(",       "else ",
        "for(", "do ",  "case ",   ":",      "?",    "a",  "f()",       "f(){",      "<",
        "&&",   "-",    "return ", "\n",     "\\\n", "\r", "\n#if A\n", "\n#else\n", "\n#endif\n",
        "'",    "/**/", "assert",  "(void)", "1",    ".",  "\\"};
    uint64_t state = vf_test_seed();
    prepare("true");
    for (int file = 0; file < 300; file++) {
        char text[1024] = "";
        for (size_t size = 0; size < (size_t)file * 3;) {
            state = state * UINT64_C(6364136223846793005) + 1;
            const char *piece = pieces[(state >> 33) % (sizeof pieces / sizeof *pieces)];
            size = (size_t)(stpcpy(text + size, piece) - text);
        }
        scratch_file(vf_format("my project/%d.c", file), text);
    }
    const shell_result result = mutate("--list *.c >../list");
    VF_ASSERT_EQ(result.status, 0, "%s", result.output);
}
