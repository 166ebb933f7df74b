/* 100 functions with distinct signatures, of one to five parameters, compiled at -O0. */
#include <stdio.h>
#include <stdlib.h>

#include "bench/support/bench.h"
#include "disk.h"

#define VFAKE_SOURCE BUILD_DIR "/bench_mock_vfake.c"
#define CMOCKA_SOURCE BUILD_DIR "/bench_mock_cmocka.c"
#define COMPILE TEST_CC " -std=c11 -O0 -Iinclude -c -o " BUILD_DIR "/bench_mock.o "

enum { METHODS = 100, TYPES = 5 };

static const char *const types[TYPES] = {"int", "long", "unsigned", "size_t", "short"};

static int parameter_count(int method) { return 1 + method / 20; }

static const char *result_type(int method) { return types[method % 4]; }

static const char *parameter_type(int method, int parameter) {
    return types[(method / 4 + parameter) % TYPES];
}

static void write_vfake(FILE *file) {
    fputs("#include <vfake/mock.h>\n#define METHODS ", file);
    for (int m = 0; m < METHODS; m++) {
        fprintf(file, "%s(%s, m%d", m ? ", \\\n" : "", result_type(m), m);
        for (int p = 0; p < parameter_count(m); p++)
            fprintf(file, ", (%s, p%d)", parameter_type(m, p), p);
        fputs(")", file);
    }
    fputs("\nVF_RESOURCE(big, METHODS);\nVF_MOCK(big, METHODS);\n"
          "big_mock *make(void) { return big_mock_new(); }\n",
          file);
}

static void write_cmocka(FILE *file) {
    fputs("#include <setjmp.h>\n#include <stdarg.h>\n#include <stddef.h>\n#include <stdint.h>\n"
          "#include <cmocka.h>\n",
          file);
    for (int m = 0; m < METHODS; m++) {
        fprintf(file, "%s m%d(", result_type(m), m);
        for (int p = 0; p < parameter_count(m); p++)
            fprintf(file, "%s%s p%d", p ? ", " : "", parameter_type(m, p), p);
        fputs(") {", file);
        for (int p = 0; p < parameter_count(m); p++) fprintf(file, " check_expected(p%d);", p);
        fprintf(file, " return mock_type(%s); }\n", result_type(m));
    }
}

static void write_source(const char *path, void (*write)(FILE *file)) {
    FILE *file = fopen(path, "w");
    if (file) write(file);
    if (file && fclose(file) == 0) return;
    perror(path);
    exit(1);
}

void bench_compiling(void) {
    write_source(VFAKE_SOURCE, write_vfake);
    write_source(CMOCKA_SOURCE, write_cmocka);
    const bench_pair times = {bench_command(7, "%s", COMPILE VFAKE_SOURCE),
                              bench_command(7, "%s", COMPILE CMOCKA_SOURCE)};
    bench_within("Mock: compiling a resource of 100 methods and its mock", "100 cmocka functions",
                 times, BENCH_NANOSECONDS, 2.4);
}
