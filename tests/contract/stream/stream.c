#include <vfake/data.h>
#include <vfake/fakes/random.h>
#include <vfake/fakes/twins.h>
#include <vfake/test.h>

#include <pthread.h>

#include "pairs.h"

VF_SUITE("contract.stream");

static stream_end *open_real(void) { return open_real_pair(false); }
static stream_end *open_fake(void) { return open_fake_pair((vf_fake_stream_options){0}); }
static stream_end *open_split(void) {
    return open_fake_pair((vf_fake_stream_options){.split_randomly = true});
}

VF_PROVIDERS(pairs, stream_end *, {"real", open_real}, {"fake", open_fake},
             {"fake_split", open_split});

static char buffer[16];

static void send_hello(const stream_end *end) {
    VF_ASSERT_EQ(vf_stream_write_all(end->stream, "he\0lo", 5), 0);
}

static void receive_hello(const stream_end *end) {
    VF_ASSERT_EQ(vf_stream_read_all(end->stream, buffer, 5), 5);
    VF_ASSERT_BYTES(buffer, 5, "he\0lo", 5);
}

VF_CONTRACT(bytes_go_both_ways, pairs, ends) {
    for (int i = 0; i < 2; i++) send_hello(&ends[i]);
    for (int i = 0; i < 2; i++) receive_hello(&ends[i]);
}

VF_CONTRACT(a_size_of_zero_gives_zero_at_once, pairs, ends) {
    VF_ASSERT_EQ(vf_stream_read(ends[0].stream, NULL, 0), 0);
    close_end(&ends[1]);
    VF_ASSERT_EQ(vf_stream_write(ends[0].stream, NULL, 0), 0);
}

VF_CONTRACT(shutdown_ends_one_direction, pairs, ends) {
    send_hello(&ends[0]);
    VF_ASSERT_EQ(vf_stream_shutdown(ends[0].stream), 0);
    VF_ASSERT_EQ(vf_stream_shutdown(ends[0].stream), 0);
    VF_ASSERT_EQ(vf_stream_write(ends[0].stream, "x", 1), -EPIPE);
    VF_ASSERT_EQ(vf_stream_read_all(ends[1].stream, buffer, sizeof buffer), 5);
    VF_ASSERT_EQ(vf_stream_read(ends[1].stream, buffer, 1), 0);
    send_hello(&ends[1]);
    receive_hello(&ends[0]);
}

VF_CONTRACT(a_peer_that_has_gone_leaves_its_bytes, pairs, ends) {
    send_hello(&ends[1]);
    close_end(&ends[1]);
    VF_ASSERT_EQ(vf_stream_write(ends[0].stream, "x", 1), -EPIPE);
    receive_hello(&ends[0]);
    VF_ASSERT_EQ(vf_stream_read(ends[0].stream, buffer, 1), 0);
}

VF_CONTRACT(a_peer_that_left_bytes_unread_resets_once, pairs, ends) {
    send_hello(&ends[0]);
    close_end(&ends[1]);
    VF_ASSERT_EQ(vf_stream_read(ends[0].stream, buffer, 1), -ECONNRESET);
    VF_ASSERT_EQ(vf_stream_read(ends[0].stream, buffer, 1), 0);
}

static void *echo(void *context) {
    const stream_end *end = context;
    char part[1000];
    for (ptrdiff_t count; (count = vf_stream_read(end->stream, part, sizeof part)) > 0;)
        VF_ASSERT_EQ(vf_stream_write_all(end->stream, part, (size_t)count), 0);
    VF_ASSERT_EQ(vf_stream_shutdown(end->stream), 0);
    return NULL;
}

VF_CONTRACT(a_read_waits_for_another_thread, pairs, ends) {
    const vf_random random = vf_fake_random_resource(vf_fake_random_new(NULL));
    pthread_t thread;
    pthread_create(&thread, NULL, echo, &ends[1]);
    for (int round = 0; round < 50; round++) {
        char sent[3000], echoed[sizeof sent];
        vf_random_bytes(random, sent, sizeof sent);
        VF_ASSERT_EQ(vf_stream_write_all(ends[0].stream, sent, sizeof sent), 0);
        VF_ASSERT_EQ(vf_stream_read_all(ends[0].stream, echoed, sizeof echoed), sizeof echoed);
        VF_ASSERT_BYTES(echoed, sizeof echoed, sent, sizeof sent);
    }
    VF_ASSERT_EQ(vf_stream_shutdown(ends[0].stream), 0);
    VF_ASSERT_EQ(vf_stream_read(ends[0].stream, buffer, 1), 0);
    pthread_join(thread, NULL);
}

VF_TEST(random_calls_give_what_the_kernel_gives, .runs = 500) {
    stream_end *real = open_real_pair(true);
    stream_end *fake = open_fake_pair((vf_fake_stream_options){.nonblocking = true});
    vf_stream both[2];
    for (int i = 0; i < 2; i++) both[i] = vf_stream_twin_new(real[i].stream, fake[i].stream);
    VF_ASSERT_EQ(vf_stream_read(both[0], buffer, 1), -EAGAIN);
    for (int64_t left = vf_any_int(0, 40); left > 0; left--) {
        const int64_t end = vf_any_int(0, 1), action = vf_any_int(0, 19);
        const size_t size = (size_t)vf_any_uint(0, 8);
        if (action < 9) {
            vf_stream_write(both[end], vf_any_bytes(size), size);
        } else if (action < 18) {
            vf_stream_read(both[end], buffer, size);
        } else if (action < 19) {
            vf_stream_shutdown(both[end]);
        } else {
            close_end(&real[end]);
            close_end(&fake[end]);
            both[end] = vf_stream_twin_new(real[end].stream, fake[end].stream);
        }
    }
}
