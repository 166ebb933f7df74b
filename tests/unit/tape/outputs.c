/* Outputs that are written in part, or written again with what they held. Each is recorded over
 * different rubbish, and must give one tape, which its own provider then passes. */
#include <vfake/tape.h>
#include <vfake/test.h>

#include <errno.h>
#include <fenv.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

#include "alone.h"
#include "support/shell.h"

VF_SUITE("unit.tape.outputs");

typedef enum { calm, panic } mood;
VF_ENUM(mood, calm, panic);

typedef struct {
    int left, right;
} frame;
VF_STRUCT(frame, left, right);

// clang-format off
#define SOURCE_METHODS                                                                             \
    (int, read_blocks, (void *, blocks, VF_BYTES(16 * count)), (size_t, count)),                   \
    (int, read_binary, (char *, bytes, VF_BYTES(size)), (size_t, size)),                           \
    (int, label,(char *, out, VF_BYTES(size)), (size_t, size)),                                    \
    (int, wide_name, (uint16_t *, out, VF_COUNTED(size)), (size_t, size)),                         \
    (int, take, (uint8_t *, out, VF_BYTES(size)), (size_t, size), (size_t *, out_got, VF_POINTEE)), \
    (int, fill, (uint8_t *, out, VF_BYTES(*out_size)), (size_t *, out_size, VF_POINTEE)),          \
    (int, frames, (frame *, out, VF_COUNTED(count)), (size_t, count)),                             \
    (int, lookup, (int, key), (uint8_t *, out, VF_BYTES(8))),                                      \
    (int, send, (uint8_t *, out, VF_BYTES(size)), (size_t, size)),                                 \
    (const uint8_t *, skip, (const char **, cursor, VF_POINTEE), (const uint8_t *, bytes, VF_BYTES(2))), \
    (mood, mood_of), (double, third), (int, await), (void, wake),                                   \
    (void, poll_for, (uint8_t *, out, VF_BYTES(8)), (size_t *, out_got, VF_POINTEE))
// clang-format on
VF_RESOURCE(source, SOURCE_METHODS);
VF_TWIN(source, SOURCE_METHODS);
VF_TAPE(source, SOURCE_METHODS);
VF_TWIN_BLOCKS(source, await);

static int read_blocks(source self, void *blocks, size_t count) {
    return (void)self, memset(blocks, 7, 16 * count), (int)count;
}

static int read_binary(source self, char *bytes, size_t size) {
    return (void)self, memcpy(bytes, "ab\0cdefg", size), 0;
}

static int label(source self, char *out, size_t size) {
    return (void)self, (void)size, memcpy(out, "tap", 4), 3;
}

static int wide_name(source self, uint16_t *out, size_t size) {
    return (void)self, (void)size, out[0] = 0x20AC, out[1] = 0, 0;
}

static int take(source self, uint8_t *out, size_t size, size_t *out_got) {
    return (void)self, memset(out, 1, *out_got = size / 2), 0;
}

static int fill(source self, uint8_t *out, size_t *out_size) {
    return (void)self, memset(out, 2, *out_size = 3), 0;
}

static int frames(source self, frame *out, size_t count) {
    return (void)self, (void)count, out[0] = (frame){1, 2}, 1;
}

static int lookup(source self, int key, uint8_t *out) {
    return (void)self, key ? (memset(out, 3, 8), 0) : ENOENT;
}

static int send_bytes(source self, uint8_t *out, size_t size) { return (void)self, out[size - 1]; }

static const uint8_t *skip(source self, const char **cursor, const uint8_t *bytes) {
    return (void)self, ++*cursor, bytes + 2;
}

static mood mood_of(source self) { return (void)self, errno = 0, panic; }

static double third(source self) { return (void)self, 0.3; }

static atomic_bool is_awake;

static int await(source self) {
    VF_ASSERT_EVENTUALLY(is_awake);
    is_awake = false;
    return (void)self, 1;
}

static void wake(source self) { (void)self, is_awake = true; }

static void poll_for(source self, uint8_t *out, size_t *out_got) {
    (void)self, (void)out;
    *out_got = 0;
}

static const source_impl plain = {.read_blocks = read_blocks,
                                  read_binary,
                                  label,
                                  wide_name,
                                  take,
                                  fill,
                                  frames,
                                  lookup,
                                  send_bytes,
                                  skip,
                                  mood_of,
                                  third,
                                  await,
                                  wake,
                                  poll_for};

static int rubbish;

static void *dirty(size_t size) { return memset(vf_alloc(size), rubbish, size); }

static void reads_blocks_twice(source it) {
    char *blocks = dirty(32);
    for (int i = 0; i < 2; i++) VF_ASSERT_EQ(source_read_blocks(it, blocks, 2), 2);
    VF_ASSERT_EQ(blocks[31], 7);
}

static void reads_binary_twice(source it) {
    char *bytes = dirty(8);
    for (int i = 0; i < 2; i++) source_read_binary(it, bytes, 8);
    VF_ASSERT_BYTES(bytes, 8, "ab\0cdefg", 8);
}

static void gets_a_text(source it) {
    char *text = dirty(16);
    text[3] = rubbish == 0xC1 ? 0 : 'x';
    source_label(it, text, 16);
    VF_ASSERT_EQ(text, "tap");
}

static void gets_a_wide_text(source it) {
    uint16_t *text = dirty(16);
    source_wide_name(it, text, 8);
    VF_ASSERT(text[0] == 0x20AC && !text[1]);
}

static void gets_a_count_by_pointer(source it) {
    uint8_t *bytes = dirty(16);
    size_t *got = dirty(sizeof *got);
    source_take(it, bytes, 16, got);
    source_take(it, bytes, 6, got);
    VF_ASSERT(*got == 3 && bytes[7] == 1 && bytes[8] == rubbish);
}

static void gets_nothing_from_a_void_method(source it) {
    size_t *got = dirty(sizeof *got);
    source_poll_for(it, dirty(8), got);
    VF_ASSERT_EQ(*got, 0);
}

static void passes_a_size_by_pointer(source it) {
    size_t size = 12;
    source_fill(it, dirty(12), &size);
    VF_ASSERT_EQ(size, 3);
}

static void gets_some_structs(source it) {
    frame *all = dirty(4 * sizeof *all);
    VF_ASSERT_EQ(source_frames(it, all, 4), 1);
    VF_ASSERT_EQ(all[0].right, 2);
}

static void meets_a_positive_error(source it) {
    uint8_t *value = dirty(8);
    for (int i = 0; i < 4; i++) VF_ASSERT_EQ(source_lookup(it, i % 2, value), i % 2 ? 0 : ENOENT);
    VF_ASSERT_EQ(value[7], 3);
}

static void sends(source it) { VF_ASSERT_EQ(source_send(it, (uint8_t[]){4, 5}, 2), 5); }

static void moves_a_cursor(source it) {
    static const uint8_t bytes[3];
    const char *text = "ab", *cursor = text;
    VF_ASSERT_EQ(source_skip(it, &cursor, bytes), bytes + 2);
    VF_ASSERT_EQ(cursor - text, 1);
}

static void has_errno_cleared(source it) {
    errno = EIO;
    VF_ASSERT_EQ(source_mood_of(it), panic);
    VF_ASSERT_EQ(errno, 0);
}

static void rounds_otherwise(source it) {
    const double expected = 0.3;
    fesetround(rubbish == 0xC1 ? FE_UPWARD : FE_DOWNWARD);
    const double answer = source_third(it);
    fesetround(FE_TONEAREST);
    VF_ASSERT_EQ(answer, expected);
}

#define USE(name) \
    { #name, name }
static const struct {
    const char *name;
    void (*use)(source it);
} uses[] = {USE(reads_blocks_twice),
            USE(reads_binary_twice),
            USE(gets_a_text),
            USE(gets_a_wide_text),
            USE(gets_a_count_by_pointer),
            USE(passes_a_size_by_pointer),
            USE(gets_some_structs),
            USE(gets_nothing_from_a_void_method),
            USE(meets_a_positive_error),
            USE(sends),
            USE(moves_a_cursor),
            USE(has_errno_cleared),
            USE(rounds_otherwise)};

static const char *path;
static void (*use)(source it);

static void record(void) { use(source_tape_record(source_create_custom(1, &plain), path)); }

static void replay(void) { use(source_tape_replay(path)); }

static void check(void) { source_tape_check(source_create_custom(0, &plain), path); }

VF_TEST_EACH(the_tape_is_the_same_over_any_rubbish_if_the_caller, uses) {
    path = scratch_file("source.tape", ""), use = row->use;
    rubbish = 0xC1, assert_passes_alone(record);
    const char *first = read_text(path);
    rubbish = 0xC2, assert_passes_alone(replay), assert_passes_alone(check);
    assert_passes_alone(record);
    VF_ASSERT_EQ(read_text(path), first);
}

static void *call_await(void *it) { return source_await(*(source *)it), NULL; }

static void awaits_on_a_thread(source it) {
    pthread_t thread;
    VF_ASSERT_EQ(pthread_create(&thread, NULL, call_await, &it), 0);
    vf_sleep(20 * 1000 * 1000);
    source_wake(it);
    pthread_join(thread, NULL);
}

VF_TEST(a_stand_ins_blocking_call_waits_for_its_line) {
    path =
        scratch_file("source.tape",
                     "vfake tape 1 of source\nsource#1.wake() -> void\nsource#1.await() -> 1\nend");
    use = awaits_on_a_thread;
    assert_passes_alone(replay);
    assert_passes_alone(check);
}
