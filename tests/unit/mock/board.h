/* Mocks of functions that one source file defines and others use. */
#ifndef VFAKE_TESTS_MOCK_BOARD_H
#define VFAKE_TESTS_MOCK_BOARD_H

#include <vfake/mock.h>

VF_MOCK_FUNCTION_DECLARE(int, gpio_read, (int, pin));
VF_MOCK_PRINTF_DECLARE(void, log_line, (int, level));

#endif
