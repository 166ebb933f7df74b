/* What a sample is made of. */
#include <vfake/test.h>

#include <string.h>

#include "states.h"
#include "support/count.h"

VF_SUITE("unit.power.samples");

static vf_fake_fs *fake;
static vf_fs fs;

#define OLD "oooooooooooooooooooooooooooooooooooooooo"
#define NEW "nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn"

VF_BEFORE_EACH {
    fake = vf_fake_fs_new(NULL);
    fs = vf_fake_fs_resource(fake);
    vf_fake_fs_put(fake, "f", OLD);
    vf_power_watch(fake);
}

/* Gives the states before the workload's end, each in brackets. Sectors have one byte. */
static const char *sample(size_t limit) {
    vf_text states = {0};
    VF_POWER_CUTS(cut, fake, .sector = 1, .limit = 2 * limit) {
        if (!cut->acknowledged) vf_text_printf(&states, "[%s]", describe_files(cut->fs, false));
    }
    const char *text = vf_format("%s", states.items);
    vf_text_free(&states);
    return text;
}

static uint32_t digest_of(const char *text) {
    uint32_t digest = 0;
    for (; *text; text++) digest = digest * 31 + (unsigned char)*text;
    return digest;
}

VF_TEST(the_smallest_has_nothing_then_everything_then_two_more) {
    write_at(fs, "f", 0, NEW);
    const char *states = sample(1);
    VF_ASSERT_EQ(strstr(states, "[f=" OLD "][f=" NEW "]"), states);
    VF_ASSERT_EQ(count_of(states, "["), 4);
}

VF_TEST(that_of_a_short_write_starts_with_nothing_too) {
    write_at(fs, "f", 0, "nnnnn");
    const char *states = sample(10);
    VF_ASSERT_EQ(strstr(states, "[f=" OLD "]"), states);
}

VF_TEST(it_has_lone_losses_lone_survivors_and_even_mixes) {
    write_at(fs, "f", 0, NEW);
    size_t with_losses[41] = {0}, mixed = 0;
    for (const char *at = sample(300); (at = strchr(at, '=')); at++)
        with_losses[count_of(vf_format("%.41s", at), "o")]++;
    for (size_t losses = 12; losses <= 28; losses++) mixed += with_losses[losses];
    VF_ASSERT_GT(with_losses[1], 10);
    VF_ASSERT_GT(with_losses[39], 5);
    VF_ASSERT_GT(mixed, 10);
}

VF_TEST(it_loses_a_whole_write_and_cuts_between_writes) {
    for (int i = 0; i < 4; i++) write_at(fs, "f", i * 10, "nnnnnnnnnn");
    const char *states = sample(400);
    VF_ASSERT_CONTAINS(states, "[f=nnnnnnnnnnoooooooooonnnnnnnnnnnnnnnnnnnn]");
    VF_ASSERT_GT(count_of(states, "noooooooooo]"), 8, "cuts before the last write");
    VF_ASSERT_GT(count_of(states, "n]"), 100, "cuts after it");
}

VF_TEST(it_loses_all_of_a_files_data_but_none_of_its_size) {
    for (int i = 0; i < 4; i++) write_at(fs, "f", 40 + i * 10, "nnnnnnnnnn");
    VF_ASSERT_CONTAINS(sample(200), OLD "........................................]");
}

VF_TEST(it_loses_all_the_writes_to_one_file_and_none_to_another) {
    vf_fake_fs_put(fake, "g", OLD);
    vf_power_watch(fake);
    for (int i = 0; i < 80; i++) write_at(fs, i % 2 ? "f" : "g", i / 2, "n");
    VF_ASSERT_CONTAINS(sample(200), "[f=" NEW " g=" OLD "]");
}

VF_TEST(it_breaks_a_chain_of_writes_whether_the_others_are_mostly_kept_or_lost) {
    vf_fake_fs_put(fake, "g", "a");
    vf_power_watch(fake);
    for (int i = 0; i < 40; i++) write_at(fs, "f", i, "n");
    for (char version[] = "b"; *version <= 'z'; ++*version) write_at(fs, "g", 0, version);
    write_at(fs, "h", 0, "");
    size_t early_among_kept = 0, late_among_lost = 0;
    for (const char *at = sample(600); (at = strstr(at, "[f=")); at++) {
        const size_t kept = count_of(vf_format("%.43s", at), "n");
        const char version = strstr(at, "g=")[2];
        early_among_kept +=
            kept > 32 && version > 'a' && version < 'p' && strstr(at, "g=")[3] == ' ';
        late_among_lost += kept > 0 && kept < 8 && version > 'h';
    }
    VF_ASSERT_GT(early_among_kept, 5);
    VF_ASSERT_GT(late_among_lost, 5);
}

VF_TEST(a_large_stretch_gets_four_states_once_small_ones_have_spent_the_limit) {
    for (int i = 0; i < 20; i++) vf_power_acknowledge(fake);
    write_at(fs, "f", 0, "nnnnnn");
    size_t rounds = 0;
    VF_POWER_CUTS(cut, fake, .sector = 1, .limit = 10) {
        VF_ASSERT_EXISTS(cut->fs, "f");
        rounds++;
    }
    VF_ASSERT_EQ(rounds, 20 + 4);
}

VF_TEST(it_ends_when_a_stretch_has_fewer_states_than_its_share) {
    write_at(fs, "f", 0, OLD);
    VF_ASSERT_EQ(sample(20), "[f=" OLD "]");
}

VF_TEST(small_stretches_are_whole_and_the_large_ones_split_the_rest) {
    write_at(fs, "f", 0, "123");
    sync_path(fs, "f");
    vf_power_acknowledge(fake);
    write_at(fs, "f", 0, NEW);
    vf_power_acknowledge(fake);
    size_t states[3] = {0};
    VF_POWER_CUTS(cut, fake, .sector = 1, .limit = 48) {
        if (states[cut->acknowledged]++ == 0 && cut->acknowledged > 0)
            VF_ASSERT_FILE(cut->fs, "f", vf_format("123%s", &OLD[3]), "each starts with nothing");
    }
    VF_ASSERT_EQ(states[0], 8);
    VF_ASSERT_EQ(states[1], 20);
    VF_ASSERT_EQ(states[2], 20);
}

VF_TEST(a_seed_gives_the_same_states_everywhere) {
    for (int i = 0; i < 4; i++) write_at(fs, "f", i * 12, "nnnnnnnnnn");
    write_at(fs, "g", 0, "nnn");
    sync_path(fs, "g");
    vf_power_acknowledge(fake);
    const char *states = sample(60);
    VF_ASSERT_EQ(
        vf_format("%zu states, %llx", count_of(states, "["), (unsigned long long)digest_of(states)),
        "60 states, fb3481ee");
}
