#include <vfake/mock.h>

#include "disk.h"

VF_MOCK(disk, DISK_METHODS);

#define THREE_MATCHERS \
    .when.unit = VF_EQ(UNIT), .when.offset = VF_EQ(OFFSET), .when.size = VF_EQ(SIZE)

template <class Stub> static void stub_and_call(size_t count, Stub stub) {
    for (size_t done = 0; done < count; done += CALLS_PER_MOCK) {
        disk_mock *mock = disk_mock_new();
        stub(mock);
        use_disk(disk_create_custom(1, &mock->impl), CALLS_PER_MOCK);
        disk_mock_free(mock);
    }
}

void cpp_calls(size_t count) {
    stub_and_call(count, [](auto *mock) { VF_STUB(mock->write, THREE_MATCHERS, .returns = 1); });
}

void cpp_lambda_calls(size_t count) {
    const auto answer = [count](disk, int unit, long, size_t) { return unit && count; };
    stub_and_call(count, [&](auto *mock) { VF_STUB(mock->write, THREE_MATCHERS, .does = answer); });
}
