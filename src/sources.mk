# The libraries' sources. CMake and the amalgamation read this file too, so each line is a plain
# assignment of words or patterns. A library is its list for `any` and its list for the platform.

SOURCE_DEFINES := -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -D_TIME_BITS=64

# This header goes ahead of each source of the test library.
TEST_PRELUDE := src/port/libc.h

CORE_SOURCES_any := src/core/*.c src/system/allocator.c src/system/helpers.c
CORE_SOURCES_posix := src/port/posix/core/*.c src/system/*.c
CORE_SOURCES_windows := src/port/windows/core/*.c src/system/clock.c src/system/random.c
CORE_SOURCES_bare := src/port/bare/core/*.c

TEST_SOURCES_any := src/base/*.c src/port/*.c src/scope/*.c src/value/*.c src/assert/*.c
TEST_SOURCES_any += src/mock/*.c src/mock/match/*.c src/data/*.c src/inject/*.c src/runner/*.c
TEST_SOURCES_any += src/runner/sweep/*.c src/twin/*.c src/tape/*.c fakes/*.c fakes/*/*.c
TEST_SOURCES_posix := src/port/posix/*.c
TEST_SOURCES_windows := src/port/windows/*.c
TEST_SOURCES_bare := src/port/bare/*.c
