/* A driver for a temperature sensor, and the bus that it talks over. */
#ifndef THERMOMETER_H
#define THERMOMETER_H

#include <vfake/resource.h>

/* Each gives 0, or a negative errno. */
#define I2C_METHODS                                                                              \
    (int, write, (uint8_t, device), (const uint8_t *, bytes, VF_COUNTED(size)), (size_t, size)), \
        (int, read, (uint8_t, device), (uint8_t *, into, VF_OUT(VF_COUNTED(size))),              \
         (size_t, size))
VF_RESOURCE(i2c, I2C_METHODS);

/* The sensor's address on the bus, its registers, and the bit that starts a measurement. */
enum { SENSOR = 0x48, TEMPERATURE = 0, CONTROL = 1, MEASURING = 0x80 };

/* Measures once, in 256ths of a degree. It gives 0, or a negative errno. */
int thermometer_measure(i2c bus, int *temperature);

#endif
