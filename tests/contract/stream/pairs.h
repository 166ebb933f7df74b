/* Two connected streams, real or fake, and a way to close either. */
#ifndef VFAKE_TESTS_STREAM_PAIRS_H
#define VFAKE_TESTS_STREAM_PAIRS_H

#include <vfake/fakes/stream.h>

typedef struct stream_end {
    vf_stream stream;
    vf_fake_stream *fake;
    int descriptor;
} stream_end;

/* Each gives an array of two, which is closed when the test ends. */
stream_end *open_real_pair(bool nonblocking);
stream_end *open_fake_pair(vf_fake_stream_options options);
stream_end *open_pipe(void);

void close_end(stream_end *end);

#endif
