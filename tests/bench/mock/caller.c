/* The code under test. Its own file keeps the compiler from seeing which double it calls. */
#include <stdlib.h>

#include "disk.h"

const unsigned char packet[PACKET_SIZE] = {0x7E, 1, 2, 3, [PACKET_SIZE - 1] = 0x7E};

#define REPEAT(times, call)              \
    for (size_t i = 0; i < (times); i++) \
        if ((call) != 1) abort()

void use_disk(disk target, size_t calls) { REPEAT(calls, disk_write(target, UNIT, OFFSET, SIZE)); }

void use_drive(const drive *target, size_t calls) {
    REPEAT(calls, target->api->write(target, UNIT, OFFSET, SIZE));
}

void use_function(write_function *write, size_t calls) { REPEAT(calls, write(UNIT, OFFSET, SIZE)); }

void use_disks_by_turns(disk first, disk second, write_function *third, size_t rounds) {
    REPEAT(rounds, disk_write(first, UNIT, OFFSET, SIZE) & disk_write(second, UNIT, OFFSET, SIZE) &
                       third(UNIT, OFFSET, SIZE));
}

void use_functions_by_turns(write_function *const three[3], size_t rounds) {
    REPEAT(rounds, three[0](UNIT, OFFSET, SIZE) & three[1](UNIT, OFFSET, SIZE) &
                       three[2](UNIT, OFFSET, SIZE));
}

void use_units(disk target, int units, size_t calls) {
    REPEAT(calls, disk_write(target, (int)((unsigned)i * 7919 % (unsigned)units), OFFSET, SIZE));
}

void use_locate(disk target, size_t calls) {
    REPEAT(calls, disk_locate(target, UNIT, OFFSET, SIZE).z);
}

void use_open(disk target, size_t calls) { REPEAT(calls, disk_open(target, PATH)); }

void use_open_function(int (*open)(const char *path), size_t calls) { REPEAT(calls, open(PATH)); }

void use_send(disk target, size_t calls) {
    REPEAT(calls, disk_send(target, packet, sizeof packet));
}

void use_send_function(int (*send)(const void *data, size_t size), size_t calls) {
    REPEAT(calls, send(packet, sizeof packet));
}

int raw_write(int unit, long offset, size_t size) { return unit && offset && size; }
