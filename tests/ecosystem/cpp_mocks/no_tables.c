/* No exception can pass this file's frames: see rules.mk. */
#include "board.h"

void blink_forever_without_unwind_tables(void) {
    for (;;) delay(500);
}
