/* The smallest useful test program, whose size ../firmware.c limits. */
#include <vfake/mock.h>
#include <vfake/test.h>

#include <malloc.h>

VF_MOCK_FUNCTION(int, gpio_read, (int, pin));

VF_TEST(reads_a_pin) {
    VF_STUB(gpio_read_mock, .when.pin = VF_EQ(4), .returns = 1);
    VF_ASSERT_EQ(gpio_read(4), 1);
    VF_ASSERT_CALLED(gpio_read_mock, 1);
}

/* The heap never shrinks, so its size at the end is its peak. */
__attribute__((destructor)) static void show_heap(void) {
    puts(mallinfo().arena <= 4096 ? "the heap fits" : "the heap is too large");
}
