/* Seeded, damaged input for the parser. This test matters most in the build with sanitizers. */
#include <string.h>

#include <vfake/check/text.h>

#include "unit/mockgen/tool.h"

VF_SUITE("mockgen.fuzz");

enum { DAMAGED_HEADERS = 150 };

static const char sound[] =
    "typedef unsigned long size_t ; enum e { A , B = ( 1 << 2 ) } ; typedef int F ( int n ) ; "
    "typedef struct s { const char * name ; enum e kind ; F * slot ; struct { int a [ 2 ] ; } ; } "
    "t ; union u { int b : 3 ; struct s c ; } ; extern int x ; _Static_assert ( 1 , \"a\" ) ; "
    "int put ( const void * data , size_t size , const t * with ) __asm__ ( \"put64\" ) ; "
    "void ( * hook ( int , void ( * ) ( int a [ ] ) ) ) ( void ) ; __typeof__ ( put ) again ; "
    "_Noreturn void die ( const char * , ... ) __attribute__ ( ( format ( printf , 1 , 2 ) ) ) ; "
    "static inline int one ( void ) { return 1 ; } ";

static const char *const strays[] = {"(",
                                     ")",
                                     "()",
                                     "{}",
                                     "[]",
                                     "[[]]",
                                     "*",
                                     ",",
                                     ";",
                                     ":",
                                     "=",
                                     "...",
                                     "\"",
                                     "'",
                                     "\\",
                                     "\xFF",
                                     "void",
                                     "const",
                                     "struct",
                                     "enum",
                                     "typedef",
                                     "t",
                                     "F",
                                     "_Atomic",
                                     "asm",
                                     "typeof",
                                     "_",
                                     "put",
                                     "(F)",
                                     "[0]",
                                     "\n#",
                                     "\n#define ",
                                     "\n# 9 \"",
                                     "\n# 1 \"a\\3\" 2\n",
                                     "__attribute__"};

/* Drops, doubles or adds a word here and there. Brackets are mostly left whole. */
static void add_damaged(vf_text *out) {
    for (const char *word = sound; *word; word = strchr(word, ' ') + 1) {
        const int length = (int)strcspn(word, " ");
        const size_t damage = below(strchr("()[]{}", *word) ? 3000 : 300);
        if (damage == 0) vf_text_printf(out, "%s ", ANY(strays));
        if (damage == 1) vf_text_printf(out, "%.*s ", length, word);
        if (damage != 2) vf_text_printf(out, "%.*s ", length, word);
    }
}

VF_TEST(damaged_input_gives_mocks_or_an_error_with_its_place, .timeout = 120) {
    scratch_file("hal.h", "");
    for (int i = 0; i < DAMAGED_HEADERS; i++) {
        vf_text text = {0};
        vf_text_add(&text, "# 1 \"hal.h\" 1\n");
        add_damaged(&text);
        scratch_file(vf_format("%d.i", i), text.items);
        vf_text_free(&text);
    }
    /* cat stands in for the preprocessor, which would mend or refuse much of the damage. */
    const shell_result result =
        in_scratch("for file in *.i; do CC=\"cat $file #\" \"$mock\" hal.h 2>log; case $? in\n"
                   "0) echo mocked;;\n"
                   "2) read -r line <log; case $line in *:[0-9]*': error: '*) echo refused;; *) "
                   "cat log;; esac;;\n"
                   "*) cat $file log;; esac; done | sort -u");
    VF_ASSERT_EQ(result.output, "mocked\nrefused\n", "%s", result.output);
}
