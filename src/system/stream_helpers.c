/* For any provider, and apart from the real one, so that they link where there are no sockets. */
#include <vfake/stream.h>

#include <errno.h>

int vf_stream_write_all(vf_stream stream, const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        const ptrdiff_t count = vf_stream_write(stream, (const char *)bytes + done, size - done);
        if (count == -EINTR) continue;
        if (count <= 0) return count < 0 ? (int)count : -EIO;
        done += (size_t)count;
    }
    return 0;
}

ptrdiff_t vf_stream_read_all(vf_stream stream, void *buffer, size_t size) {
    size_t done = 0;
    while (done < size) {
        const ptrdiff_t count = vf_stream_read(stream, (char *)buffer + done, size - done);
        if (count == -EINTR) continue;
        if (count < 0) return count;
        if (count == 0) break;
        done += (size_t)count;
    }
    return (ptrdiff_t)done;
}
