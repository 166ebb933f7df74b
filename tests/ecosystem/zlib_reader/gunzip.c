#include "gunzip.h"

#include <zlib.h>

enum { CHUNK = 4096, GZIP_WRAPPER = 16 };

/* Uses up the stream's input. */
static int inflate_chunk(z_stream *stream, FILE *out) {
    int status = Z_OK;
    do {
        if (status == Z_STREAM_END) inflateReset(stream);
        unsigned char inflated[CHUNK];
        stream->next_out = inflated;
        stream->avail_out = CHUNK;
        status = inflate(stream, Z_NO_FLUSH);
        fwrite(inflated, 1, CHUNK - stream->avail_out, out);
    } while (status == Z_STREAM_END ? stream->avail_in > 0
                                    : status == Z_OK && stream->avail_out == 0);
    return status;
}

static gunzip_result inflate_all(z_stream *stream, source in, FILE *out, unsigned char *buffer) {
    for (int status = Z_OK;;) {
        const ptrdiff_t size = source_read(in, buffer, CHUNK);
        if (size < 0) return GUNZIP_READ_FAILED;
        if (size == 0) return status == Z_STREAM_END ? GUNZIP_OK : GUNZIP_TRUNCATED;
        if (status == Z_STREAM_END) inflateReset(stream);
        stream->next_in = buffer;
        stream->avail_in = (uInt)size;
        status = inflate_chunk(stream, out);
        if (status == Z_MEM_ERROR) return GUNZIP_NO_MEMORY;
        if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR)
            return GUNZIP_CORRUPT;
    }
}

gunzip_result gunzip(source in, FILE *out) {
    unsigned char buffer[CHUNK];
    z_stream stream = {0};
    if (inflateInit2(&stream, MAX_WBITS + GZIP_WRAPPER) != Z_OK) return GUNZIP_NO_MEMORY;
    const gunzip_result result = inflate_all(&stream, in, out, buffer);
    inflateEnd(&stream);
    return result;
}
