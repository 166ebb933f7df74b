#include "save_client.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ATTEMPTS = 5, STATUS_OK = 200, STATUS_BUSY = 503 };

/* Takes a number and the space after it. */
static bool take_number(const char **text, int *number) {
    char *end = NULL;
    const long long value = strtoll(*text, &end, 10);
    if (end == *text || *end != ' ' || value < INT_MIN || value > INT_MAX) return false;
    *number = (int)value;
    *text = end + 1;
    return true;
}

static save_result read_reply(save_client *client) {
    char line[sizeof client->message];
    for (size_t length = 0; length < sizeof line; length++) {
        if (vf_stream_read_all(client->server, &line[length], 1) != 1) return SAVE_DISCONNECTED;
        if (line[length] != '\n') continue;
        line[length] = '\0';
        const char *rest = line;
        if (!take_number(&rest, &client->status)) return SAVE_BAD_REPLY;
        memcpy(client->message, rest, strlen(rest) + 1);
        return client->status == STATUS_OK ? SAVE_OK : SAVE_REFUSED;
    }
    return SAVE_BAD_REPLY;
}

static void back_off(vf_clock clock, int64_t delay) {
    const int64_t deadline = vf_clock_monotonic(clock) + delay;
    while (vf_clock_sleep_until(clock, deadline) == -EINTR) continue;
}

static save_result exchange(save_client *client, const char *request) {
    for (int attempt = 1;; attempt++) {
        if (vf_stream_write_all(client->server, request, strlen(request)) != 0)
            return SAVE_DISCONNECTED;
        const save_result result = read_reply(client);
        if (result != SAVE_REFUSED || client->status != STATUS_BUSY || attempt == MOST_ATTEMPTS)
            return result;
        back_off(client->clock, VF_SECOND << (attempt - 1));
    }
}

save_result save_game(save_client *client, int slot, const saved_game *game) {
    if (!game->player[0] || strchr(game->player, '\n')) return SAVE_INVALID;
    char request[128];
    snprintf(request, sizeof request, "SAVE %d %d %d %s\n", slot, game->level, game->score,
             game->player);
    return exchange(client, request);
}

save_result load_game(save_client *client, int slot, saved_game *game) {
    char request[32];
    snprintf(request, sizeof request, "LOAD %d\n", slot);
    const save_result result = exchange(client, request);
    if (result != SAVE_OK) return result;

    saved_game loaded = {0};
    const char *rest = client->message;
    if (!take_number(&rest, &loaded.level) || !take_number(&rest, &loaded.score) || !*rest ||
        strlen(rest) >= sizeof loaded.player)
        return SAVE_BAD_REPLY;
    memcpy(loaded.player, rest, strlen(rest));
    *game = loaded;
    return SAVE_OK;
}
