/* A hand-written fake: the server, as the vf_stream that leads to it. It parses each request and
 * serialises each reply, so the client's own protocol code is tested too. */
#ifndef FAKE_SERVER_H
#define FAKE_SERVER_H

#include <vfake/fakes/failure.h>

#include "save_client.h"

enum { FAKE_SERVER_SLOTS = 4 };

typedef struct fake_server {
    vf_stream_impl impl;
    vf_failures failures; /* server.read and server.write */

    /* For a test to read. */
    int saves, loads;
    struct {
        int slot;
        saved_game game; /* zeroed for a load */
    } last_request;
    saved_game slots[FAKE_SERVER_SLOTS];

    /* Set by the functions below. */
    const char *forced_reply;
    int forced_replies_left;

    const char *request; /* so far */
    const char *unread;
} fake_server;

/* It lasts until the test ends. */
fake_server *fake_server_new(void);
vf_stream fake_server_stream(fake_server *server);

/* Each says how the next requests are answered. After `times` of them it succeeds again. */
void fake_server_succeed(fake_server *server);
void fake_server_refuse(fake_server *server, int times, int status, const char *message);
void fake_server_send_malformed(fake_server *server, int times, const char *reply);

#endif
