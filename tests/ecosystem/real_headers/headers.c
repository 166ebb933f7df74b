/* Generates the mocks of real libraries' headers, compiles them as C and as C++, and uses them. */
#include "unit/mockgen/tool.h"

VF_SUITE("ecosystem.real_headers");

static const struct {
    const char *name, *arguments, *flags, *test;
} headers[] = {
    {"sqlite3", "sqlite3.h", "",
     "VF_STUB(sqlite3_open_mock, .when.filename = VF_EQ(\"a.db\"), .returns = SQLITE_BUSY);\n"
     "VF_ASSERT_EQ(sqlite3_open(\"a.db\", NULL), SQLITE_BUSY);\n"
     "sqlite3_log(3, \"%q\", \"x\");\n"
     "VF_ASSERT_CALLED(sqlite3_log_mock, 1, .zFormat = VF_EQ(\"%q\"));"},
    {"zlib", "--printf gzprintf zlib.h", "",
     "VF_STUB(gzwrite_mock, .when.buf = VF_BYTES_EQ(\"ab\", 2), .returns = 2);\n"
     "VF_ASSERT_EQ(gzwrite(NULL, \"abc\", 2), 2);\n"
     "VF_STUB(gzprintf_mock, .when.text = VF_EQ(\"n=4\"), .returns = 3);\n"
     "VF_ASSERT_EQ(gzprintf(NULL, \"n=%d\", 4), 3);"},
    {"lua", "lua.h", "-isystem /usr/include/lua5.4",
     "lua_pop(NULL, 2);\n"
     "VF_ASSERT_CALLED(lua_settop_mock, 1, .idx = VF_EQ(-3));"},
    {"png", "png.h", "",
     "VF_ASSERT_LEAVES(png_error(NULL, \"bad\"));\n"
     "VF_ASSERT_CALLED(png_error_mock, 1, .error_message = VF_EQ(\"bad\"));"},
    {"curl", "--from '*/curl/*' curl/curl.h", "",
     "VF_STUB(curl_easy_setopt_mock, .when.option = VF_EQ(CURLOPT_PORT), .returns = CURLE_AGAIN);\n"
     "VF_ASSERT_EQ((curl_easy_setopt)(NULL, CURLOPT_PORT, 1L), CURLE_AGAIN);"},
    {"pthread", "--wrap '*' --skip '*stackaddr' pthread.h", "-D_GNU_SOURCE",
     "pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;\n"
     "VF_STUB(pthread_mutex_trylock_mock, .times = 1, .returns = 99);\n"
     "VF_ASSERT_EQ(pthread_mutex_trylock(&mutex), 99);\n"
     "VF_ASSERT_EQ(pthread_mutex_trylock(&mutex), 0);\n"
     "VF_ASSERT_NE(pthread_mutex_trylock(&mutex), 0);"},
    {"fcntl", "--wrap '*' fcntl.h", "-D_GNU_SOURCE -D_FILE_OFFSET_BITS=64",
     "VF_STUB(open_mock, .when.file = VF_EQ(\"/dev/ttyS9\"), .returns = 40);\n"
     "VF_ASSERT_EQ(open(\"/dev/ttyS9\", O_RDONLY), 40);"},
    {"expat", "expat.h", "",
     "VF_STUB(XML_Parse_mock, .when.len = VF_EQ(3), .returns = XML_STATUS_SUSPENDED);\n"
     "const char unterminated[] = {'<', 'a', '>'};\n"
     "VF_ASSERT_EQ(XML_Parse(NULL, unterminated, 3, 1), XML_STATUS_SUSPENDED);"},
    {"bzlib", "bzlib.h", "",
     "bz_stream stream = bz_stream_mocks;\n"
     "stream.bzfree(NULL, &stream);\n"
     "VF_ASSERT_CALLED(bz_stream_bzfree_mock, 1, .arg2 = VF_EQ(&stream));"},
    {"lzma", "--from '*/lzma/*' lzma.h", "",
     "VF_STUB(lzma_easy_encoder_mock, .when.preset = VF_EQ(6), .returns = LZMA_MEM_ERROR);\n"
     "VF_ASSERT_EQ(lzma_easy_encoder(NULL, 6, LZMA_CHECK_CRC32), LZMA_MEM_ERROR);"},
    {"yaml", "yaml.h", "",
     "int major = 0;\n"
     "VF_STUB(yaml_get_version_mock, VF_SETS(major, 7));\n"
     "yaml_get_version(&major, NULL, NULL);\n"
     "VF_ASSERT_EQ(major, 7);"},
    {"jpeglib", "--include stdio.h jpeglib.h", "",
     "jpeg_error_mgr_mocks.emit_message(NULL, -1);\n"
     "VF_ASSERT_CALLED(jpeg_error_mgr_emit_message_mock, 1, .msg_level = VF_EQ(-1));"},
    {"sha", "openssl/sha.h", "",
     "VF_STUB(SHA256_mock, .returns = NULL);\n"
     "SHA256((const unsigned char *)\"abc\", 2, NULL);\n"
     "VF_ASSERT_CALLED(SHA256_mock, 1, .d = VF_BYTES_EQ(\"ab\", 2));"},
    {"curses", "curses.h", "",
     "VF_STUB(mvprintw_mock, .when.text = VF_EQ(\"7%\"), .returns = ERR);\n"
     "VF_ASSERT_EQ(mvprintw(1, 2, \"%d%%\", 7), ERR);"},
};

static void assert_silent(shell_result result) {
    VF_ASSERT_EQ(result.output, "", "%s", result.output);
    VF_ASSERT_EQ(result.status, 0);
}

static void generate(const char *compiler, const char *arguments, const char *flags) {
    const shell_result result =
        in_scratch("CC='%s' \"$mock\" %s -- %s", compiler, arguments, flags);
    VF_ASSERT_EQ(result.status, 0, "%s", result.output);
}

static const char *test_file(const char *stem, const char *body) {
    return scratch_file("test.c", vf_format("#include \"mock_%s.h\"\n#include <vfake/test.h>\n"
                                            "VF_TEST(uses_the_mocks) {\n%s\n}\n",
                                            stem, body));
}

VF_TEST_EACH((mocks_work, .timeout = 300), headers) {
    const char *folder = scratch_folder(), *flags = vf_format("-std=c11 %s", row->flags);
    generate(TEST_CC, row->arguments, flags);
    assert_silent(shell(USER_CC " -O0 %s %s %s/mock_%s.c " USER_LIBS
                                " $(find %s -name '*.wraps' -printf -Wl,@%%p) -o %s/test",
                        flags, test_file(row->name, row->test), folder, row->name, folder, folder));
    const shell_result result = in_scratch("./test");
    VF_ASSERT_CONTAINS(result.output, "1 passed, 0 failed", "%s", result.output);
    assert_silent(shell("clang -std=c11 %s " USER_WARNINGS " -Iinclude -fsyntax-only %s/mock_%s.c",
                        row->flags, folder, row->name));
    const char *from_cpp =
        scratch_file("test.cc", vf_format("#include \"mock_%s.h\"\n", row->name));
    assert_silent(shell("for cxx in g++ clang++; do $cxx -std=c++17 %s -Wall -Wextra -pedantic "
                        "-Iinclude -fsyntax-only %s; done",
                        row->flags, from_cpp));
}

#define ARM_CC "arm-none-eabi-gcc -mcpu=cortex-m3"

VF_TEST(newlib_is_mocked_through_the_cross_compiler, .timeout = 300) {
    const char *folder = scratch_folder();
    generate(ARM_CC, "--only 'mk*' --only 'strftime*' --wrap '*' time.h", "-std=c11");
    const char *test = test_file("time", "struct tm when = {.tm_year = 70, .tm_mday = 2};\n"
                                         "VF_ASSERT_EQ(mktime(&when), 86400);\n"
                                         "VF_STUB(mktime_mock, .returns = -1);\n"
                                         "VF_ASSERT_EQ(mktime(&when), -1);");
    assert_silent(shell(ARM_CC
                        " -std=c11 " USER_WARNINGS " -Iinclude %s %s/mock_time.c "
                        "tests/ecosystem/platforms/bare/vectors.c -L" BUILD_DIR "/arm "
                        "-lvfake-test -lvfake -lm -Wl,@%s/mock_time.wraps --specs=rdimon.specs "
                        "-Wl,--section-start=.vectors=0 -o %s/test.elf",
                        test, folder, folder, folder));
    VF_ASSERT_CONTAINS(
        in_scratch("qemu-system-arm -M mps2-an385 -display none -semihosting -kernel test.elf")
            .output,
        "1 passed, 0 failed");
}
