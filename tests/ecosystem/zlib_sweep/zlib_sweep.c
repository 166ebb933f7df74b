/* zlib, unmodified, with each of its allocations failed in turn. The fake finds any leak. */
#include <vfake/fakes/allocator.h>
#include <vfake/test.h>

#include <zlib.h>

VF_SUITE("ecosystem.zlib");

enum { SIZE = 100000, STEP = 4096 };

static voidpf allocate(voidpf allocator, uInt count, uInt size) {
    return vf_allocator_allocate(*(vf_allocator *)allocator, (size_t)count * size);
}

static void release(voidpf allocator, voidpf block) {
    vf_allocator_free(*(vf_allocator *)allocator, block);
}

/* In small steps, so that inflate needs its window too. Gives zlib's status. */
static int pump(z_stream *stream, int (*step)(z_streamp, int), int flush, int (*end)(z_streamp)) {
    int status = Z_OK;
    while (status == Z_OK && stream->total_out <= SIZE) {
        stream->avail_out = STEP;
        status = step(stream, flush);
    }
    end(stream);
    return status == Z_STREAM_END ? Z_OK : status;
}

VF_TEST(a_round_trip_keeps_the_bytes_or_runs_out_of_memory, .sweep = true) {
    vf_allocator allocator = vf_fake_allocator_resource(vf_fake_allocator_new(NULL));
    Bytef *original = vf_alloc(SIZE), *packed = vf_alloc(SIZE + STEP),
          *unpacked = vf_alloc(SIZE + STEP);
    for (size_t i = 0; i < SIZE; i++) original[i] = (Bytef)('a' + i * i % 23);

    z_stream packer = {.zalloc = allocate, .zfree = release, .opaque = &allocator};
    z_stream unpacker = packer;
    packer.next_in = original;
    packer.avail_in = SIZE;
    packer.next_out = unpacker.next_in = packed;
    unpacker.next_out = unpacked;

    int status = deflateInit(&packer, Z_DEFAULT_COMPRESSION);
    if (status == Z_OK) status = pump(&packer, deflate, Z_FINISH, deflateEnd);
    unpacker.avail_in = (uInt)packer.total_out;
    if (status == Z_OK) status = inflateInit(&unpacker);
    if (status == Z_OK) status = pump(&unpacker, inflate, Z_NO_FLUSH, inflateEnd);

    VF_ASSERT_EQ(status, vf_faulted() ? Z_MEM_ERROR : Z_OK);
    if (status == Z_OK) VF_ASSERT_BYTES(unpacked, unpacker.total_out, original, SIZE);
}
