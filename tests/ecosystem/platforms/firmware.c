/* Firmware under QEMU. rules.mk builds the libraries for each processor. */
#include <vfake/test.h>

#include <stdlib.h>

#include "support/shell.h"

VF_SUITE("ecosystem.platforms.firmware");

#define HERE "tests/ecosystem/platforms/bare/"

typedef struct {
    const char *flags, *libraries, *machine;
} board;

#define SMALL "-mcpu=cortex-m0 -Os --specs=nano.specs -Wl,--gc-sections"

static const board m3 = {"-mcpu=cortex-m3 -Os", BUILD_DIR "/arm", "mps2-an385"};

/* This board's Cortex-M3 runs M0's code, and it has the memory that the examples need. */
static const board m0 = {SMALL, BUILD_DIR "/arm-small", "mps2-an385"};

/* This is a true Cortex-M0, with 16 KB of RAM. */
static const board microbit = {SMALL " -DEND_OF_RAM=0x20004000 -Wl,-Tdata=0x20000000",
                               BUILD_DIR "/arm-small", "microbit"};

static const char *link_for(const board *target, const char *sources) {
    const char *image = vf_format("%s/tests.elf", scratch_folder());
    const shell_result result = shell(
        "arm-none-eabi-gcc %s -std=c11 -Iinclude -Itests -DBUILD_DIR='\"%s\"' " USER_WARNINGS
        " -Werror %s "
        "%s/libvfake-test.a %s/libvfake.a -lm --specs=rdimon.specs -o %s",
        target->flags, scratch_folder(), sources, target->libraries, target->libraries, image);
    VF_ASSERT_EQ(result.status, 0, "%s", result.output);
    return image;
}

static const char *with_vectors(const char *sources) {
    return vf_format("%s " HERE "vectors.c -Wl,--section-start=.vectors=0,-u,vectors", sources);
}

static shell_result run_on(const board *target, const char *image, const char *arguments) {
    return shell("qemu-system-arm -M %s -display none -semihosting -kernel %s -append '%s'",
                 target->machine, image, arguments);
}

static const board *board_of_variant(void) { return vf_variant()[1] == '0' ? &m0 : &m3; }

static const struct {
    const char *name, *sources;
} examples[] = {
    {"renderer", "tests/examples/renderer/*.c tests/examples/renderer/library/*.c"},
    {"save_game", "tests/examples/save_game/*.c"},
    {"backups", "tests/examples/backups/*.c"},
};

VF_TEST_EACH((examples_pass, .variants = "m3,m0", .timeout = 300), examples) {
    const board *target = board_of_variant();
    const shell_result result =
        run_on(target, link_for(target, with_vectors(row->sources)), "example");
    VF_ASSERT_CONTAINS(result.output, " passed, 0 failed, 0 skipped\n");
    VF_ASSERT_EQ(result.status, 0);
}

/* Here a size and an enum are narrower, a char has no sign, and errno has other numbers. */
VF_TEST(a_tape_is_the_same_as_on_the_host, .variants = "m3,m0", .timeout = 300) {
    const board *target = board_of_variant();
    const char *path = scratch_file("board.tape", "old");
    const char *image = link_for(target, with_vectors(HERE "taping.c tests/unit/tape/board.c"));
    VF_ASSERT_CONTAINS(run_on(target, image, "taping").output, "3 passed, 0 failed");
    VF_ASSERT_EQ(read_text(path), read_text("tests/unit/tape/version_1.tape"));
}

VF_TEST(failures_are_reported, .variants = "m3,m0", .timeout = 300) {
    const board *target = board_of_variant();
    const char *image = link_for(target, with_vectors(HERE "firmware_test.c"));
    shell_result result = run_on(target, image, "f?rm*test.*s");
    VF_ASSERT_CONTAINS(result.output, "actual:   0.1\n    expected: 18446744073709551615");
    VF_ASSERT_CONTAINS(result.output, "--replay case=4321 ");
    VF_ASSERT_CONTAINS(result.output, "5 passed, 2 failed, 0 skipped\n");
    VF_ASSERT_EQ(result.status, 1);

    result = run_on(target, image, "--timeout 12.5 firmware_test.trap");
    VF_ASSERT_STARTS_WITH(result.output, "FAIL  firmware_test.trap\n");
    VF_ASSERT_CONTAINS(result.output, "the test crashed with a hard fault\n    the last check");
    VF_ASSERT_CONTAINS(result.output, " --timeout 12.5 ");
    VF_ASSERT_EQ(result.status, 2);
}

VF_TEST(numbers_print_as_libc_prints_them, .timeout = 300) {
    VF_ASSERT_CONTAINS(run_on(&m3, link_for(&m3, with_vectors(HERE "formats.c")), "formats").output,
                       "3 passed, 0 failed");
}

VF_TEST(a_format_that_is_not_served_fails, .timeout = 300) {
    const char *image = link_for(&m0, with_vectors(HERE "limits.c"));
    const char *output = run_on(&m0, image, "limits.format").output;
    VF_ASSERT_CONTAINS(output, "log_line cannot format \"%2$s\"");
    VF_ASSERT_CONTAINS(output, "0 passed, 9 failed");
}

VF_TEST(a_stuck_loop_fails, .timeout = 300) {
    const char *image = link_for(&m0, with_vectors(HERE "limits.c"));
    const shell_result result = run_on(&m0, image, "limits.stuck");
    VF_ASSERT_CONTAINS(result.output, "history has reached its limit of 262144 bytes");
    VF_ASSERT_EQ(result.status, 1);
}

VF_TEST(a_full_heap_is_explained, .timeout = 300) {
    const char *image = link_for(&microbit, with_vectors(HERE "limits.c"));
    const shell_result result = run_on(&microbit, image, "limits.stuck");
    VF_ASSERT_CONTAINS(result.output, "out of memory: the heap has no room for ");
    VF_ASSERT_CONTAINS(result.output, "vf_limit_history");
    VF_ASSERT_NE(result.status, 0);
    VF_ASSERT_CONTAINS(run_on(&microbit, image, "limits.stuck_with_a_low_limit").output,
                       "history has reached its limit of 500 bytes");
}

VF_TEST(a_command_line_that_was_dropped_is_refused, .variants = "300,5000", .timeout = 300) {
    const char *image = link_for(&m0, with_vectors(HERE "one_mock.c"));
    const shell_result result =
        run_on(&m0, image, vf_format("%0*d", (int)strtol(vf_variant(), NULL, 10), 0));
    VF_ASSERT_CONTAINS(result.output, "the command line is over 254 bytes");
    VF_ASSERT_EQ(result.status, 2);
}

VF_TEST(stand_ins_work_as_libc_does, .timeout = 300) {
    const char *image = link_for(&m3, with_vectors(HERE "stand_ins.c"));
    VF_ASSERT_CONTAINS(run_on(&m3, image, "stand_ins").output, "7 passed, 0 failed");
}

VF_TEST(the_report_keeps_its_place_among_what_tests_print, .variants = "m3,m0", .timeout = 300) {
    const board *target = board_of_variant();
    const char *image = link_for(target, with_vectors(HERE "stand_ins.c"));
    VF_ASSERT_EQ(run_on(target, image, "stand_ins.searching stand_ins.printing").output,
                 "ok    stand_ins.searching\nprinted, ok    stand_ins.printing\n"
                 "2 passed, 0 failed, 0 skipped\n");
}

/* `sum` adds columns of the `size` program: $1 is code, $2 is data and $3 is zeroed data. */
static long size_of(const char *image, const char *sum) {
    return strtol(shell("arm-none-eabi-size %s | awk 'NR == 2 { print %s }'", image, sum).output,
                  NULL, 10);
}

VF_TEST(one_test_with_one_mock_is_small, .timeout = 300) {
    const char *image = link_for(&microbit, with_vectors(HERE "one_mock.c"));
    VF_ASSERT_CONTAINS(run_on(&microbit, image, "one_mock").output,
                       "1 passed, 0 failed, 0 skipped\nthe heap fits\n");
    VF_ASSERT_LE(size_of(image, "$1 + $2"), 87 << 10);
    VF_ASSERT_LE(size_of(image, "$2 + $3"), 4 << 10);
    const char *names = shell("arm-none-eabi-nm --defined-only %s", image).output;
    static const char *const unused[] = {"vf_detail_link_sweeps",
                                         "vf_detail_link_properties",
                                         "vf_link_tap",
                                         "vf_link_junit",
                                         "vf_touch",
                                         "getenv",
                                         "strerror",
                                         "qsort",
                                         "strstr",
                                         "__aeabi_dadd",
                                         "__aeabi_dsub",
                                         "__aeabi_dmul",
                                         "__aeabi_ddiv",
                                         "release_closures",
                                         "vf_detail_writing",
                                         "vf_related_text"};
    for (size_t i = 0; i < sizeof unused / sizeof *unused; i++) VF_ASSERT_LACKS(names, unused[i]);
}

VF_TEST(a_format_that_was_not_linked_is_refused, .timeout = 300) {
    const char *image = link_for(&m0, with_vectors(HERE "one_mock.c"));
    shell_result result = run_on(&m0, image, "--tap");
    VF_ASSERT_CONTAINS(result.output,
                       "--tap is not in this firmware; link it with -u vf_link_tap\n");
    VF_ASSERT_EQ(result.status, 2);
    result = run_on(&m0, image, vf_format("--junit %s/report.xml", scratch_folder()));
    VF_ASSERT_CONTAINS(result.output, "link it with -u vf_link_junit\n");
    VF_ASSERT_EQ(result.status, 2);
}

VF_TEST(the_linker_adds_the_formats_that_it_is_asked_for, .timeout = 300) {
    const char *image =
        link_for(&m0, with_vectors(HERE "one_mock.c -u vf_link_tap -u vf_link_junit"));
    const char *path = scratch_file("report.xml", "");
    const shell_result result = run_on(&m0, image, vf_format("--tap --junit %s", path));
    VF_ASSERT_STARTS_WITH(result.output, "TAP version 13\nok 1 - one_mock.reads_a_pin\n1..1\n");
    VF_ASSERT_CONTAINS(read_text(path), "<testcase classname=\"one_mock\" name=\"reads_a_pin\"");
    VF_ASSERT_EQ(result.status, 0);
}

VF_TEST(one_resource_in_production_is_small, .timeout = 300) {
    const long empty = size_of(link_for(&m0, "-DEMPTY " HERE "one_resource.c"), "$1 + $2");
    VF_ASSERT_LE(size_of(link_for(&m0, HERE "one_resource.c"), "$1 + $2") - empty, 4 << 10);
}
