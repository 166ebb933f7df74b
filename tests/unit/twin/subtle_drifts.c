/* Drifts that only well-chosen arguments show, and declarations that are easy to misread. */
#include <vfake/test.h>
#include <vfake/twin.h>

#include <errno.h>
#include <string.h>

#include "support/failure.h"

VF_SUITE("unit.twin.subtle_drifts");

/* Each scene has a resource of one method, whose second side drifts if `drifts` is set. */
static bool drifts;

#define IS_DRIFTING (drifts && self.handle == 2)
#define SCENE(name, result, ...)                                                              \
    VF_RESOURCE(name, (result, act, __VA_ARGS__));                                            \
    VF_TWIN(name, (result, act, __VA_ARGS__));                                                \
    static __typeof__(name##_act) name##_does;                                                \
    static name name##_both(void) {                                                           \
        static const name##_impl impl = {.act = name##_does};                                 \
        return name##_twin_new((name){1, &impl}, (name){2, &impl});                           \
    }                                                                                         \
    VF_DETAIL_UNUSED static void explore_##name(void) { name##_twin_explore(name##_both()); } \
    static result name##_does

typedef struct {
    int size, flags;
    char name[8];
} info;
VF_STRUCT(info, size, flags, name);

typedef struct {
    char *text;
    size_t room;
} sink;
VF_STRUCT(sink, (char *, text, VF_BYTES(self->room)), room);

typedef struct {
    int id;
    void *context;
} handler;
VF_STRUCT(handler, id, (void *, context, VF_BYTES(0)));

typedef struct {
    uint8_t type;
    uint16_t length;
    uint8_t data[];
} frame;
VF_STRUCT(frame, type, length);

typedef uint32_t interrupt_mask;

SCENE(zero, void, (info *, out, VF_OUT(VF_POINTEE)))(zero self, info *out) {
    if (!IS_DRIFTING) out->flags = 0;
}

SCENE(naming, void, (info *, out, VF_POINTEE))(naming self, info *out) {
    if (self.handle == 2) memset(out->name, IS_DRIFTING ? 'x' : 0, sizeof out->name);
    memcpy(out->name, "ab", IS_DRIFTING ? 2 : 3);
}

SCENE(filling, void, (sink *, out, VF_OUT(VF_POINTEE)))(filling self, sink *out) {
    memset(out->text, 'a' + IS_DRIFTING, out->room);
}

SCENE(context, handler, (handler, given))(context self, handler given) {
    return IS_DRIFTING ? (handler){given.id, &drifts} : given;
}

SCENE(payload, void, (frame *, it, VF_BYTES(sizeof *it + it->length)))(payload self, frame *it) {
    memset(it->data, 0, it->length);
    if (it->length >= 4) it->data[1] = IS_DRIFTING;
}

SCENE(words, uint32_t, (const uint32_t *, items, VF_COUNTED(count)), (size_t, count))
(words self, const uint32_t *items, size_t count) {
    return count > 16 ? items[IS_DRIFTING ? 0 : 16] : 0;
}

SCENE(letters, int, (const char *, text))(letters self, const char *text) {
    return strlen(text) > 17 ? text[IS_DRIFTING ? 1 : 17] : 0;
}

SCENE(precise, double, (double, x))(precise self, double x) {
    return IS_DRIFTING ? (double)(float)x : x;
}

SCENE(cold, bool, (int, celsius))(cold self, int celsius) {
    return celsius >= (IS_DRIFTING ? -20 : -40);
}

SCENE(flags, interrupt_mask, (uint32_t, bits))(flags self, uint32_t bits) {
    return bits >> 20 == 1 && IS_DRIFTING ? 1 : 15;
}

SCENE(peer, bool, (peer, other))(peer self, peer other) {
    return IS_DRIFTING || peer_equal(self, other);
}

static void explore_peers(void) {
    const peer both = peer_both();
    peer_twin_new((peer){3, peer_twin_first(both).impl}, (peer){4, peer_twin_first(both).impl});
    peer_twin_explore(both);
}

// clang-format off
#define ROW(name) {#name, explore_##name}
static const struct { const char *name; void (*explore)(void); } scenes[] = {
    ROW(zero), ROW(naming), ROW(filling), ROW(context), ROW(payload), ROW(words), ROW(letters),
    ROW(precise), ROW(cold), ROW(flags), ROW(peers),
};
// clang-format on

VF_TEST_EACH((equal_sides_pass_and_a_drift_is_found, .timeout = 120), scenes) {
    drifts = false;
    row->explore();
    drifts = true;
    VF_ASSERT_CONTAINS(failure_of(row->explore), "a twin's sides differ");
}

/* ---- Blocks ---- */

SCENE(header, int, (uint8_t *, bytes, VF_BYTES(size)), (size_t, size))
(header self, uint8_t *bytes, size_t size) {
    VF_ASSERT(self.impl && size >= 8 && (size == 2000 || *bytes == 0x7E));
    return bytes[size - 1] = 0;
}

VF_TWIN_DRAW(header, act) {
    if (call->size) *call->bytes = 0x7E;
    call->size = call->size ? call->size + 8 : 2000;
}

SCENE(moved, int, (const sink *, it, VF_POINTEE))(moved self, const sink *it) {
    return memset(it->text, 0, it->room) && self.impl;
}

VF_TWIN_DRAW(moved, act) { call->it = VF_NEW(sink, call->it->text, 3000); }

VF_TEST(a_buffer_grows_and_keeps_what_a_block_wrote, .timeout = 120) {
    explore_header();
    explore_moved();
}

/* ---- What is refused, or proves nothing ---- */

VF_RESOURCE(channel, (int, level));
typedef struct {
    channel source;
} route;
VF_STRUCT(route, (channel, source));

typedef struct {
    uint8_t *begin, *end;
} range;
VF_STRUCT(range, (uint8_t *, begin, VF_BYTES(self->end - self->begin)),
          (uint8_t *, end, VF_BYTES(0)));

typedef struct {
    char *text;
} reply;
VF_STRUCT(reply, text);

SCENE(forgetful, int, (void (*)(void), callback), (int, times))
(forgetful self, void (*callback)(void), int times) { return (void)self, callback(), times; }

VF_TWIN_DRAW(forgetful, act) { call->times = 1; }

SCENE(untwinned, int, (route, it))(untwinned self, route it) {
    return (void)self, channel_level(it.source);
}

SCENE(far, int, (uint32_t, at), (const void *, bytes, VF_BYTES(size)), (size_t, size))
(far self, uint32_t at, const void *bytes, size_t size) {
    return (void)self, (void)bytes, !size ? 0 : at % 2 ? -EFAULT : -EINVAL;
}

SCENE(locked, bool, (int, code))(locked self, int code) { return (void)self, code == 48151623; }

SCENE(span, void, (range, it))(span self, range it) {
    (void)self, memset(it.begin, 1, (size_t)(it.end - it.begin));
}

SCENE(sharing, void, (reply *, out, VF_OUT(VF_POINTEE)))(sharing self, reply *out) {
    *out->text = (char)self.handle;
}

static void fill_a_span(void) {
    uint8_t bytes[4] = {0};
    span_act(span_both(), (range){bytes, bytes + 4});
}

static void share_through_an_output(void) { sharing_act(sharing_both(), &(reply){(char[2]){0}}); }

static const struct {
    const char *name;
    void (*body)(void);
} refusals[] = {
    {"VF_TWIN_DRAW(forgetful, act) must set callback", explore_forgetful},
    {"source of untwinned.act: give its type", explore_untwinned},
    {"proves nothing of far.act", explore_far},
    {"proves nothing of locked.act, which always gave false", explore_locked},
    {"begin has a length that depends on where its bytes lie", fill_a_span},
    {"the member text of an output", share_through_an_output},
};

VF_TEST_EACH(says, refusals) { VF_ASSERT_CONTAINS(failure_of(row->body), row->name); }
