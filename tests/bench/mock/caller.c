#include <stdlib.h>

#include "disk.h"

void use_disk(disk target, size_t calls) {
    while (calls--)
        if (disk_write(target, UNIT, OFFSET, SIZE) != 1) abort();
}

void use_function(int (*write)(int unit, long offset, size_t size), size_t calls) {
    while (calls--)
        if (write(UNIT, OFFSET, SIZE) != 1) abort();
}
