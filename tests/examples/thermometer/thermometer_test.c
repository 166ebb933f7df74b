/* The driver on a tape of its bus, and a hand-written fake that the same tape holds to account.
 *
 * To make such a tape, run the driver on `i2c_tape_record(real_bus, TAPE)` where the sensor is. The
 * one here is written by hand, since this example has no hardware. */
#include <vfake/mock.h>
#include <vfake/tape.h>
#include <vfake/test.h>

#include <errno.h>

#include "thermometer.h"

VF_SUITE("example.thermometer");

VF_TWIN(i2c, I2C_METHODS);
VF_TAPE(i2c, I2C_METHODS);
VF_MOCK(i2c, I2C_METHODS);

#define TAPE "tests/examples/thermometer/measurement.tape"

VF_TEST(the_driver_reads_what_was_recorded) {
    int temperature = 0;
    VF_ASSERT_EQ(thermometer_measure(i2c_tape_replay(TAPE), &temperature), 0);
    VF_ASSERT_EQ(temperature, 21 * 256 + 128);
}

VF_TEST(the_driver_reports_any_failure_of_the_bus, .sweep = true) {
    const i2c stand_in = i2c_tape_replay(TAPE);
    i2c_mock *spy = i2c_spy_new(stand_in.impl);
    VF_FAULT_ALL(spy, -EIO);
    const int error =
        thermometer_measure(i2c_create_custom(stand_in.handle, &spy->impl), &(int){0});
    VF_ASSERT_EQ(error, vf_faulted() ? -EIO : 0);
}

/* ---- A tape knows only the calls that it has. A fake can be at any temperature. ---- */

typedef struct {
    i2c_impl impl;
    int temperature, busy_polls;
    uint8_t selected;
} fake_sensor;

static int write_register(i2c self, uint8_t device, const uint8_t *bytes, size_t size) {
    fake_sensor *sensor = VF_PROVIDER(fake_sensor, self);
    if (device != SENSOR || size == 0) return -ENXIO;
    sensor->selected = bytes[0];
    if (size > 1 && bytes[0] == CONTROL && bytes[1] & MEASURING) sensor->busy_polls = 12;
    return 0;
}

static int read_register(i2c self, uint8_t device, uint8_t *into, size_t size) {
    fake_sensor *sensor = VF_PROVIDER(fake_sensor, self);
    if (device != SENSOR || size != (sensor->selected == CONTROL ? 1U : 2U)) return -ENXIO;
    if (sensor->selected == CONTROL) return *into = sensor->busy_polls-- > 0 ? MEASURING : 0, 0;
    into[0] = (uint8_t)((unsigned)sensor->temperature >> 8);
    into[1] = (uint8_t)sensor->temperature;
    return 0;
}

static i2c sensor_at(int temperature) {
    fake_sensor *sensor =
        VF_NEW(fake_sensor, .impl = {.write = write_register, .read = read_register},
               .temperature = temperature);
    return i2c_create_custom(0, &sensor->impl);
}

VF_TEST(the_fake_answers_as_the_tape_does) { i2c_tape_check(sensor_at(21 * 256 + 128), TAPE); }

VF_TEST(the_driver_reads_a_frost) {
    int temperature = 0;
    VF_ASSERT_EQ(thermometer_measure(sensor_at(-5 * 256), &temperature), 0);
    VF_ASSERT_EQ(temperature, -5 * 256);
}
