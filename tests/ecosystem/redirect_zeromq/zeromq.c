/* Debian's ZeroMQ, which binds to paths, and counts cycles to save on reading the clock. */
#include <zmq.h>

#include <vfake/fakes/allocator.h>
#include <vfake/fakes/clock.h>
#include <vfake/fakes/fs.h>
#include <vfake/redirect.h>
#include <vfake/test.h>

VF_SUITE("ecosystem.redirect.zeromq");

VF_TEST_WITH(waits_just_as_long_as_it_is_asked_to, (vf_fs, fs), (vf_allocator, memory),
             (vf_clock, clock)) {
    vf_redirect(.fs = fs, .allocator = memory, .clock = clock);
    void *context = zmq_ctx_new();
    void *reader = zmq_socket(context, ZMQ_PULL), *writer = zmq_socket(context, ZMQ_PUSH);
    VF_ASSERT_EQ(zmq_bind(reader, "ipc://queue"), 0);
    VF_ASSERT_EQ(zmq_connect(writer, "ipc://queue"), 0);
    zmq_pollitem_t item = {.socket = reader, .events = ZMQ_POLLIN};
    for (int i = 0; i < 30; i++) VF_ASSERT_EQ(zmq_poll(&item, 1, 2000), 0);
    VF_ASSERT_EQ(vf_clock_monotonic(clock), VF_MINUTE);

    char text[3] = "";
    VF_ASSERT_EQ(zmq_send(writer, "hi", 2, 0), 2);
    VF_ASSERT_EQ(zmq_recv(reader, text, 2, 0), 2);
    VF_ASSERT_EQ(text, "hi");
    VF_ASSERT_EQ(zmq_close(reader) | zmq_close(writer), 0);
    VF_ASSERT_EQ(zmq_ctx_term(context), 0);
}
