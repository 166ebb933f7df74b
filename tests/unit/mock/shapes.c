/* Every shape of parameter and result. tests/unit/mock/compiler.c builds it with users' flags too.
 */
#include <vfake/mock.h>
#include <vfake/test.h>

VF_SUITE("unit.mock.shapes");

typedef unsigned char digest[4];
typedef enum { RED, GREEN } colour;
typedef struct {
    char bytes[5000];
} large;
typedef struct {
    const int id;
} fixed;
typedef struct {
    _Alignas(64) int lane;
} aligned;
typedef struct hidden hidden;

// clang-format off
#define SHAPES_METHODS                                                                       \
    (int, constant, (const int, n), (char *const, text), (volatile int, flag)),              \
    (void, arrays, (float[3], out), (int[2][3], grid), (digest, sum, VF_POINTEE), (char *[], argv)), \
    (int, listed, (const char *, format), (va_list, args)),                                  \
    (int (*)(int), pick, (int (*)(void *, int), visit), (void (*)(void), done)),             \
    (void (*)(int), handler),                                                                \
    (large, grow, (large, from)),                                                            \
    (fixed, keep, (fixed, value), (aligned, wide)),                                          \
    (colour, paint, (colour, with), (bool, twice), (long double, ratio)),                    \
    (void *, map, (volatile void **, out), (hidden *restrict, opaque)),                      \
    (size_t, count, (int, count), (int, times), (int, handle), (int, returns), (int, calls))
// clang-format on
VF_RESOURCE(shapes, SHAPES_METHODS);
VF_MOCK(shapes, SHAPES_METHODS); // NOLINT(*.Padding): a record follows the parameters' order.

VF_RESOURCE(bare);
VF_MOCK(bare);

VF_MOCK_FUNCTION(void (*)(int), on_signal, (const int, number), (void (*)(int), handler));
VF_MOCK_FUNCTION(fixed, next_fixed, (int[2][3], grid, VF_POINTEE), (va_list, args));

#define MOCK_SHAPES                        \
    shapes_mock *mock = shapes_mock_new(); \
    const shapes it = shapes_create_custom(1, &mock->impl)

VF_TEST(qualifiers_enums_and_awkward_names) {
    MOCK_SHAPES;
    volatile void *mapped = NULL;
    VF_STUB(mock->constant, .when.n = VF_EQ(1), .when.flag = VF_EQ(2), .returns = 3);
    VF_STUB(mock->paint, .when.with = VF_EQ(RED), .when.twice = VF_EQ(true),
            .when.ratio = VF_EQ(0.1L), .returns = GREEN);
    VF_STUB(mock->map, VF_SETS(out, mock), .returns = mock);
    VF_STUB(mock->count, .when.count = VF_EQ(1), .when.times = VF_EQ(2), .when.handle = VF_EQ(3),
            .when.returns = VF_EQ(4), .returns = 9);
    VF_ASSERT_EQ(shapes_constant(it, 1, NULL, 2), 3);
    VF_ASSERT_EQ(shapes_paint(it, RED, true, 0.1L), GREEN);
    VF_ASSERT_EQ(shapes_map(it, &mapped, NULL), mock);
    VF_ASSERT(mapped == mock);
    VF_ASSERT_EQ(shapes_count(it, 1, 2, 3, 4, 5) + shapes_count(it, 1, 2, 3, 4, 5), 18);
    VF_ASSERT_EQ(VF_CALL(mock->count, 1).calls, 5);
}

VF_TEST(arrays) {
    MOCK_SHAPES;
    float out[3] = {0};
    int grid[2][3] = {{0}};
    digest sum = {1, 2, 3, 4};
    VF_STUB(mock->arrays, VF_SETS_ITEMS(out, 1, 2, 3), VF_SETS(grid, {7, 8, 9}));
    shapes_arrays(it, out, grid, sum, NULL);
    sum[3] = 0;
    VF_ASSERT_EQ(out[2], 3);
    VF_ASSERT_EQ(VF_CALL(mock->arrays, 0).grid[0][2], 9);
    VF_ASSERT_CALLED(mock->arrays, 1, .sum = VF_BYTES_EQ("\1\2\3\4", 4), .out = VF_EQ(out));
}

static int first_of_list(shapes self, const char *format, va_list args) {
    (void)self, (void)format;
    return va_arg(args, int);
}

static int call_listed(shapes it, const char *format, ...) {
    va_list args;
    va_start(args, format);
    const int first = shapes_listed(it, format, args);
    va_end(args);
    return first;
}

static int twice(int n) { return 2 * n; }

static void nothing(void) {}

VF_TEST(lists_and_function_pointers) {
    MOCK_SHAPES;
    VF_STUB(mock->listed, .does = first_of_list);
    VF_STUB(mock->pick, .when.visit = VF_NULL, .when.done = VF_EQ(nothing), .returns = twice);
    VF_LENIENT(on_signal_mock);
    VF_ASSERT_EQ(call_listed(it, "%d", 42), 42);
    VF_ASSERT_EQ(shapes_pick(it, NULL, nothing)(4), 8);
    VF_ASSERT(on_signal(2, NULL) == NULL);
}

VF_TEST(structs_by_value) {
    MOCK_SHAPES;
    VF_STUB(mock->grow, .returns.bytes[4999] = 'z');
    VF_STUB(mock->keep, .returns = {.id = 5});
    for (int i = 0; i < 20; i++) {
        VF_ASSERT_EQ(shapes_grow(it, (large){.bytes[4999] = 'a'}).bytes[4999], 'z');
        VF_ASSERT_EQ(shapes_keep(it, (fixed){i}, (aligned){-i}).id, 5);
        VF_ASSERT_EQ((uintptr_t)mock->keep.calls % 64, 0);
    }
    VF_ASSERT_EQ(VF_CALL(mock->grow, 19).from.bytes[4999], 'a');
    VF_ASSERT_EQ(VF_CALL(mock->keep, 3).value.id, 3);
    VF_ASSERT_EQ(mock->keep.calls[19].wide.lane, -19);
}

VF_TEST(a_resource_with_no_methods) {
    bare_mock *mock = bare_mock_new();
    VF_ASSERT_OK(bare_dispose(bare_create_custom(1, &mock->impl)));
    VF_ASSERT_CALLED_WITHIN(mock->dispose, 1, 1);
    VF_ASSERT_NO_OTHER_CALLS(mock);
}

typedef struct {
    _Alignas(256) int lane;
} very_aligned;

VF_MOCK_STATIC(void, align, (very_aligned, value)); // NOLINT(*.Padding): as above.

VF_TEST(a_history_is_as_aligned_as_its_parameters) {
    for (int i = 0; i < 300; i++) {
        bare_mock *other = bare_mock_new();
        VF_STUB(other->dispose);
        align((very_aligned){i});
        VF_ASSERT_EQ((uintptr_t)align_mock.calls % 256, 0);
    }
    for (int i = 0; i < 300; i++) VF_ASSERT_EQ(align_mock.calls[i].value.lane, i);
}
