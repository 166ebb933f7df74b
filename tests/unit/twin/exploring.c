/* NAME_twin_explore: what it draws, what it finds, and what it refuses. */
#include <vfake/test.h>
#include <vfake/twin.h>

#include <stdlib.h>
#include <string.h>

#include "support/failure.h"
#include "support/shell.h"

VF_SUITE("unit.twin.exploring");

#define DRIFTS SPECIMEN("unit/twin", "drifts")
#define WEAK SPECIMEN("unit/twin", "weak")

VF_TEST(faithful_fakes_pass, .timeout = 120) {
    VF_ASSERT_CONTAINS(shell(DRIFTS " '*.faithful'").output, "3 passed, 0 failed");
}

VF_TEST(each_drift_is_found, .timeout = 300) {
    const char *output = shell(DRIFTS " --exclude '*.faithful' --exclude '*.more_keys'").output;
    VF_ASSERT_CONTAINS(output, "0 passed, 12 failed");
    VF_ASSERT_LACKS(output, "proves nothing");
    VF_ASSERT_LACKS(output, "crashed");
    VF_ASSERT_CONTAINS(
        output,
        "    actual:   VF_OK\n    expected: VF_ERR_IN_USE\n    the calls before it:\n"
        "      mixer.load(self = mixer #1, samples = {0}, count = 1, out = {clip #2}) -> VF_OK\n"
        "      mixer.play(self = mixer #1, options = &{.source = clip #2, .mode = ONCE}, out = "
        "{voice #3}) -> VF_OK\n"
        "property: ");
}

VF_TEST(a_limit_on_capacity_is_reached) {
    VF_ASSERT_CONTAINS(shell(DRIFTS " --no-fork '*.more_keys'").output, "differ at settings.set(");
}

VF_TEST(a_method_that_proves_nothing_fails, .variants = "as_a_property,as_one_run") {
    const shell_result result = shell(WEAK " weak.%s", vf_variant());
    VF_ASSERT_EQ(result.status, 1);
    VF_ASSERT_CONTAINS(result.output, "proves nothing of safe.unlock, which always gave -13");
    VF_ASSERT_CONTAINS(result.output, "exploring never called safe.redeem");
    VF_ASSERT_LACKS(result.output, "safe.weight");
}

VF_TEST(a_block_and_a_twin_of_the_tests_own_mend_that) {
    VF_ASSERT_CONTAINS(shell(WEAK " --no-fork weak.as_one_run weak.mended").output,
                       "ok    weak.mended");
}

/* ---- What is drawn ---- */

typedef struct {
    const uint8_t *pixels;
    int width, height;
    char title[6];
} image;
VF_STRUCT(image, (const uint8_t *, pixels, VF_BYTES(self->width * self->height)), width, height,
          title);

#define PAGE_METHODS (int, number)
VF_RESOURCE(page, PAGE_METHODS);
VF_TWIN(page, PAGE_METHODS);

// clang-format off
#define PRINTER_METHODS                                                                          \
    (int, print, (const image *, images, VF_COUNTED(count)), (int, count)),                      \
    (void, feed, (const int32_t *, words, VF_BYTES(size)), (size_t, size)),                      \
    (void, scan, (char *, buffer, VF_BYTES(*size)), (size_t *, size, VF_POINTEE)),               \
    (void, grow, (const char *, bytes, VF_BYTES(size)), (size_t, size)),                         \
    (void, on_done, (void (*)(void), callback)), (void, jam), (page, eject), (page, cover)
// clang-format on
VF_RESOURCE(printer, PRINTER_METHODS);
VF_TWIN(printer, PRINTER_METHODS);

static struct {
    int images, callbacks, jams, live_pages, times_covered;
    size_t largest_scan;
} seen;

static void count_callback(void) { seen.callbacks++; }

VF_TWIN_DRAW(printer, on_done) { call->callback = count_callback; }
VF_TWIN_DRAW(printer, jam) { call->self = (printer){0}; }
VF_TWIN_DRAW(printer, grow) { call->size = 5000; }

static void call_back_once(printer first, printer second, void (*callback)(void)) {
    (void)first, (void)second, callback();
}
VF_TWIN_INSTEAD(printer, on_done, call_back_once);

static int sum_of(const void *bytes, size_t size) {
    int sum = 0;
    for (size_t i = 0; i < size; i++) sum += ((const uint8_t *)bytes)[i];
    return sum;
}

static int print(printer self, const image *images, int count) {
    (void)self;
    VF_ASSERT_GE(count, 0);
    for (const image *it = images; it < images + count && it < images + 3; it++) {
        VF_ASSERT(it->width >= 0 && it->height >= 0 && strlen(it->title) < sizeof it->title);
        seen.images += sum_of(it->pixels, (size_t)it->width * (size_t)it->height) > 0;
    }
    return 0;
}

static void feed(printer self, const int32_t *words, size_t size) {
    (void)self, (void)words;
    VF_ASSERT_EQ(size % sizeof *words, 0);
}

static void scan(printer self, char *buffer, size_t *size) {
    (void)self;
    memset(buffer, 's', *size);
    if (*size > seen.largest_scan) seen.largest_scan = *size;
    *size /= 2;
}

static void grow(printer self, const char *bytes, size_t size) {
    (void)self;
    VF_ASSERT(size == 5000 && sum_of(bytes, size) >= 0);
}

static void jam(printer self) { (void)self, seen.jams++; }

/* A page is freed when it is disposed, and its provider can't say so. */
static int number(page self) {
    return self.handle < 3 ? 0 : *(int *)vf_handle_to_pointer(self.handle);
}

static vf_status dispose_page(vf_resource self) {
    if (self.handle == 1)
        VF_ASSERT_LT(seen.times_covered, 2, "a cover that came again was disposed");
    if (self.handle == 1) seen.times_covered = 0;
    seen.live_pages -= self.handle >= 3;
    if (self.handle >= 3) free(vf_handle_to_pointer(self.handle));
    return VF_OK;
}

static const page_impl pages = {{.dispose = dispose_page}, number};

static page eject(printer self) {
    (void)self, seen.live_pages++;
    return (page){vf_handle_from_pointer(calloc(1, sizeof(int))), &pages};
}

static page cover(printer self) {
    seen.times_covered += self.handle == 1;
    return (page){self.handle, &pages};
}

VF_TEST(arguments_fit_their_marks_and_children_are_disposed_once, .timeout = 120) {
    static const printer_impl impl = {{0}, print, feed, scan, grow, NULL, jam, eject, cover};
    const printer both = printer_twin_new((printer){1, &impl}, (printer){2, &impl});
    memset(&seen, 0, sizeof seen);
    printer_twin_explore(both);
    VF_ASSERT(seen.images > 0 && seen.callbacks > 0);
    VF_ASSERT_GT(seen.largest_scan, 256);
    VF_ASSERT_EQ(seen.jams, 0);
    VF_ASSERT_EQ(seen.live_pages, 0);
}

/* ---- What is refused ---- */

typedef struct {
    int secret;
} blob;

// clang-format off
#define MODEM_METHODS                                                                \
    (void, listen, (void (*)(void), callback)), (void, dial, (blob, number)),        \
    (void, send, (const char *, bytes), (size_t, length)), (int, await), (int, hang_up)
// clang-format on
VF_RESOURCE(modem, MODEM_METHODS);
VF_TWIN(modem, MODEM_METHODS);
VF_TWIN_BLOCKS(modem, await);

static void explore_a_modem(void) {
    static const modem_impl impl = {0};
    modem_twin_explore(modem_twin_new((modem){1, &impl}, (modem){2, &impl}));
}

VF_TEST(each_method_that_cannot_be_drawn_is_named_before_any_call) {
    const char *said = failure_of(explore_a_modem);
    VF_ASSERT_CONTAINS(said,
                       "callback of modem.listen: mark it, or add VF_TWIN_DRAW(modem, listen)");
    VF_ASSERT_CONTAINS(said, "number of modem.dial: give its type a VF_STRUCT");
    VF_ASSERT_CONTAINS(said, "bytes of modem.send: mark it");
    VF_ASSERT_CONTAINS(said, "modem.await may wait for ever");
    VF_ASSERT_LACKS(said, "hang_up");
}
