/* A stub never keeps the address of a compound literal in its options. */
#include <vfake/data.h>

#include "verdict.h"

VF_SUITE("unit.mock.literals");

typedef struct {
    int baud, *extra;
} config;
typedef int pair[2];
typedef struct {
    pair items;
} holder;

VF_BUILDER(config, (baud, 9600));

#define CONFIG(baud) \
    &(config) { baud, NULL }

VF_MOCK_STATIC(const config *, find);
VF_MOCK_STATIC(config, load);
VF_MOCK_STATIC(int *, numbers);
VF_MOCK_STATIC(int, open_port, (const config *, wanted), (config **, out), (int *, status));

#define PORT_METHODS (config *, settings)
VF_RESOURCE(port, PORT_METHODS);
VF_MOCK(port, PORT_METHODS);

static config *same(config *it) { return it; }

static config *copy_of(const config *it) { return VF_NEW(config, it->baud, it->extra); }

VF_MOCK_FUNCTION(void, put_bytes, (const uint8_t *, bytes, VF_BYTES(size)), (size_t, size));

static bool is_any(const void *argument, void *context) { return argument != context; }

// clang-format off
#define REFUSED(name, ...) FAILS(name, "a compound literal ends with this statement", __VA_ARGS__)
REFUSED(a_result, VF_STUB(find_mock, .returns = &(config){9600, NULL}))
REFUSED(one_from_a_macro, VF_EXPECT(find_mock, .returns = (CONFIG(1))))
REFUSED(one_behind_a_cast, VF_STUB(find_mock, .returns = (const config *)(CONFIG(1))))
REFUSED(an_array, VF_STUB(numbers_mock, .returns = (int[]){1, 2}))
REFUSED(a_typedef_of_an_array, VF_STUB(numbers_mock, .returns = (pair){1, 2}))
REFUSED(a_member_that_is_an_array, VF_STUB(numbers_mock, .returns = (holder){{1, 2}}.items))
REFUSED(one_of_several_results, VF_STUB(find_mock, VF_RETURNS_EACH(NULL, CONFIG(1))))
REFUSED(one_inside_a_struct, VF_STUB(load_mock, .returns = {1, &(int){2}}))
REFUSED(one_inside_a_new_struct, VF_STUB(find_mock, .returns = VF_NEW(config, 1, &(int){2})))
REFUSED(one_that_a_function_gives_back, VF_STUB(find_mock, .returns = same(CONFIG(1))))
REFUSED(one_inside_a_built_struct, VF_STUB(load_mock, .returns = VF_BUILD(config, .extra = &(int){2})))
REFUSED(one_behind_a_built_struct, VF_STUB(find_mock, .returns = &VF_BUILD(config, .extra = &(int){2})))
REFUSED(one_that_is_drawn, VF_STUB(numbers_mock, .returns = VF_ANY_OF(int *, &(int){2})))
REFUSED(the_address_of_a_draw, VF_STUB(numbers_mock, .returns = &VF_ANY_OF(int, 1, 2)))
REFUSED(an_array_in_a_draw, VF_STUB(numbers_mock, .returns = VF_ANY_OF(holder, {{1, 2}}).items))
REFUSED(a_context, VF_STUB(find_mock, .context = CONFIG(1)))
REFUSED(a_context_that_a_function_gives_back, VF_STUB(find_mock, .context = same(CONFIG(1))))
REFUSED(an_output, VF_STUB(open_port_mock, VF_SETS(out, CONFIG(1))))
REFUSED(an_output_that_a_function_gives_back, VF_STUB(open_port_mock, VF_SETS(out, same(CONFIG(1)))))
REFUSED(a_predicates_context, VF_STUB(open_port_mock, .when.wanted = VF_NOT(VF_WHERE(is_any, CONFIG(1)))))
REFUSED(a_fault, VF_FAULT_ALL(port_mock_new(), &(config){1, NULL}))
FAILS(an_address_to_forbid, "no argument has the address", VF_STUB(open_port_mock, .when.wanted = VF_EQ(CONFIG(1)), .times = 0))
FAILS(a_cast_text_to_count, "drop the cast", VF_ASSERT_CALLED(open_port_mock, 0, .wanted = VF_EQ((const void *)"a")))
FAILS(a_cast_text_to_forbid, "drop the cast", VF_STUB(open_port_mock, .when.wanted = VF_NOT(VF_NE((const uint8_t *)"a" "b")), .times = 0))
FAILS(an_array_against_a_copy, "an array would be", static const uint8_t plain[1] = {1}; put_bytes((uint8_t[]){1}, 1); VF_ASSERT_NE(VF_CALL(put_bytes_mock, 0).bytes, plain))
FAILS(an_address_to_count, "no argument has the address", VF_ASSERT_CALLED(open_port_mock, 0, .wanted = VF_EQ(CONFIG(1))))
// clang-format on

VF_TEST(one_that_is_only_read_is_allowed) {
    int local = 7, status = 0;
    config near = {0};
    VF_STUB(load_mock, .returns = (config){1, &local});
    VF_ASSERT_EQ(*load().extra, 7);
    VF_STUB(find_mock, .returns = copy_of(CONFIG(2)), .context = &near);
    VF_ASSERT_EQ(find()->baud, 2);
    VF_STUB(find_mock, .returns = VF_NEW(config, 3, &local));
    VF_ASSERT_EQ(find()->baud, 3);
    VF_STUB(find_mock, VF_RETURNS_EACH(&near, NULL));
    VF_ASSERT_EQ(find(), &near);
    VF_STUB(open_port_mock, .returns = (int[]){4, 5}[1] + (CONFIG(1))->baud + *&(int){1});
    VF_ASSERT_EQ(open_port(NULL, NULL, NULL), 7);
    VF_STUB(open_port_mock, .when.wanted = VF_WHERE(is_any, &local), VF_SETS(out, &near),
            VF_WRITES(status, (int[]){6}, sizeof(int)), .returns = sizeof(CONFIG(1)));
    VF_ASSERT_EQ(open_port(&near, NULL, &status), sizeof(config *));
    VF_ASSERT_EQ(status, 6);
}

VF_TEST(a_local_may_stand_beside_generated_values) {
    int local = 7;
    VF_STUB(load_mock, .returns = VF_BUILD(config, .extra = &local));
    VF_ASSERT_EQ(load().extra, &local);
    VF_STUB(load_mock, .returns = {(int)vf_any_int(1, 9), &local});
    VF_ASSERT_EQ(load().extra, &local);
    VF_STUB(load_mock, VF_RETURNS_EACH({VF_ANY_OF(int, 1, 2), &local}));
    VF_ASSERT_EQ(load().extra, &local);
    VF_STUB(numbers_mock, .returns = VF_ANY_OF(int *, &local), .context = VF_ANY_OF(int *, &local));
    VF_ASSERT_EQ(numbers(), &local);
}

VF_TEST(a_drawn_array_outlasts_the_statement) {
    for (int i = 1; i <= 2; i++)
        VF_STUB(numbers_mock, .times = 1, .returns = VF_ANY_OF(pair, {i, i}));
    VF_ASSERT_EQ(*numbers(), 1);
    VF_ASSERT_EQ(*numbers(), 2);
}
