/* 100 functions with distinct signatures, of one to five parameters, compiled at -O0. */
#include <stdio.h>
#include <stdlib.h>

#include "bench/support/bench.h"
#include "disk.h"

#define VFAKE_SOURCE BUILD_DIR "/bench_mock_vfake.c"
#define CMOCKA_SOURCE BUILD_DIR "/bench_mock_cmocka.c"
#define CPP_SOURCE BUILD_DIR "/bench_mock_vfake.cc"
#define GMOCK_SOURCE BUILD_DIR "/bench_mock_gmock.cc"
#define COMPILE_CPP TEST_CXX " -std=c++17 -O0 -Iinclude -c -o " BUILD_DIR "/bench_mock.o "
#define COMPILE TEST_CC " -std=c11 -O0 -Iinclude -c -o " BUILD_DIR "/bench_mock.o "

enum { METHODS = 100, TYPES = 5 };

static const char *const types[TYPES] = {"int", "long", "unsigned", "size_t", "short"};

static int parameter_count(int method) { return 1 + method / 20; }

static const char *result_type(int method) { return types[method % 4]; }

static const char *parameter_type(int method, int parameter) {
    return types[(method / 4 + parameter) % TYPES];
}

static void write_parameters(FILE *file, int method, const char *before, const char *between,
                             const char *after) {
    for (int p = 0; p < parameter_count(method); p++)
        fprintf(file, "%s%s%s%sp%d%s", p ? ", " : "", before, parameter_type(method, p), between, p,
                after);
}

static void write_vfake(FILE *file) {
    fputs("#include <vfake/mock.h>\n#define METHODS ", file);
    for (int m = 0; m < METHODS; m++) {
        fprintf(file, "%s(%s, m%d, ", m ? ", \\\n" : "", result_type(m), m);
        write_parameters(file, m, "(", ", ", ")");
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
        write_parameters(file, m, "", " ", "");
        fputs(") {", file);
        for (int p = 0; p < parameter_count(m); p++) fprintf(file, " check_expected(p%d);", p);
        fprintf(file, " return mock_type(%s); }\n", result_type(m));
    }
}

static void write_cpp(FILE *file) {
    fputs("#include <vfake/mock.h>\n", file);
    for (int m = 0; m < METHODS; m++) {
        fprintf(file, "VF_MOCK_FUNCTION(%s, m%d, ", result_type(m), m);
        write_parameters(file, m, "(", ", ", ")");
        fputs(");\n", file);
    }
}

/* gMock mocks only methods, so each C function forwards to one. */
static void write_gmock(FILE *file) {
    fputs("#include <gmock/gmock.h>\nstruct big {\n", file);
    for (int m = 0; m < METHODS; m++) {
        fprintf(file, "MOCK_METHOD(%s, m%d, (", result_type(m), m);
        write_parameters(file, m, "", " ", "");
        fputs("));\n", file);
    }
    fputs("} *current;\nvoid make() { current = new big; }\n", file);
    for (int m = 0; m < METHODS; m++) {
        fprintf(file, "extern \"C\" %s m%d(", result_type(m), m);
        write_parameters(file, m, "", " ", "");
        fprintf(file, ") { return current->m%d(", m);
        for (int p = 0; p < parameter_count(m); p++) fprintf(file, "%sp%d", p ? ", " : "", p);
        fputs("); }\n", file);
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

    write_source(CPP_SOURCE, write_cpp);
    write_source(GMOCK_SOURCE, write_gmock);
    const bench_pair cpp_times = {bench_command(3, "%s", COMPILE_CPP CPP_SOURCE),
                                  bench_command(2, "%s", COMPILE_CPP GMOCK_SOURCE)};
    bench_faster("Mock: compiling 100 mocked functions as C++", "gMock", cpp_times, 20);
}
