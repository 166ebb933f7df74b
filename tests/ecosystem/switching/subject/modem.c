#include "modem.h"

enum { MOST_POLLS = 3, SIGNAL_CHANNEL = 4, NOISE_CHANNEL = 5 };

void modem_say(const char *text) {
    led(true);
    for (; *text; text++) uart_put(*text);
    led(false);
}

static bool becomes_ready(int port) {
    for (int poll = 0; poll < MOST_POLLS; poll++)
        if (port_ready(port)) return true;
    return false;
}

int modem_send(const char *packet, size_t size) {
    if (size == 0) return 0;
    power(true);
    const int port = port_open("modem");
    int status = -1;
    if (port < 0) {
        log_line("cannot open");
    } else {
        if (becomes_ready(port)) status = port_write(port, packet, size);
        port_close(port);
    }
    power(false);
    return status;
}

int modem_signal(void) {
    int level = 0, noise = 0;
    if (adc_read(SIGNAL_CHANNEL, &level) != 0) return -1;
    adc_read(NOISE_CHANNEL, &noise);
    return level > noise ? level - noise : 0;
}
