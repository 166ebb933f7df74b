/* The files come from the gzip program, which shares no code with this test. */
#include <vfake/test.h>

#include <stdlib.h>
#include <string.h>

#include "gunzip.h"
#include "support/shell.h"

VF_SUITE("ecosystem.zlib");

typedef struct {
    source_impl impl;
    unsigned char *bytes;
    size_t size, at, reads;
    size_t most_per_read;
    bool fails_at_the_end;
} fake_source;

static ptrdiff_t read_fake(source self, unsigned char *into, size_t capacity) {
    fake_source *fake = VF_PROVIDER(fake_source, self);
    fake->reads++;
    size_t size = fake->size - fake->at;
    if (size == 0) return fake->fails_at_the_end ? -1 : 0;
    if (size > capacity) size = capacity;
    if (size > fake->most_per_read) size = fake->most_per_read;
    memcpy(into, fake->bytes + fake->at, size);
    fake->at += size;
    return (ptrdiff_t)size;
}

static void free_factory(void *factory) { vf_factory_free(factory); }

static source open_real(const char *path) {
    vf_factory *factory = vf_factory_new(NULL);
    vf_defer(free_factory, factory);
    source file;
    VF_ASSERT_OK(open_file_source(new_file_pool(factory), path, &file));
    return file;
}

/* A gzip file with a member for each of the files that `paths` lists. */
static source open_gzipped(const char *paths) {
    const char *archive = vf_format("%s/archive.gz", scratch_folder());
    VF_ASSERT_EQ(shell("gzip -c %s >%s", paths, archive).status, 0);
    return open_real(archive);
}

static fake_source *new_fake(const char *paths, size_t most_per_read) {
    enum { ROOM = 1 << 20 };
    fake_source *fake = VF_NEW(fake_source, .impl = {.read = read_fake}, .bytes = vf_alloc(ROOM),
                               .most_per_read = most_per_read);
    fake->size = (size_t)source_read(open_gzipped(paths), fake->bytes, ROOM);
    VF_ASSERT_LT(fake->size, ROOM);
    return fake;
}

typedef struct {
    gunzip_result result;
    const char *text;
} inflated;

static inflated inflate_source(source in) {
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    VF_ASSERT(out);
    const gunzip_result result = gunzip(in, out);
    fclose(out);
    vf_defer(free, text);
    return (inflated){result, text};
}

static inflated inflate_fake(fake_source *fake) {
    fake->at = 0;
    return inflate_source(source_create_custom(1, &fake->impl));
}

#define LARGE "/usr/include/zlib.h"
#define SMALL "Makefile"

VF_TEST(a_real_file_inflates_to_the_original) {
    const inflated got = inflate_source(open_gzipped(LARGE));
    VF_ASSERT_EQ(got.result, GUNZIP_OK);
    VF_ASSERT_EQ(got.text, read_text(LARGE));
}

VF_TEST(a_real_file_that_cannot_be_read_says_so) {
    VF_ASSERT_EQ(inflate_source(open_real(scratch_folder())).result, GUNZIP_READ_FAILED);
}

VF_TEST(one_byte_at_a_time_inflates_to_the_same) {
    fake_source *fake = new_fake(LARGE, 1);
    const inflated got = inflate_fake(fake);
    VF_ASSERT_EQ(got.result, GUNZIP_OK);
    VF_ASSERT_EQ(got.text, read_text(LARGE));
    VF_ASSERT_EQ(fake->reads, fake->size + 1);
}

VF_TEST(two_members_are_joined_wherever_the_reads_fall, .variants = "1,7,4096") {
    const inflated got = inflate_fake(new_fake(SMALL " " LARGE, strtoul(vf_variant(), NULL, 10)));
    VF_ASSERT_EQ(got.result, GUNZIP_OK);
    VF_ASSERT_EQ(got.text, vf_format("%s%s", read_text(SMALL), read_text(LARGE)));
}

VF_TEST(stopping_short_at_any_byte_is_noticed, .variants = "quietly,with_an_error") {
    fake_source *fake = new_fake(SMALL, SIZE_MAX);
    fake->fails_at_the_end = strcmp(vf_variant(), "with_an_error") == 0;
    const char *original = read_text(SMALL);
    while (fake->size-- > 0) {
        const inflated got = inflate_fake(fake);
        VF_ASSERT_EQ(got.result, fake->fails_at_the_end ? GUNZIP_READ_FAILED : GUNZIP_TRUNCATED,
                     "after %zu bytes", fake->size);
        VF_ASSERT_STARTS_WITH(original, got.text);
    }
}

VF_TEST(a_wrong_checksum_is_corrupt) {
    fake_source *fake = new_fake(SMALL, 1);
    fake->bytes[fake->size - 8] ^= 1; /* a member ends with its CRC and its length */
    VF_ASSERT_EQ(inflate_fake(fake).result, GUNZIP_CORRUPT);
}
