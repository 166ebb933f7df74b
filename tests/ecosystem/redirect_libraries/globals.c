/* Libraries that keep what they allocate in globals pass with no warm-up. */
#include <libxml/parser.h>
#include <openssl/evp.h>
#include <openssl/rand.h>

#include <vfake/fakes/allocator.h>
#include <vfake/fakes/fs.h>
#include <vfake/fakes/random.h>
#include <vfake/redirect.h>
#include <vfake/test.h>

VF_SUITE("ecosystem.redirect");

VF_TEST_WITH(libxml2_leaks_nothing, (vf_fs, fs), (vf_fake_fs *, files), (vf_allocator, memory),
             (vf_fake_allocator *, heap)) {
    vf_fake_fs_put(files, "in.xml", "<a><b/></a>");
    vf_redirect(.fs = fs, .allocator = memory);
    xmlDoc *document = xmlReadFile("in.xml", NULL, 0);
    VF_ASSERT(document);
    VF_ASSERT_GT(xmlSaveFile("out.xml", document), 0);
    xmlFreeDoc(document);
    VF_ASSERT_FILE(fs, "out.xml", "<?xml version=\"1.0\"?>\n<a><b/></a>\n");
    VF_ASSERT_GT(vf_fake_allocator_counts(heap).live_blocks, 0);
}

VF_TEST_WITH(openssl_leaks_nothing, (vf_fs, fs), (vf_random, random), (vf_allocator, memory),
             (vf_fake_allocator *, heap)) {
    vf_redirect(.fs = fs, .allocator = memory, .random = random);
    unsigned char digest[EVP_MAX_MD_SIZE];
    VF_ASSERT(EVP_Digest("abc", 3, digest, NULL, EVP_sha256(), NULL));
    VF_ASSERT_EQ(digest[0], 0xBA);
    VF_ASSERT_EQ(RAND_bytes(digest, sizeof digest), 1);
    VF_ASSERT_GT(vf_fake_allocator_counts(heap).live_blocks, 1000);
}
