#include "board.h"

VF_MOCK_FUNCTION_DEFINE(int, gpio_read, (int, pin));
VF_MOCK_PRINTF_DEFINE(void, log_line, (int, level));
