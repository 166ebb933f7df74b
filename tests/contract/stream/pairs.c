#include "pairs.h"

#include <vfake/check/assert.h>

#include <sys/socket.h>
#include <unistd.h>

void close_end(stream_end *end) {
    if (end->fake) {
        vf_fake_stream_close(end->fake);
        return;
    }
    if (end->descriptor >= 0) close(end->descriptor);
    *end = (stream_end){.stream = vf_system_stream(-1), .descriptor = -1};
}

static void close_both(void *ends) {
    for (int i = 0; i < 2; i++) close_end((stream_end *)ends + i);
}

static stream_end *over_descriptors(const int descriptors[2]) {
    stream_end *ends = vf_alloc(2 * sizeof *ends);
    for (int i = 0; i < 2; i++)
        ends[i] = (stream_end){vf_system_stream(descriptors[i]), .descriptor = descriptors[i]};
    vf_defer(close_both, ends);
    return ends;
}

stream_end *open_real_pair(bool nonblocking) {
    int descriptors[2];
    VF_ASSERT_EQ(
        socketpair(AF_UNIX, SOCK_STREAM | (nonblocking ? SOCK_NONBLOCK : 0), 0, descriptors), 0);
    return over_descriptors(descriptors);
}

stream_end *open_pipe(void) {
    int descriptors[2];
    VF_ASSERT_EQ(pipe(descriptors), 0);
    return over_descriptors(descriptors);
}

stream_end *open_fake_pair(vf_fake_stream_options options) {
    const vf_fake_stream_pair pair = vf_fake_stream_pair_new(&options);
    stream_end *ends = vf_alloc(2 * sizeof *ends);
    ends[0] = (stream_end){vf_fake_stream_resource(pair.client), .fake = pair.client};
    ends[1] = (stream_end){vf_fake_stream_resource(pair.server), .fake = pair.server};
    return ends;
}
