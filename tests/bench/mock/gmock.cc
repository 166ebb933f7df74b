#include <gmock/gmock.h>

#include "disk.h"

namespace {

struct mock_disk {
    MOCK_METHOD(int, write, (int unit, long offset, size_t size));
};

mock_disk *current;

int forward_write(int unit, long offset, size_t size) { return current->write(unit, offset, size); }

void expect_and_call(int calls) {
    mock_disk mock;
    current = &mock;
    EXPECT_CALL(mock, write(UNIT, OFFSET, SIZE)).Times(calls).WillRepeatedly(testing::Return(1));
    use_function(forward_write, static_cast<size_t>(calls));
    current = nullptr;
}

} // namespace

void gmock_calls(size_t count) {
    for (size_t done = 0; done < count; done += CALLS_PER_MOCK) expect_and_call(CALLS_PER_MOCK);
}

void gmock_lives(size_t count) {
    while (count--) expect_and_call(1);
}
