/* What a spy hands its provider, and fault points on every method. */
#include <vfake/mock.h>
#include <vfake/test.h>

#include <errno.h>

#include "support/shell.h"

VF_SUITE("unit.mock.spies");

VF_RESOURCE_TYPE(heap);
VF_RESOURCE_METHODS(heap, (int, add, (heap, other)),
                    (int, add_all, (const heap *, others, VF_COUNTED(count)), (int, count)),
                    (long long, size));

/* The order differs on purpose. */
VF_MOCK(heap, (long long, size),
        (int, add_all, (const heap *, others, VF_COUNTED(count)), (int, count)),
        (int, add, (heap, other)));

typedef struct {
    heap_impl impl;
    int sizes[2];
} fake_heaps;

static long long size(heap self) { return VF_PROVIDER(fake_heaps, self)->sizes[self.handle]; }

static int add(heap self, heap other) { return (int)(size(self) + size(other)); }

static int add_all(heap self, const heap *others, int count) {
    return count ? (int)size(*others) + add_all(self, others + 1, count - 1) : 0;
}

static const fake_heaps fake = {{.add = add, .add_all = add_all, .size = size}, {1, 20}};

VF_TEST(the_provider_gets_its_own_resources) {
    heap_mock *spy = heap_spy_new(&fake.impl);
    const heap both[] = {heap_create_custom(0, &spy->impl), heap_create_custom(1, &spy->impl)};
    VF_ASSERT_EQ(heap_add(both[0], both[1]), 21);
    VF_ASSERT_EQ(heap_add_all(both[0], both, 2), 21);
    VF_ASSERT_EQ(heap_size(both[1]), 20);
    VF_ASSERT_PROVIDER(both[1], &spy->impl);
    VF_ASSERT_CALLED(spy->add, 1, .other = VF_SAME(both[1]));
    VF_ASSERT_CALLED(spy->size, 1);
}

VF_TEST(another_providers_resources_go_in_as_they_are) {
    static const fake_heaps other = {{.size = size}, {300, 0}};
    heap_mock *spy = heap_spy_new(&fake.impl);
    const heap own = heap_create_custom(0, &spy->impl),
               foreign = heap_create_custom(0, &other.impl);
    VF_ASSERT_EQ(heap_add(own, foreign), 301);
    VF_ASSERT_EQ(heap_add_all(own, (heap[]){foreign, own}, 2), 301);
    VF_ASSERT_EQ(heap_add_all(own, NULL, 0), 0);
}

#define FINDER_METHODS (void *, block), (const char *, title), (int, count)
VF_RESOURCE(finder, FINDER_METHODS);
VF_MOCK(finder, FINDER_METHODS);

VF_TEST(null_is_a_fault_of_any_pointer_and_a_text_only_of_texts, .sweep = true,
        .variants = "null,text") {
    finder_mock *mock = finder_mock_new();
    const finder it = finder_create_custom(0, &mock->impl);
    const bool is_null = *vf_variant() == 'n';
    VF_STUB(mock->block, .returns = mock);
    VF_STUB(mock->title, .returns = "real");
    VF_STUB(mock->count, .returns = 1);
    if (is_null)
        VF_FAULT_ALL(mock, NULL);
    else
        VF_FAULT_ALL(mock, (const char *)"fault");
    VF_ASSERT(finder_count(it) == 1 && !vf_faulted());
    const void *block = finder_block(it);
    VF_ASSERT_EQ(block == NULL, vf_faulted() && is_null);
    VF_ASSERT(is_null || !vf_faulted());
    const char *name = finder_title(it);
    if (block) VF_ASSERT_EQ(name, !vf_faulted() ? "real" : is_null ? NULL : "fault");
}

VF_TEST(a_stub_can_forward) {
    heap_mock *spy = heap_spy_new(&fake.impl);
    const heap first = heap_create_custom(0, &spy->impl);
    VF_STUB(spy->add, .returns = -1);
    VF_STUB(spy->add, .times = 1, .forwards = true);
    VF_ASSERT_EQ(heap_add(first, first), 2);
    VF_ASSERT_EQ(heap_add(first, first), -1);
}

VF_TEST(each_method_of_a_result_type_is_a_fault_point, .sweep = true, .faults = "heap.add") {
    heap_mock *spy = heap_spy_new(&fake.impl);
    const heap first = heap_create_custom(0, &spy->impl);
    VF_FAULT_ALL(spy, -EIO);
    VF_ASSERT_EQ(heap_size(first), 1);
    VF_ASSERT_EQ(heap_add(first, first), vf_faulted() ? -EIO : 2);
}

VF_TEST(a_sweep_must_reach_each_fault_stub_that_it_is_about) {
    const char *output = shell(SPECIMEN("unit/mock", "sweeps")).output;
    VF_ASSERT_CONTAINS(output, "FAIL  sweeps.never_matched\n");
    VF_ASSERT_CONTAINS(output, "FAIL  sweeps.only_while_paused\n");
    VF_ASSERT_CONTAINS(output, "is a fault point that the sweep never reached");
    VF_ASSERT_CONTAINS(output, "1 passed, 2 failed");
}
