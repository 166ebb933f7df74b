#include <vfake/test.h>

#include <stdarg.h>
#include <string.h>

VF_SUITE("unit.resource");

VF_RESOURCE(counter, (int, value), (void, add, (int, amount)), (void *, address));

typedef struct {
    int before_the_vtable;
    counter_impl impl;
    int total;
    bool disposed;
    const char *name;
} fake_counter;

static int value(counter self) {
    VF_REQUIRE_LIVE(self);
    return VF_PROVIDER(fake_counter, self)->total;
}

static void add(counter self, int amount) { VF_PROVIDER(fake_counter, self)->total += amount; }

static vf_status dispose(vf_resource self) {
    VF_PROVIDER(fake_counter, self)->disposed = true;
    return VF_OK;
}

static bool is_disposed(vf_resource self) { return VF_PROVIDER(fake_counter, self)->disposed; }

static const char *name(vf_resource self) { return VF_PROVIDER(fake_counter, self)->name; }

static fake_counter *new_fake(const char *title) {
    return VF_NEW(fake_counter, .name = title,
                  .impl = {.base = {.dispose = dispose, .is_disposed = is_disposed, .name = name},
                           .value = value,
                           .add = add});
}

VF_TEST(forwarders_reach_the_provider) {
    const counter it = counter_create_custom(1, &new_fake(NULL)->impl);
    counter_add(it, 2);
    counter_add(it, 3);
    VF_ASSERT_EQ(counter_value(it), 5);
}

VF_TEST(any_handle_round_trips) {
    const counter_impl impl = {0};
    VF_ASSERT_EQ(counter_extract_handle(counter_create_custom(0, &impl)), 0);
    VF_ASSERT_EQ(counter_extract_handle(counter_create_custom(UINT64_MAX, &impl)), UINT64_MAX);
    const counter by_pointer = counter_create_custom(vf_handle_from_pointer(&impl), &impl);
    VF_ASSERT_EQ(vf_handle_to_pointer(counter_extract_handle(by_pointer)), &impl);
    VF_ASSERT_HANDLE(by_pointer, &impl);
    VF_ASSERT_EQ(counter_extract_impl(by_pointer), &impl);
}

VF_TEST(equal_needs_the_same_handle_and_provider) {
    const fake_counter *a = new_fake(NULL), *b = new_fake(NULL);
    const counter one = counter_create_custom(1, &a->impl);
    VF_ASSERT(counter_equal(one, counter_create_custom(1, &a->impl)));
    VF_ASSERT(!counter_equal(one, counter_create_custom(2, &a->impl)));
    VF_ASSERT(!counter_equal(one, counter_create_custom(1, &b->impl)));
}

VF_TEST(base_has_defaults) {
    const counter_impl impl = {0};
    const counter it = counter_create_custom(3, &impl);
    VF_ASSERT_OK(counter_dispose(it));
    VF_ASSERT_EQ(counter_name(it), "");
    VF_ASSERT_EQ(counter_description(it).text, "counter #3");
    VF_ASSERT_EQ(counter_name(counter_create_custom(1, &new_fake(NULL)->impl)), "");
}

VF_TEST(a_method_left_out_panics_and_names_it) {
    const counter it = counter_create_custom(4, &new_fake("hits")->impl);
    VF_ASSERT_PANICS(VF_ERR_UNIMPLEMENTED, counter_address(it));
    VF_ASSERT_STARTS_WITH(vf_last_error(), "counter_address on counter \"hits\" #4");
}

VF_TEST(a_zeroed_resource_is_invalid_everywhere) {
    const counter none = {0};
    VF_ASSERT_PANICS(VF_ERR_INVALID, counter_create_custom(1, NULL));
    VF_ASSERT_CONTAINS(vf_last_error(), "null impl");
    VF_ASSERT_PANICS(VF_ERR_INVALID, counter_value(none));
    VF_ASSERT_CONTAINS(vf_last_error(), "counter_value on a zeroed counter");
    VF_ASSERT_PANICS(VF_ERR_INVALID, counter_extract_handle(none));
    VF_ASSERT_PANICS(VF_ERR_INVALID, counter_extract_impl(none));
    VF_ASSERT_PANICS(VF_ERR_INVALID, counter_name(none));
    VF_ASSERT_PANICS(VF_ERR_INVALID, VF_PROVIDER(fake_counter, none));
    VF_ASSERT_STATUS(counter_dispose(none), VF_ERR_INVALID);
    VF_ASSERT_EQ(counter_description(none).text, "a zeroed counter");
}

VF_TEST(a_disposed_fake_is_guarded) {
    const counter it = counter_create_custom(1, &new_fake("hits")->impl);
    VF_ASSERT_OK(vf_resource_dispose(counter_as_resource(it)));
    VF_ASSERT_DISPOSED(it);
    VF_ASSERT_PANICS(VF_ERR_DISPOSED, counter_value(it));
    VF_ASSERT_PANICS(VF_ERR_DISPOSED, counter_extract_handle(it));
    VF_ASSERT_PANICS(VF_ERR_DISPOSED, counter_name(it));
    VF_ASSERT_EQ(counter_description(it).text, "counter #1");
}

VF_TEST(descriptions_cut_long_names_between_characters) {
    const char *long_name = vf_format("%063d\xc3\xa9 and more", 0);
    const counter it = counter_create_custom(UINT64_C(1) << 32, &new_fake(long_name)->impl);
    VF_ASSERT_EQ(counter_description(it).text, vf_format("counter \"%063d...\" #0x100000000", 0));
    VF_ASSERT_EQ(vf_resource_name(counter_as_resource(it)), long_name);
}

VF_TEST(erasing_evaluates_once) {
    const counter both[2] = {counter_create_custom(1, &new_fake(NULL)->impl)};
    int at = 0;
    VF_ASSERT_EQ(VF_AS_RESOURCE(both[at++]).handle, 1);
    VF_ASSERT_EQ(at, 1);
}

VF_RESOURCE_TYPE(hen);
VF_RESOURCE_TYPE(egg);
VF_RESOURCE_METHODS(hen, (egg, lay));
VF_RESOURCE_METHODS(egg, (hen, hatch, (hen, hen)));

static hen hatch(egg self, hen mother) { return hen_create_custom(self.handle, mother.impl); }

static egg lay(hen self) {
    static const egg_impl impl = {.hatch = hatch};
    return egg_create_custom(self.handle + 1, &impl);
}

VF_TEST(two_resources_can_name_each_other) {
    const hen_impl impl = {.lay = lay};
    const hen first = hen_create_custom(1, &impl);
    VF_ASSERT_HANDLE(egg_hatch(hen_lay(first), first), 2);
}

VF_RESOURCE(token);
VF_RESOURCE(shapes,
            (int, visit, (int (*)(void *, int), visit), (float[3], out), (const int, n),
             (va_list, args)),
            (void (*)(int), callback), (void (*)(int, int), wider_callback),
            (int, save, (const char *, path, VF_STRING), (const void *, data, VF_BYTES(handle)),
             (size_t, handle)));

static int visit(shapes self, int (*function)(void *, int), float out[3], const int n,
                 va_list args) {
    (void)self;
    out[2] = 1.5F;
    return function(NULL, n) + va_arg(args, int);
}

static int doubled(void *unused, int n) { return unused ? 0 : 2 * n; }

static int call_visit(shapes it, float out[3], ...) {
    va_list args;
    va_start(args, out);
    const int result = shapes_visit(it, doubled, out, 4, args);
    va_end(args);
    return result;
}

VF_TEST(any_type_can_be_spelled_in_place) {
    const shapes_impl impl = {.visit = visit};
    float out[3] = {0};
    VF_ASSERT_EQ(call_visit(shapes_create_custom(0, &impl), out, 100), 108);
    VF_ASSERT_EQ(out[2], 1.5);
    VF_ASSERT_EQ(sizeof(token_impl), sizeof(vf_impl));
}

VF_TEST(an_error_can_wrap_the_last_one) {
    vf_error(VF_ERR_INVALID, "inner");
    VF_ASSERT_STATUS(vf_error(VF_ERR_FAKE, "outer: %s", vf_last_error()), VF_ERR_FAKE);
    VF_ASSERT_EQ(vf_last_error(), "outer: inner");
    VF_ASSERT_EQ(vf_status_name(VF_ERR_IN_USE), "VF_ERR_IN_USE");
    VF_ASSERT_EQ(vf_status_name((vf_status)99), "an unknown status");
}

static counter first_of(const counter *counters) { return counters[0]; }

VF_TEST(erasing_takes_a_compound_literal_of_locals) {
    const counter local = counter_create_custom(5, &new_fake(NULL)->impl);
    VF_ASSERT_HANDLE(first_of((counter[]){local}), 5);
}
