#include "fake_server.h"

#include <vfake/check/scope.h>

#include <stdio.h>
#include <string.h>

enum { READ, WRITE };
static const vf_operation operations[] = {{"server.read", ECONNRESET, false},
                                          {"server.write", EPIPE, false}};

static const char *carry_out(fake_server *server, bool is_save) {
    const int slot = server->last_request.slot;
    if (slot < 0 || slot >= FAKE_SERVER_SLOTS) return "400 no such slot\n";
    saved_game *game = &server->slots[slot];
    if (is_save) {
        *game = server->last_request.game;
        return "200 saved\n";
    }
    if (!game->player[0]) return "404 the slot is empty\n";
    return vf_format("200 %d %d %s\n", game->level, game->score, game->player);
}

static const char *answer(fake_server *server, const char *request) {
    int slot = 0;
    saved_game game = {0};
    const bool is_save = sscanf(request, "SAVE %d %d %d%*1[ ]%31[^\n]", &slot, &game.level,
                                &game.score, game.player) == 4;
    if (!is_save && sscanf(request, "LOAD %d", &slot) != 1) {
        vf_record_failure(VF_HERE, "the fake server can't parse \"%s\"", request);
        return "400 bad request\n";
    }
    server->saves += is_save;
    server->loads += !is_save;
    server->last_request.slot = slot;
    server->last_request.game = game;
    if (server->forced_replies_left == 0) return carry_out(server, is_save);
    server->forced_replies_left--;
    return server->forced_reply;
}

/* It takes one byte at a time, as any stream may. */
static ptrdiff_t receive(vf_stream self, const void *bytes, size_t size) {
    fake_server *server = VF_PROVIDER(fake_server, self);
    const int error = size ? vf_failures_check(&server->failures, WRITE) : 0;
    if (error || size == 0) return error;
    const char byte = *(const char *)bytes;
    if (byte == '\n')
        server->unread = vf_format("%s%s", server->unread, answer(server, server->request));
    server->request = byte == '\n' ? "" : vf_format("%s%c", server->request, byte);
    return 1;
}

/* With nothing to say, it hangs up. */
static ptrdiff_t send_reply(vf_stream self, void *buffer, size_t size) {
    fake_server *server = VF_PROVIDER(fake_server, self);
    const int error = size ? vf_failures_check(&server->failures, READ) : 0;
    if (error || size == 0) return error;
    if (size > strlen(server->unread)) size = strlen(server->unread);
    memcpy(buffer, server->unread, size);
    server->unread += size;
    return (ptrdiff_t)size;
}

fake_server *fake_server_new(void) {
    return VF_NEW(fake_server, .impl = {.read = send_reply, .write = receive},
                  .failures = VF_FAILURES(operations), .request = "", .unread = "");
}

vf_stream fake_server_stream(fake_server *server) {
    return vf_stream_create_custom(0, &server->impl);
}

void fake_server_succeed(fake_server *server) { server->forced_replies_left = 0; }

void fake_server_refuse(fake_server *server, int times, int status, const char *message) {
    server->forced_reply = vf_format("%d %s\n", status, message);
    server->forced_replies_left = times;
}

void fake_server_send_malformed(fake_server *server, int times, const char *reply) {
    server->forced_reply = vf_format("%s", reply);
    server->forced_replies_left = times;
}
