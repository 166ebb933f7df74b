/* The mocks of an awkward header compile without a warning, and work. */
#include "unit/mockgen/tool.h"

VF_SUITE("mockgen.using");

static const char header[] =
    "#pragma once\n"
    "#include <stdarg.h>\n#include <stdbool.h>\n#include <stddef.h>\n"
    "typedef enum { OFF, ON, DEFAULT = ON } power;\n"
    "typedef struct { int x, y; } point;\n"
    "struct shape { power lit; point corners[2]; const char *name; char *scratch; bool is_open; "
    "};\n"
    "struct packet { char kind; int size; } __attribute__((packed));\n"
    "struct line { char a; _Alignas(16) char b; };\n"
    "typedef union { int whole; float real; } number;\n"
    "typedef struct { unsigned ready : 1; } flags;\n"
    "typedef struct { int address; int (*read)(int reg); void (*wait)(void); } bus;\n"
    "int draw(const struct shape *shape, number scale, flags with);\n"
    "void send(const unsigned char mac[6], int pipe[2], va_list rest);\n"
    "void plot(const point *points, size_t n_points, int grid[static 2]);\n"
    "void (*on_tick(void (*handler)(int)))(int);\n"
    "int seek(int to) __asm__(\"seek64\");\n"
    "int tell(void) __asm__(\"tell64\");\n"
    "int old(void) __attribute__((deprecated));\n"
    "int peek(int at);\n#define peek(at) (at)\n"
    "int control(int request, ...);\n"
    "void say(int level, const char *format, ...) __attribute__((format(printf, 2, 3)));\n"
    "_Noreturn void halt(int code);\n"
    "void die(const char *format, ...) __attribute__((noreturn, format(printf, 1, 2)));\n";

static const char tests[] =
    "#include \"out/mock_hal.h\"\n#include <vfake/test.h>\n"
    "VF_TEST(mocks) {\n"
    "    struct shape square = {ON, {{0, 0}, {2, 2}}, \"square\", (char *)1, false};\n"
    "    VF_STUB(draw_mock, .returns = 4);\n"
    "    VF_ASSERT_EQ(draw(&square, (number){1}, (flags){0}), 4);\n"
    "    VF_ASSERT_CALLED(draw_mock, 1, .shape = VF_FIELD(struct shape, name, "
    "VF_EQ(\"square\")));\n"
    "    plot(square.corners, 2, (int[2]){0});\n"
    "    square.corners[1].y = 9;\n"
    "    VF_ASSERT_EQ(VF_CALL(plot_mock, 0).points[1].y, 2);\n"
    "    VF_STUB(seek_mock, .returns = 5);\n"
    "    VF_ASSERT_EQ(seek(0), 5);\n"
    "    VF_STUB(peek_mock, .returns = 6);\n"
    "    VF_ASSERT_EQ((peek)(1) + peek(1), 7);\n"
    "    VF_STUB(control_mock, .when.request = VF_EQ(3), .returns = 8);\n"
    "    VF_ASSERT_EQ(control(3, \"more\"), 8);\n"
    "    VF_STUB(bus_read_mock, .when.reg = VF_EQ(2), .returns = 9);\n"
    "    VF_ASSERT_EQ(bus_mocks.read(2), 9);\n"
    "    say(1, \"%d%%\", 50);\n"
    "    VF_ASSERT_CALLED(say_mock, 1, .text = VF_EQ(\"50%\"));\n"
    "    VF_ASSERT_LEAVES(halt(1));\n"
    "    VF_ASSERT_LEAVES(die(\"at %d\", 3));\n"
    "    VF_ASSERT_CALLED(die_mock, 1, .text = VF_EQ(\"at 3\"));\n"
    "}\n"
    "VF_TEST(a_wrap_with_a_label) {\n"
    "    VF_ASSERT_EQ(tell(), 64);\n"
    "    VF_STUB(tell_mock, .returns = 1);\n"
    "    VF_ASSERT_EQ(tell(), 1);\n"
    "}\n";

VF_TEST(every_kind_of_mock_works, .timeout = 120) {
    mocks_of(header, "--wrap tell");
    const char *folder = scratch_folder();
    const shell_result result = shell(
        USER_CC " -fno-lto %s %s %s/out/mock_hal.c -Wl,@%s/out/mock_hal.wraps " USER_LIBS
                " -o %s/test && %s/test",
        scratch_file("test.c", tests), scratch_file("real.c", "int tell64(void) { return 64; }\n"),
        folder, folder, folder, folder);
    VF_ASSERT_CONTAINS(result.output, "2 passed, 0 failed", "%s", result.output);
}
