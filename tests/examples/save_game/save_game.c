#include <vfake/fakes/clock.h>
#include <vfake/fakes/stream.h>
#include <vfake/test.h>

#include "fake_server.h"

VF_SUITE("example.save_game");

static const saved_game progress = {.level = 3, .score = 1200, .player = "Player One"};

static fake_server *server;
static save_client client;

VF_BEFORE_EACH {
    server = fake_server_new();
    client = (save_client){.server = fake_server_stream(server),
                           .clock = vf_fake_clock_resource(vf_fake_clock_new(NULL))};
}

VF_TEST(a_saved_game_loads_again) {
    saved_game loaded = {0};
    VF_ASSERT_EQ(save_game(&client, 2, &progress), SAVE_OK);
    VF_ASSERT_EQ(server->last_request.slot, 2);
    VF_ASSERT_EQ(server->last_request.game.score, 1200);
    VF_ASSERT_EQ(load_game(&client, 2, &loaded), SAVE_OK);
    VF_ASSERT_EQ(loaded.level, 3);
    VF_ASSERT_EQ(loaded.player, "Player One");
}

VF_TEST(a_name_with_a_line_break_is_never_sent) {
    VF_ASSERT_EQ(save_game(&client, 0, &(saved_game){.player = "a\nLOAD 1"}), SAVE_INVALID);
    VF_ASSERT_EQ(server->saves + server->loads, 0);
}

VF_TEST(a_refusal_is_passed_on_and_not_retried) {
    fake_server_refuse(server, 1, 507, "storage is full");
    VF_ASSERT_EQ(save_game(&client, 0, &progress), SAVE_REFUSED);
    VF_ASSERT_EQ(client.status, 507);
    VF_ASSERT_EQ(client.message, "storage is full");
    VF_ASSERT_EQ(server->saves, 1);
}

VF_TEST(a_busy_server_is_retried_with_back_off) {
    fake_server_refuse(server, 3, 503, "busy");
    VF_ASSERT_EQ(save_game(&client, 0, &progress), SAVE_OK);
    VF_ASSERT_EQ(server->saves, 4);
    VF_ASSERT_EQ(vf_clock_monotonic(client.clock), (1 + 2 + 4) * VF_SECOND);
}

VF_TEST(the_client_gives_up_after_five_attempts) {
    fake_server_refuse(server, 100, 503, "busy");
    VF_ASSERT_EQ(save_game(&client, 0, &progress), SAVE_REFUSED);
    VF_ASSERT_EQ(server->saves, 5);
    VF_ASSERT_EQ(vf_clock_monotonic(client.clock), (1 + 2 + 4 + 8) * VF_SECOND);

    fake_server_succeed(server);
    VF_ASSERT_EQ(save_game(&client, 0, &progress), SAVE_OK);
}

static const struct {
    const char *name, *reply;
    save_result result;
} malformed[] = {
    {"no_status", "<html>\n", SAVE_BAD_REPLY},
    {"no_player", "200 3 1200\n", SAVE_BAD_REPLY},
    {"huge_score", "200 3 99999999999 a\n", SAVE_BAD_REPLY},
    {"long_name", "200 3 1200 a name that is too long to be kept\n", SAVE_BAD_REPLY},
    {"cut_off", "200 3 1200 Play", SAVE_DISCONNECTED},
};

VF_TEST_EACH(a_malformed_reply_leaves_the_game_alone, malformed) {
    saved_game game = {.level = 9};
    fake_server_send_malformed(server, 1, row->reply);
    VF_ASSERT_EQ(load_game(&client, 0, &game), row->result);
    VF_ASSERT_EQ(game.level, 9);
}

VF_TEST(whatever_fails_success_means_saved, .sweep = true) {
    fake_server_refuse(server, 1, 503, "busy");
    if (save_game(&client, 1, &progress) == SAVE_OK) {
        VF_ASSERT_EQ(server->slots[1].score, 1200);
        VF_ASSERT_EQ(vf_clock_monotonic(client.clock), VF_SECOND);
    } else {
        VF_ASSERT(vf_faulted());
    }
}

/* The client and the fake server could agree on a mistake. A script pins the exact bytes. */
VF_TEST(the_bytes_on_the_wire) {
    vf_fake_stream *wire = vf_fake_stream_new(NULL);
    vf_fake_stream_expect(wire, "SAVE 2 3 1200 Player One\n");
    vf_fake_stream_answer(wire, "200 saved\n");
    client.server = vf_fake_stream_resource(wire);
    VF_ASSERT_EQ(save_game(&client, 2, &progress), SAVE_OK);
}
