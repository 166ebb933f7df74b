#include "board.h"

#include <vfake/check/assert.h>

#include <errno.h>
#include <math.h>
#include <string.h>

enum { CELLS = 16, PINS = 4 };

typedef struct {
    board_impl impl;
    drift how;
    uint8_t cells[CELLS];
    size_t undrained;
    int polls, queued;
    struct pins *pins;
} chip;

typedef struct pins {
    pin_impl impl;
    drift how;
    bool is_open[PINS], is_high[PINS];
} pins;

static int pin_level_of(pin self) {
    const pins *all = VF_PROVIDER(pins, self);
    if (all->how != NO_PANIC) VF_REQUIRE_LIVE(self);
    return all->is_high[self.handle] != (all->how == WRONG_CHILD);
}

static void drive_pin(pin self, bool is_high) {
    VF_PROVIDER(pins, self)->is_high[self.handle] = is_high;
}

static vf_status dispose_pin(vf_resource self) {
    return VF_PROVIDER(pins, self)->is_open[self.handle] = false, VF_OK;
}

static bool pin_is_gone(vf_resource self) { return !VF_PROVIDER(pins, self)->is_open[self.handle]; }

static int write_cells(board self, size_t at, const void *bytes, size_t size) {
    chip *it = VF_PROVIDER(chip, self);
    if (at > CELLS || size > CELLS - at) return errno = it->how == WRONG_ERRNO ? EIO : ERANGE, -1;
    if (size) memcpy(it->cells + at, bytes, size);
    it->undrained = at + size;
    return it->how == WRONG_RESULT;
}

static int read_cells(board self, size_t at, void *buffer, size_t size) {
    const chip *it = VF_PROVIDER(chip, self);
    if (at > CELLS || size > CELLS - at) return -1;
    if (size && it->how != WRONG_OUTPUT)
        memcpy(buffer, it->cells + at, size + (it->how == OVERRUN));
    return 0;
}

static ptrdiff_t drain(board self, void *into, size_t size) {
    chip *it = VF_PROVIDER(chip, self);
    const size_t count = size < it->undrained ? size : it->undrained;
    if (count) memcpy(into, it->cells, count);
    it->undrained = 0;
    return (ptrdiff_t)count;
}

static void swap(board self, uint8_t *bytes, size_t *size) {
    (void)self;
    for (size_t i = 0; bytes && i < *size; i++) bytes[i] ^= ' ';
    if (size) *size /= 2;
}

static int exchange(board self, const transfer *parts, size_t count) {
    (void)self;
    for (size_t i = 0; i < count; i++) {
        if (parts[i].select.impl) drive_pin(parts[i].select, true);
        for (size_t j = 0; parts[i].rx && parts[i].tx && j < parts[i].size; j++)
            parts[i].rx[j] = (uint8_t)(parts[i].tx[j] + 1);
    }
    return (int)count;
}

static board_state state(board self) { return VF_PROVIDER(chip, self)->polls++ < 3 ? BUSY : IDLE; }

static board_info info(board self) {
    const short trim = VF_PROVIDER(chip, self)->how == WRONG_MEMBER ? 8 : 7;
    return (board_info){'A',     INT64_MIN,    3.3F,       BROKEN,
                        "rev b", {0, 1, 0xFE}, {-1, trim}, "acme\n\"inc\""};
}

static int describe(board self, board_info *out) { return *out = info(self), 0; }

static int next(board self, int *out) {
    chip *it = VF_PROVIDER(chip, self);
    if (it->queued == 2) return 0;
    return it->queued++, *out = 9, 1;
}

static double scale(board self, float factor, double value) { return (void)self, factor * value; }

static const char *find(board self, const char *text, char wanted) {
    (void)self;
    return !wanted ? "nothing" : strchr(text, wanted);
}

static vf_status open_pin(board self, uint8_t number, pin *out) {
    pins *all = VF_PROVIDER(chip, self)->pins;
    if (number >= PINS || all->is_open[number]) return VF_ERR_INVALID;
    all->is_open[number] = true;
    *out = pin_create_custom(number, &all->impl);
    return VF_OK;
}

static void release(board self, pin it) {
    if (it.impl && VF_PROVIDER(chip, self)->how != NEVER_RELEASED) pin_dispose(it);
}

board board_new(drift how) {
    pins *all = VF_NEW(
        pins, .impl = {.base = {.dispose = dispose_pin, pin_is_gone}, pin_level_of, drive_pin},
        .how = how);
    chip *it = VF_NEW(chip,
                      .impl = {{0},
                               write_cells,
                               read_cells,
                               drain,
                               swap,
                               exchange,
                               state,
                               describe,
                               info,
                               next,
                               scale,
                               find,
                               open_pin,
                               release},
                      .how = how, .pins = all);
    return board_create_custom(0, &it->impl);
}

/* Outputs start as rubbish that differs from run to run. */
static void *rubbish(size_t size) {
    static unsigned char fill = 0xC0;
    fill = (unsigned char)(0xC0 + (fill + 1) % 16);
    return memset(vf_alloc(size), fill, size);
}

static void use_bytes(board it) {
    VF_ASSERT_EQ(board_write(it, 1, "a\0\n\xFF", 4), 0);
    errno = EPERM;
    VF_ASSERT_EQ(board_write(it, SIZE_MAX, NULL, 0), -1);
    VF_ASSERT_EQ(errno, ERANGE);
    char *buffer = rubbish(8);
    const char before = buffer[7];
    VF_ASSERT_EQ(board_read(it, 99, buffer, 8), -1);
    VF_ASSERT_EQ(errno, ERANGE);
    VF_ASSERT_EQ(board_drain(it, buffer, 8), 5);
    VF_ASSERT_EQ(board_drain(it, buffer, 8), 0);
    VF_ASSERT_BYTES(buffer, 5, "\0a\0\n\xFF", 5);
    VF_ASSERT_EQ(buffer[7], before);
    for (int i = 0; i < 2; i++) VF_ASSERT_EQ(board_read(it, 1, buffer, 2), 0);
    VF_ASSERT_BYTES(buffer, 2, "a", 2);
    uint8_t letters[] = {'a', 'B'};
    size_t size = 2;
    board_swap(it, letters, &size);
    VF_ASSERT_BYTES(letters, size, "A", 1);
}

static void use_values(board it) {
    int polls = 0, sum = 0;
    while (board_state_of(it) == BUSY) polls++;
    VF_ASSERT_EQ(polls, 3);
    board_info *described = rubbish(sizeof *described);
    for (int i = 0; i < 2; i++) VF_ASSERT_EQ(board_describe(it, described), 0);
    VF_ASSERT_EQ(described->vendor, "acme\n\"inc\"");
    VF_ASSERT_EQ(described->serial, INT64_MIN);
    VF_ASSERT_EQ(board_info_of(it).volts, 3.3F);
    for (int *item = rubbish(sizeof *item); board_next(it, item);) sum += *item;
    VF_ASSERT_EQ(sum, 18);
    VF_ASSERT_NEAR(board_scale(it, 0.25F, 0.1), 0.025, 1e-12);
    VF_ASSERT(board_scale(it, -INFINITY, 1e300) < 0);
    const char *text = "key=value";
    VF_ASSERT_EQ(board_find(it, text, '=') - text, 3);
    VF_ASSERT(!board_find(it, text, '!'));
    VF_ASSERT_EQ(board_find(it, text, 0), "nothing");
}

static void use_pins(board it) {
    pin first = {0}, second = {0};
    VF_ASSERT_EQ(board_open(it, 200, &first), VF_ERR_INVALID);
    VF_ASSERT_OK(board_open(it, 1, &first));
    uint8_t *rx = rubbish(2);
    const transfer parts[] = {{(const uint8_t *)"x", NULL, 1, {0}},
                              {(const uint8_t *)"ab", rx, 2, first}};
    VF_ASSERT_EQ(board_exchange(it, parts, 2), 2);
    VF_ASSERT_BYTES(rx, 2, "bc", 2);
    VF_ASSERT_EQ(pin_level(first), 1);
    VF_ASSERT(!first.impl->base.is_disposed(pin_as_resource(first)));
    board_release(it, first);
    VF_ASSERT(first.impl->base.is_disposed(pin_as_resource(first)));
    VF_ASSERT_PANICS(VF_ERR_DISPOSED, pin_level(first));
    VF_ASSERT_OK(board_open(it, 1, &second));
    pin_drive(second, false);
    VF_ASSERT_OK(pin_dispose(second));
}

void use_board(board it) {
    use_bytes(it);
    use_values(it);
    use_pins(it);
}
