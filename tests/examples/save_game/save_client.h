/* The code under test: a client that keeps saved games on a server. One line goes each way.
 *
 *     SAVE slot level score player      200 saved
 *     LOAD slot                         200 level score player
 *
 * Any other status comes with a message. 503 means that the server is busy. */
#ifndef SAVE_CLIENT_H
#define SAVE_CLIENT_H

#include <vfake/clock.h>
#include <vfake/stream.h>

typedef struct saved_game {
    int level, score;
    char player[32]; /* one line, not empty */
} saved_game;

typedef enum save_result {
    SAVE_OK,
    SAVE_INVALID, /* the player's name can't be sent */
    SAVE_REFUSED, /* see the client's status and message */
    SAVE_BAD_REPLY,
    SAVE_DISCONNECTED
} save_result;

typedef struct save_client {
    vf_stream server;
    vf_clock clock;
    int status; /* of the last reply */
    char message[128];
} save_client;

/* While the server is busy, each tries up to 5 times, waiting 1, 2, 4 and 8 seconds. A failed load
 * leaves `game` alone. */
save_result save_game(save_client *client, int slot, const saved_game *game);
save_result load_game(save_client *client, int slot, saved_game *game);

#endif
