/* Passes only if a shared library's calls to libc reach the fake. */
#include <vfake/fakes/fs.h>
#include <vfake/redirect.h>
#include <vfake/test.h>

#include <zlib.h>

VF_TEST_WITH(zlib_writes_to_the_fake, (vf_fs, fs)) {
    vf_redirect(.fs = fs);
    gzFile file = gzopen("notes.gz", "w");
    VF_ASSERT_EQ(gzputs(file, "text"), 4);
    VF_ASSERT_EQ(gzclose(file), Z_OK);
    VF_ASSERT_EXISTS(fs, "notes.gz");
}
