/* vfake-mock beside the preprocessor that it runs. Each round writes its files anew. */
#include "bench/support/bench.h"

#include <stdio.h>
#include <stdlib.h>

#include "support/shell.h"

enum { ROUNDS = 15 };

static double time_of_tool(const char *header) {
    const char *folder = scratch_folder();
    return bench_command(ROUNDS, "CC='%s' %s/vfake-mock --out %s/$$ %s", TEST_CC, BUILD_DIR, folder,
                         header);
}

static void compare(const char *what, const char *header) {
    const bench_pair times = {
        time_of_tool(header),
        bench_command(ROUNDS, "%s -E -include %s -x c /dev/null", TEST_CC, header)};
    bench_within(what, "cc -E", times, BENCH_NANOSECONDS, 1.5);
}

/* One declaration in twenty is a struct, and one an enum. */
static const char *made_up_header(const char *name, int declarations) {
    const char *path = scratch_file(name, "#include <stddef.h>\n#include <stdint.h>\n");
    FILE *file = fopen(path, "a");
    if (!file) exit(1);
    for (int i = 0; i < declarations; i++) {
        const int unit = i / 20;
        if (i % 20 == 0)
            fprintf(file, "typedef enum { UNIT%d_OK, UNIT%d_BUSY } unit%d_status;\n", unit, unit,
                    unit);
        else if (i % 20 == 1)
            fprintf(file, "typedef struct { uint32_t rate; uint8_t mode; } unit%d;\n", unit);
        else
            fprintf(file,
                    "/* Sends the bytes, and waits until they have gone. */\n"
                    "unit%d_status unit_send%d(unit%d *port, const uint8_t *data, size_t size);\n",
                    unit, i, unit);
    }
    if (fclose(file) != 0) exit(1);
    return path;
}

int main(void) {
    compare("vfake-mock: sqlite3.h", "sqlite3.h");
    compare("vfake-mock: zlib.h", "zlib.h");
    const char *large = made_up_header("large.h", 10000), *small = made_up_header("small.h", 1000);
    compare("vfake-mock: 10,000 declarations", large);
    const bench_pair growth = {time_of_tool(large), time_of_tool(small)};
    bench_within("vfake-mock: 10,000 declarations", "1,000", growth, BENCH_NANOSECONDS, 10);
    return 0;
}
