/* VF_MOCK_TABLE, on tables in the styles of Zephyr, COM, JNI and SQLite. */
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

#include "support/shell.h"
#include "verdict.h"

VF_SUITE("unit.mock.tables");

struct device {
    const void *api;
    int number;
};

struct uart_api {
    int version;
    int (*put)(const struct device *dev, char c);
    int (*get)(const struct device *dev, char *out);
    void (*send)(struct device *dev, const void *data, size_t size);
    int (*count_ports)(void);
};

VF_MOCK_TABLE(uart, struct uart_api, self->api, (int, put, (const struct device *, dev), (char, c)),
              (int, get, (const struct device *, dev), (char *, out)),
              (void, send, (struct device *, dev), (const void *, data, VF_BYTES(size)),
               (size_t, size)));

/* A function may have the name that joins the table's and a method's. */
VF_MOCK_STATIC(int, uart_put, (char, c));

static const struct uart_api *api_of(const struct device *dev) { return dev->api; }
static int put(const struct device *dev, char c) { return api_of(dev)->put(dev, c); }

static int real_put(const struct device *dev, char c) { return dev->number + c; }
static int count_ports(void) { return 4; }
static const struct uart_api real_api = {.version = 3, .put = real_put, .count_ports = count_ports};

VF_TEST(each_mock_has_its_own_stubs_and_calls) {
    uart_mock *first = uart_mock_new(), *second = uart_mock_new();
    struct device a = {&first->impl, 1}, b = {&second->impl, 2};
    VF_EXPECT(first->put, .when.c = VF_EQ('h'), .when.dev = VF_EQ(&a), .returns = 5);
    VF_EXPECT(second->get, VF_SETS(out, 'x'), .returns = 1);
    VF_LENIENT(first);
    char got = 0;
    VF_ASSERT_EQ(put(&a, 'h'), 5);
    VF_ASSERT_EQ(api_of(&b)->get(&b, &got), 1);
    VF_ASSERT_EQ(got, 'x');
    api_of(&a)->send(&a, "abc", 3);
    VF_ASSERT_CALLED(first->send, 1, .data = VF_BYTES_EQ("abc", 3));
    VF_ASSERT_CALLED(second->put, 0);
    VF_ASSERT_NO_OTHER_CALLS(second);
    VF_ASSERT(first->impl.version == 0 && !first->impl.count_ports);
}

FAILS(an_unstubbed_call_fails,
      "uart.put(dev = ", put(&(struct device){&uart_mock_new()->impl, 0}, 'a'))
FAILS(an_unmet_expectation_fails, "uart.get", uart_mock *mock = uart_mock_new();
      VF_EXPECT(mock->get, .returns = 0))

VF_TEST(a_spy_copies_what_is_not_listed_and_leaves_null_slots_null) {
    const uart_mock *spy = uart_spy_new(&real_api);
    VF_ASSERT(!spy->impl.get && !spy->impl.send);
    VF_ASSERT_EQ(spy->impl.version, 3);
    VF_ASSERT_EQ(spy->impl.count_ports(), 4);
}

VF_TEST(two_spies_on_one_table_stay_apart) {
    uart_mock *first = uart_spy_new(&real_api), *second = uart_spy_new(&real_api);
    const struct device a = {&first->impl, 10}, b = {&second->impl, 20};
    VF_STUB(second->put, .when.c = VF_EQ(2), .returns = -1);
    VF_ASSERT_EQ(put(&a, 2), 12);
    VF_ASSERT_EQ(put(&b, 2), -1);
    VF_ASSERT_EQ(put(&b, 3), 23);
    VF_ASSERT_CALLED(first->put, 1);
    VF_ASSERT_CALLED(second->put, 2);
}

VF_TEST(a_spy_may_stand_on_a_spy) {
    uart_mock *inner = uart_spy_new(&real_api), *outer = uart_spy_new(&inner->impl);
    const struct device port = {&outer->impl, 10};
    VF_STUB(inner->put, .when.c = VF_EQ(2), .returns = -1);
    VF_ASSERT_EQ(put(&port, 1), 11);
    VF_ASSERT_EQ(put(&port, 2), -1);
    VF_ASSERT_CALLED(inner->put, 2);
    VF_ASSERT_CALLED(outer->put, 2);
}

VF_TEST(a_call_that_leads_to_no_mock_panics) {
    uart_mock *mock = uart_mock_new();
    VF_LENIENT(mock);
    const struct uart_api copy = mock->impl;
    const struct device port = {&mock->impl, 0};
    VF_ASSERT_EQ(put(&port, 'a'), 0);
    VF_ASSERT_PANICS(VF_ERR_INVALID, put(&(struct device){&copy, 0}, 'a'));
    VF_ASSERT_CONTAINS(vf_last_error(), "with `dev` as self, `self->api` is another table");
    VF_ASSERT_PANICS(VF_ERR_INVALID, copy.put(&(struct device){&real_api, 0}, 'a'));
    VF_ASSERT_PANICS(VF_ERR_INVALID, copy.put(NULL, 'a'));
    VF_ASSERT_CONTAINS(vf_last_error(), "NULL");
    VF_ASSERT_PANICS(VF_ERR_INVALID, uart_spy_new(&copy));
    VF_ASSERT_PANICS(VF_ERR_INVALID, uart_spy_new(NULL));
    VF_ASSERT_CALLED(mock->put, 1);
    uart_mock_free(mock);
    VF_ASSERT_PANICS(VF_ERR_INVALID, copy.put(&port, 'a'));
}

VF_TEST(each_method_is_a_fault_point, .sweep = true, .faults = "uart.put") {
    uart_mock *spy = uart_spy_new(&real_api);
    VF_FAULT_ALL(spy, -5);
    const int status = put(&(struct device){&spy->impl, 1}, 1);
    VF_ASSERT_EQ(status, vf_faulted() ? -5 : 2);
}

VF_TEST(a_call_in_a_death_assertion_counts) {
    uart_mock *spy = uart_spy_new(&real_api);
    VF_ASSERT_DIES(SIGABRT, "", (put(&(struct device){&spy->impl, 1}, 'z'), abort()));
    VF_ASSERT_CALLED(spy->put, 1, .c = VF_EQ('z'));
}

enum { CALLS_PER_THREAD = 2000 };

static void *put_many(void *port) {
    for (int i = 0; i < CALLS_PER_THREAD; i++) put(port, 1);
    return NULL;
}

VF_TEST(threads_may_call_different_mocks_while_others_come_and_go) {
    uart_mock *spies[] = {uart_spy_new(&real_api), uart_spy_new(&real_api)};
    struct device ports[] = {{&spies[0]->impl, 0}, {&spies[1]->impl, 1}};
    pthread_t threads[2];
    for (int i = 0; i < 2; i++)
        VF_ASSERT_EQ(pthread_create(&threads[i], NULL, put_many, &ports[i]), 0);
    for (int i = 0; i < 200; i++) uart_mock_free(uart_mock_new());
    for (int i = 0; i < 2; i++) pthread_join(threads[i], NULL);
    for (int i = 0; i < 2; i++) VF_ASSERT_CALLED(spies[i]->put, CALLS_PER_THREAD);
}

/* ---- COM ---- */

typedef struct IStream {
    const struct IStreamVtbl *lpVtbl;
} IStream;

typedef struct IStreamVtbl {
    unsigned long (*const AddRef)(IStream *This);
    unsigned long (*const Release)(IStream *This);
} IStreamVtbl;

VF_MOCK_TABLE(stream, IStreamVtbl, self->lpVtbl, (unsigned long, Release, (IStream *, This)),
              (unsigned long, AddRef, (IStream *, This)));

VF_TEST(a_com_object_keeps_the_order_of_its_calls) {
    stream_mock *mock = stream_mock_new();
    IStream object = {&mock->impl};
    VF_EXPECT(mock->AddRef, .returns = 2);
    VF_EXPECT(mock->Release, .returns = 1);
    VF_ASSERT_EQ(object.lpVtbl->AddRef(&object), 2);
    VF_ASSERT_EQ(object.lpVtbl->Release(&object), 1);
}

/* ---- A table that is its own `self`, and one behind two pointers ---- */

typedef struct shape {
    int (*area)(const struct shape *self);
} shape;

typedef struct {
    shape base;
    int side;
} square;

VF_MOCK_TABLE(shape, shape, self, (int, area, (const shape *, self)));

static int area_of_square(const shape *self) {
    return ((const square *)self)->side * ((const square *)self)->side;
}

VF_TEST(a_table_that_is_self_reaches_the_real_function_as_the_real_one) {
    const square real = {{area_of_square}, 7};
    shape_mock *spy = shape_spy_new(&real.base);
    VF_ASSERT_EQ(spy->impl.area(&spy->impl), 49);
    VF_ASSERT_CALLED(spy->area, 1, .self = VF_EQ(&spy->impl));
}

typedef struct node {
    struct node *(*ref)(struct node *it);
    bool (*find)(struct node *it, const struct node *like, struct node **out);
    void *(*cast)(struct node *it);
    void (*walk)(struct node *it, void (*visit)(struct node *));
    void (*draw)(struct node *it);
} node;

VF_MOCK_TABLE(node, node, self, (node *, ref, (node *, it)),
              (bool, find, (node *, it), (const node *, like), (node **, out, VF_OUT(VF_POINTEE))),
              (void *, cast, (node *, it)), (void, walk, (node *, it), (void (*)(node *), visit)),
              (void, draw, (node *, it)));

static node *ref_node(node *it) { return it; }
static bool find_node(node *it, const node *like, node **out) { return (*out = it) == like; }
static void *cast_node(node *it) { return it; }
static void walk_node(node *it, void (*visit)(node *)) { visit(it); }
static void visit_node(node *it) { it->ref(it); }

static node real_node = {ref_node, find_node, cast_node, walk_node, NULL};

VF_TEST(a_table_that_is_self_comes_back_as_the_spys) {
    node_mock *spy = node_spy_new(&node_spy_new(&real_node)->impl);
    node *it = &spy->impl, *found = NULL;
    VF_ASSERT_EQ(it->ref(it), it);
    VF_ASSERT(it->find(it, it, &found));
    VF_ASSERT_EQ(found, it);
    VF_ASSERT_CALLED(spy->walk, 0);
}

FAILS(a_count_of_0_is_refused_once_the_real_table_is_out, "node.cast may have handed out",
      node_mock *spy = node_spy_new(&real_node);
      spy->impl.cast(&spy->impl); VF_ASSERT_CALLED(spy->ref, 0))
FAILS(a_callback_lets_the_real_table_out, "through visit",
      node_mock *spy = node_spy_new(&real_node);
      spy->impl.walk(&spy->impl, visit_node); VF_ASSERT_CALLED(spy->ref, 0))
FAILS(a_count_of_0_on_a_null_slot_is_refused, "the slot draw is null",
      node_mock *spy = node_spy_new(&real_node);
      VF_ASSERT_CALLED(spy->draw, 0))
FAILS(a_prohibition_on_a_null_slot_is_refused, "the slot draw is null",
      node_mock *spy = node_spy_new(&real_node);
      VF_STUB(spy->draw, .times = 0))

typedef struct {
    const char *text;
} label;
VF_STRUCT(label, text);

typedef struct sign {
    void (*show)(struct sign *it, label what);
    int (*count)(void);
} sign;

VF_MOCK_TABLE(sign, sign, self, (void, show, (sign *, it), (label, what)));

static int count_signs(void) { return 2; }
static const sign blank_sign = {.count = count_signs};
VF_DETAIL_FILL_TABLE(sign, blank_sign);

VF_TEST(a_generated_table_fills_the_slots_that_are_not_listed) {
    VF_ASSERT_EQ(sign_mock_new()->impl.count(), 2);
}

FAILS(no_other_calls_is_refused_for_a_table_that_holds_function_mocks, "hold function mocks",
      VF_ASSERT_NO_OTHER_CALLS(sign_mock_new()))
PASSES(no_other_calls_takes_a_member_of_such_a_table, sign_mock *mock = sign_mock_new();
       VF_ASSERT_NO_OTHER_CALLS(mock->show); VF_ASSERT_NO_OTHER_CALLS())

VF_TEST(a_tables_history_copies_the_text_in_a_described_struct) {
    sign_mock *mock = sign_mock_new();
    char text[] = "open";
    mock->impl.show(&mock->impl, (label){text});
    text[0] = 'x';
    VF_ASSERT_EQ(mock->show.calls[0].what.text, "open");
}

typedef const struct machine_api *machine;
struct machine_api {
    int (*version)(machine *env);
};

VF_MOCK_TABLE(jni, struct machine_api, *self, (int, version, (machine *, env)));

VF_TEST(self_may_point_at_the_pointer_to_the_table) {
    jni_mock *mock = jni_mock_new();
    machine env = &mock->impl;
    VF_STUB(mock->version, .returns = 21);
    VF_ASSERT_EQ(env->version(&env), 21);
}

static const struct {
    const char *name, *method, *message;
} wrong_methods[] = {
    {"another_result", "(long, put, (struct api *, it), (char, c))", "another type in the table"},
    {"no_first_parameter", "(int, put, (char, c))", "the first too"},
    {"no_parameter", "(int, put)", "the first leads to the table"},
};

VF_TEST_EACH(a_method_must_be_as_the_table_has_it, wrong_methods) {
    assert_does_not_compile(vf_format("#include <vfake/mock.h>\n"
                                      "struct api { int (*put)(struct api *, char); };\n"
                                      "VF_MOCK_TABLE(api, struct api, self, %s); /* HERE */\n",
                                      row->method),
                            row->message);
}
