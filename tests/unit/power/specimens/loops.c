/* Loops that must fail, and some that must say what they did. */
#include <vfake/fakes/power.h>
#include <vfake/test.h>

#include <stdlib.h>

static vf_fake_fs *after_overwriting(void) {
    vf_fake_fs *fake = vf_fake_fs_new(NULL);
    const vf_fs fs = vf_fake_fs_resource(fake);
    vf_fake_fs_put(fake, "f", "0000000000000000");
    vf_power_watch(fake);
    vf_file file;
    VF_ASSERT_EQ(vf_fs_open(fs, "f", VF_OPEN_WRITE, &file), 0);
    vf_file_write(file, "1111111111111111", 16);
    vf_file_close(file);
    return fake;
}

static bool is_torn(vf_fs fs) {
    vf_contents contents;
    VF_ASSERT_EQ(vf_fs_read_file(fs, "f", &contents), 0);
    const bool torn = contents.bytes[0] > contents.bytes[15];
    free(contents.bytes);
    return torn;
}

VF_TEST(torn) {
    VF_POWER_CUTS(cut, after_overwriting()) {
        VF_ASSERT(!is_torn(cut->fs));
    }
    VF_POWER_CUTS(cut, after_overwriting(), .sector = 1, .limit = 500) {
        VF_ASSERT(!is_torn(cut->fs), "round %zu", cut->number);
    }
}

VF_TEST(crashes) {
    VF_POWER_CUTS(cut, after_overwriting(), .sector = 8) {
        if (is_torn(cut->fs)) abort();
    }
}

VF_TEST(nested) {
    VF_POWER_CUTS(cut, after_overwriting()) {
        vf_power_watch(cut->fake);
        if (cut->steps) vf_fs_unlink(cut->fs, "f");
        VF_POWER_CUTS(again, cut->fake) {
            VF_ASSERT_EXISTS(again->fs, "f");
        }
    }
}

VF_TEST(breaks) {
    VF_POWER_CUTS(cut, after_overwriting()) {
        VF_ASSERT_EXISTS(cut->fs, "f");
        break;
    }
}

VF_TEST(breaks_inside) {
    VF_POWER_CUTS(cut, after_overwriting()) {
        vf_power_watch(cut->fake);
        VF_POWER_CUTS(again, cut->fake) {
            VF_ASSERT_EXISTS(again->fs, "f");
            break;
        }
    }
}

VF_TEST(checks_the_wrong_files) {
    vf_fake_fs *fake = after_overwriting();
    VF_POWER_CUTS(cut, fake) {
        VF_ASSERT_EXISTS(vf_fake_fs_resource(fake), "f");
    }
}

VF_TEST(watches_too_late) {
    vf_fake_fs *fake = after_overwriting();
    vf_power_watch(fake);
    VF_POWER_CUTS(cut, fake) {
        VF_ASSERT_EXISTS(cut->fs, "f");
    }
}

VF_TEST(never_watches) {
    VF_POWER_CUTS(cut, vf_fake_fs_new(NULL)) {
        VF_ASSERT_EXISTS(cut->fs, ".");
    }
}

VF_TEST(leaves_a_file_open) {
    VF_POWER_CUTS(cut, after_overwriting()) {
        vf_file file;
        VF_ASSERT_EQ(vf_fs_open(cut->fs, "f", VF_OPEN_READ, &file), 0);
    }
}

VF_TEST(long_story) {
    vf_fake_fs *fake = after_overwriting();
    for (int i = 0; i < 100; i++) vf_power_acknowledge(fake);
    VF_POWER_CUTS(cut, fake) {
        if (cut->acknowledged == 100) VF_ASSERT_FILE(cut->fs, "f", "1111111111111111");
    }
}

/* Data that its size would hide does not count against the limit. */
VF_TEST(appends) {
    vf_fake_fs *fake = vf_fake_fs_new(NULL);
    vf_file file;
    VF_ASSERT_EQ(vf_fs_open(vf_fake_fs_resource(fake), "f", VF_OPEN_WRITE | VF_OPEN_CREATE, &file),
                 0);
    vf_power_watch(fake);
    vf_file_write(file, "abc", 3);
    vf_file_close(file);
    VF_POWER_CUTS(cut, fake, .sector = 1, .limit = 30) {
        VF_ASSERT_EXISTS(cut->fs, "f");
    }
}

VF_TEST(skips) {
    VF_POWER_CUTS(cut, after_overwriting()) {
        VF_ASSERT_EXISTS(cut->fs, "f");
        vf_skip("not today");
    }
}

VF_TEST(fails_afterwards) {
    VF_POWER_CUTS(cut, after_overwriting()) {
        VF_ASSERT_EXISTS(cut->fs, "f");
    }
    vf_fail("for another reason");
}

static size_t count_rounds(vf_fake_fs *fake) {
    size_t rounds = 0;
    VF_POWER_CUTS(cut, fake, .sector = 8) {
        VF_ASSERT_EXISTS(cut->fs, *vf_variant() == 'p' ? "f" : "g");
        rounds++;
    }
    return rounds;
}

VF_TEST(counts_rounds, .variants = "fails,passes") {
    vf_fake_fs *fake = after_overwriting();
    const size_t before = count_rounds(fake);
    vf_power_acknowledge(fake);
    vf_power_acknowledge(fake);
    vf_remark("rounds: %zu and %zu", before, count_rounds(fake));
}

VF_TEST(passes, .variants = "all,sample") {
    VF_POWER_CUTS(cut, after_overwriting(), .sector = 4, .limit = *vf_variant() == 'a' ? 32 : 10) {
        VF_ASSERT_EXISTS(cut->fs, "f");
    }
}
