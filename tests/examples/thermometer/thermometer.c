#include "thermometer.h"

#include <errno.h>

enum { MOST_POLLS = 100 };

int thermometer_measure(i2c bus, int *temperature) {
    uint8_t bytes[2] = {CONTROL, MEASURING};
    int error = i2c_write(bus, SENSOR, bytes, 2);
    for (int polls = 0; !error; polls++) {
        error = polls < MOST_POLLS ? i2c_read(bus, SENSOR, bytes, 1) : -ETIMEDOUT;
        if (!(bytes[0] & MEASURING)) break;
    }
    if (!error) error = i2c_write(bus, SENSOR, (const uint8_t[]){TEMPERATURE}, 1);
    if (!error) error = i2c_read(bus, SENSOR, bytes, 2);
    if (!error) *temperature = (int16_t)(bytes[0] << 8 | bytes[1]);
    return error;
}
