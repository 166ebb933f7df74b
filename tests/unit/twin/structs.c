/* A twin looks inside structs: each side has its own buffers and resources at any depth. */
#include <vfake/test.h>
#include <vfake/twin.h>

#include <math.h>
#include <string.h>

#include "support/failure.h"
#include "support/watch.h"

VF_SUITE("unit.twin.structs");

#define PIN_METHODS (int, level)
VF_RESOURCE(pin, PIN_METHODS);
VF_TWIN(pin, PIN_METHODS);

typedef struct {
    const uint8_t *tx;
    uint8_t *rx;
    size_t size;
} transfer;
VF_STRUCT(transfer, (const uint8_t *, tx, VF_BYTES(self->size)),
          (uint8_t *, rx, VF_BYTES(self->size)), size);

typedef struct message {
    const transfer *transfers;
    size_t count;
    pin select;
    const struct message *next;
} message;
VF_STRUCT(message, (const transfer *, transfers, VF_COUNTED(self->count)), count, (pin, select),
          (const message *, next, VF_POINTEE));

typedef struct {
    uint8_t *next;
    size_t left;
} window;
VF_STRUCT(window, (uint8_t *, next, VF_BYTES(self->left)), left);

typedef struct {
    const char *bytes;
    size_t size;
    float ratio;
    pin owner;
} view;
VF_STRUCT(view, (const char *, bytes, VF_BYTES(self->size)), size, ratio, (pin, owner));

typedef struct {
    void (*done)(void *);
    void *context;
} request;
VF_STRUCT(request, done, (void *, context, VF_BYTES(0)));

typedef struct {
    pin source;
    int gain;
} plain_route;

typedef struct {
    void (*done)(void);
} plain_request;

// clang-format off
#define BUS_METHODS                                                                                \
    (pin, claim), (int, exchange, (transfer, it)), (int, send, (const message *, it, VF_POINTEE)), \
    (int, send_unmarked, (const message *, it)), (void, pour, (window *, into, VF_POINTEE)),       \
    (view, peek), (void, lend, (window *, out, VF_OUT(VF_POINTEE))),                               \
    (int, submit, (const request *, it, VF_POINTEE)), (int, route, (const plain_route *, it, VF_POINTEE)), \
    (void, ask, (const plain_request *, it, VF_POINTEE)),                                          \
    (char *, line, (char *, buffer, VF_BYTES(size)), (size_t, size))
// clang-format on
VF_RESOURCE(bus, BUS_METHODS);
VF_TWIN(bus, BUS_METHODS);

typedef struct {
    bus_impl impl;
    pin_impl pins;
    bool drifts;
    uint8_t lent[2];
    const plain_route *kept;
    int calls;
} board;

static board *board_of(bus self) {
    board *it = VF_PROVIDER(board, self);
    it->calls++;
    return it;
}

static int level(pin self) { return (int)self.handle; }
static pin claim(bus self) { return (pin){7, &board_of(self)->pins}; }

static int exchange(bus self, transfer it) {
    const bool drifts = board_of(self)->drifts;
    for (size_t i = 0; i < it.size; i++) it.rx[i] = (uint8_t)(it.tx[i] + 1 + (drifts && i == 1));
    return it.tx == it.rx;
}

static int send(bus self, const message *it) {
    int own_pins = 0;
    for (int hops = 0; it && hops < 5; it = it->next, hops++) {
        for (size_t i = 0; i < it->count; i++) exchange(self, it->transfers[i]);
        own_pins += it->select.impl == &board_of(self)->pins;
    }
    return own_pins;
}

static void pour(bus self, window *into) {
    *into->next = 'x';
    into->next += board_of(self)->drifts ? 2 : 1;
    into->left--;
}

/* Both boards answer from this one buffer. */
static char latest[2];

static view peek(bus self) {
    const board *it = board_of(self);
    latest[0] = 'o', latest[1] = it->drifts ? 'h' : 'k';
    return (view){latest, 2, it->lent[0] ? -NAN : NAN, claim(self)};
}

static void lend(bus self, window *out) {
    board *it = board_of(self);
    it->lent[1] = it->drifts;
    *out = (window){it->lent, 2};
}

static int submit(bus self, const request *it) {
    board_of(self);
    return it->context == latest;
}

static int route(bus self, const plain_route *it) {
    board_of(self)->kept = it;
    return it->source.impl == &board_of(self)->pins ? it->gain : -1;
}

static void ask(bus self, const plain_request *it) { (void)it, board_of(self); }

static char *line(bus self, char *buffer, size_t size) {
    (void)self;
    return memset(buffer, 'a', size);
}

static board *left, *right;
static bus both;

static board *new_board(void) {
    return VF_NEW(board,
                  {{0}, claim, exchange, send, send, pour, peek, lend, submit, route, ask, line},
                  .pins = {.level = level});
}

static void make_twin(void) {
    left = new_board(), right = new_board();
    both = bus_twin_new((bus){0, &left->impl}, (bus){0, &right->impl});
}

VF_BEFORE_EACH { make_twin(); }

VF_TEST(the_caller_gets_the_bytes_of_a_buffer_in_a_struct) {
    uint8_t got[3] = {0, 0, 9};
    VF_ASSERT_EQ(bus_exchange(both, (transfer){(const uint8_t[]){1, 2}, got, 2}), 0);
    VF_ASSERT_ARRAY_EQ(got, 3, VF_ITEMS(uint8_t, 2, 3, 9));
}

VF_TEST(two_members_that_are_one_buffer_stay_one) {
    uint8_t bytes[2] = {1, 2};
    VF_ASSERT_EQ(bus_exchange(both, (transfer){bytes, bytes, 2}), 1);
    VF_ASSERT_ARRAY_EQ(bytes, 2, VF_ITEMS(uint8_t, 2, 3));
}

static uint8_t deep_bytes[2];

static void send_a_list(void) {
    const pin select = bus_claim(both);
    const message last = {&(transfer){deep_bytes, deep_bytes, 2}, 1, select, NULL};
    VF_ASSERT_EQ(bus_send(both, &(message){NULL, 0, select, &last}), 2);
}

VF_TEST(buffers_and_resources_are_found_at_any_depth) {
    memset(deep_bytes, 0, sizeof deep_bytes);
    send_a_list();
    VF_ASSERT_ARRAY_EQ(deep_bytes, 2, VF_ITEMS(uint8_t, 1, 1));
}

VF_TEST(a_pointer_that_moves_through_its_buffer_comes_back_as_the_callers) {
    uint8_t bytes[3] = {0};
    window into = {bytes, 3};
    bus_pour(both, &into);
    VF_ASSERT(into.next == bytes + 1 && into.left == 2 && bytes[0] == 'x');
}

VF_TEST(a_result_that_points_into_an_output_is_the_callers) {
    char buffer[3];
    VF_ASSERT(bus_line(both, buffer, sizeof buffer) == buffer);
}

VF_TEST(a_struct_that_comes_back_has_twins_and_the_firsts_buffer) {
    right->lent[0] = 1; /* Its NaN gets the other sign. */
    const view seen = bus_peek(both);
    VF_ASSERT(seen.bytes == latest);
    VF_ASSERT_SAME(seen.owner, bus_claim(both));
    VF_ASSERT_EQ(pin_level(seen.owner), 7);
}

VF_TEST(a_provider_may_lend_its_own_buffer) {
    window out = {0};
    bus_lend(both, &out);
    VF_ASSERT(out.next == left->lent);
}

VF_TEST(a_member_of_no_bytes_is_shared) {
    VF_ASSERT_EQ(bus_submit(both, &(request){NULL, latest}), 1);
}

VF_TEST(a_twin_is_found_in_a_struct_that_is_not_described_and_may_be_kept) {
    VF_ASSERT_EQ(bus_route(both, &(plain_route){bus_claim(both), 3}), 3);
    for (int i = 0; i < 200; i++) bus_line(both, (char[24]){0}, 24);
    VF_ASSERT(right->kept->source.impl == &right->pins && right->kept->gain == 3);
}

static void exchange_two(void) { bus_exchange(both, (transfer){deep_bytes, (uint8_t[2]){0}, 2}); }
static void pour_one(void) { bus_pour(both, &(window){(uint8_t[3]){0}, 3}); }
static void peek_once(void) { bus_peek(both); }
static void lend_once(void) { bus_lend(both, &(window){0}); }

static const struct {
    const char *name;
    void (*body)(void);
    const char *says;
} differences[] = {
    {"a buffer in a struct", exchange_two, "what was written through rx differs"},
    {"a buffer in a list", send_a_list, "^^ offset 1"},
    {"how far a pointer moved", pour_one, "they differ in next"},
    {"a buffer that both sides answer from", peek_once,
     "they differ in bytes\n    actual:   6f 68"},
    {"a buffer that is lent", lend_once, "they differ in next\n    actual:   00 01"},
};

VF_TEST_EACH(finds_a_difference_in, differences) {
    right->drifts = true;
    VF_ASSERT_CONTAINS(failure_of(row->body), row->says);
}

static void ignore(void *context) { (void)context; }
static void pass_a_callback(void) { bus_submit(both, &(request){ignore, NULL}); }
static void hide_a_callback(void) { bus_ask(both, &(plain_request){make_twin}); }
static void pass_it_unmarked(void) { bus_send_unmarked(both, &(message){0}); }

static void pass_a_ring(void) {
    message ring = {0};
    ring.next = &ring;
    bus_send(both, &ring);
}

static const struct {
    const char *name;
    void (*body)(void);
} refusals[] = {
    {"the member done of it, or call it", pass_a_callback},
    {"add VF_STRUCT(plain_request, ...)", hide_a_callback},
    {"it points at a struct that holds a resource or a writable pointer", pass_it_unmarked},
    {"is it a ring?", pass_a_ring},
};

VF_TEST_EACH(refuses, refusals) {
    VF_ASSERT_CONTAINS(failure_of(row->body), row->name);
    VF_ASSERT(left->calls > 0 && right->calls == 0);
}

/* ---- What only a rule or an unusual declaration shows ---- */

typedef struct {
    const pin *items;
    size_t count;
} pin_list;
VF_STRUCT(pin_list, (const pin *, items, VF_COUNTED(self->count)), count);

// clang-format off
#define HUB_METHODS                                                                     \
    (bool, has_buffer, (window *, out, VF_OUT(VF_POINTEE))), (pin_list, pins),          \
    (void, reroute, (plain_route *, it, VF_POINTEE)), (const char *, bytes),            \
    (int, measure, (char *, text, VF_BYTES(size)), (size_t, size))
// clang-format on
VF_RESOURCE(hub, HUB_METHODS);
VF_TWIN(hub, HUB_METHODS);
VF_TWIN_IGNORE(hub, reroute);
VF_TWIN_COMPARE(hub, bytes) { return memcmp(first->vf_result, second->vf_result, 3) == 0; }

static bool has_buffer(hub self, window *out) { return (void)self, out->next != NULL; }
static void reroute(hub self, plain_route *it) { (void)self, it->gain++; }
static const char *bytes_of(hub self) { return self.handle == 1 ? "a\0b" : &"-a\0b"[1]; }
static int peek_at(hub self, char *text, size_t size) {
    return (void)self, (int)strnlen(text, size);
}

static pin_list pins(hub self) {
    const pin one = bus_claim(self.handle == 1 ? bus_twin_first(both) : bus_twin_second(both));
    return (pin_list){VF_NEW(pin, one.handle, one.impl), 1};
}

static hub new_hubs(void) {
    static const hub_impl impl = {{0}, has_buffer, pins, reroute, bytes_of, peek_at};
    return hub_twin_new((hub){1, &impl}, (hub){2, &impl});
}

VF_TEST(an_output_keeps_the_callers_buffer) {
    window out = {deep_bytes, 2};
    VF_ASSERT(hub_has_buffer(new_hubs(), &out) && out.next == deep_bytes);
}

VF_TEST(a_twin_stays_in_an_output_that_is_not_described) {
    plain_route it = {bus_claim(both), 1};
    hub_reroute(new_hubs(), &it);
    VF_ASSERT_SAME(it.source, bus_claim(both));
    VF_ASSERT_EQ(it.gain, 2);
}

VF_TEST(a_rule_may_read_a_result_past_its_nul) { VF_ASSERT_EQ(hub_bytes(new_hubs())[2], 'b'); }

VF_TEST(a_writable_pointer_may_lead_to_constant_memory) {
    char *literal = vf_handle_to_pointer(vf_handle_from_pointer("abc"));
    VF_ASSERT_EQ(hub_measure(new_hubs(), literal, 3), 3);
}

static void list_the_pins(void) { hub_pins(new_hubs()); }

VF_TEST(resources_in_a_providers_own_memory_are_refused) {
    VF_ASSERT_CONTAINS(failure_of(list_the_pins), "in the provider's own memory");
}
