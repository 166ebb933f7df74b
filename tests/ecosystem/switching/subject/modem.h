/* A small driver, and the hardware layer that its two test suites replace. */
#ifndef VFAKE_TESTS_MODEM_H
#define VFAKE_TESTS_MODEM_H

#include <stdbool.h>
#include <stddef.h>

void modem_say(const char *text);
int modem_send(const char *packet, size_t size);
int modem_signal(void);

void uart_put(char c);
void power(bool on);
void led(bool on);
void log_line(const char *text);
int port_open(const char *name);
bool port_ready(int port);
int port_write(int port, const void *data, size_t size);
void port_close(int port);
int adc_read(int channel, int *level);

#endif
