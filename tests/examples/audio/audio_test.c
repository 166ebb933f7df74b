/* The audio library's own tests. library/ is its real provider. testing/ is the fake and the
 * contract that it ships, and ../audio_port is another project that uses those. */
#include <vfake/test.h>

#include "testing/audio_testing.h"
#include "testing/twins.h"

static void close_speaker(void *speaker) { fclose(speaker); }

static void free_factory(void *factory) { vf_factory_free(factory); }

static mixer open_real_on(FILE *speaker) {
    VF_ASSERT(speaker);
    vf_defer(close_speaker, speaker);
    vf_factory *factory = vf_factory_new(NULL);
    vf_defer(free_factory, factory);
    mixer real = {0};
    VF_ASSERT_OK(audio_open(factory, speaker, &real));
    return real;
}

static mixer open_real(void) { return open_real_on(tmpfile()); }

static mixer open_fake(void) {
    mixer fake = {0};
    VF_ASSERT_OK(audio_open_fake(&(vf_fake_factory_options){.allow_survivors = true}, &fake));
    return fake;
}

VF_TEST(the_fake_acts_like_the_real_mixer, .runs = 200) {
    mixer_twin_explore(mixer_twin_new(open_real(), open_fake()));
}

VF_TEST_EACH(the_real_mixer_keeps_the_contract, audio_rules) { row->check(open_real()); }

VF_TEST_EACH(the_fake_keeps_the_contract, audio_rules) { row->check(open_fake()); }

VF_TEST(the_real_mixer_applies_the_envelope_and_the_volume) {
    FILE *speaker = tmpfile();
    const mixer real = open_real_on(speaker);
    voice_options options = {.envelope = (const uint8_t[]){100, 10}, .envelope_size = 2};
    VF_ASSERT_OK(mixer_load(real, "hum", (const int16_t[]){8000, 8000}, 2, &options.source));
    VF_ASSERT_OK(mixer_add_bus(real, &options.output));
    VF_ASSERT_OK(bus_set_volume(options.output, 50));
    VF_ASSERT_OK(mixer_play(real, &options, &(voice){0}));
    VF_ASSERT_OK(mixer_advance(real, 3));

    const int16_t mixed[] = {1000, 100, 0};
    int16_t heard[3];
    rewind(speaker);
    VF_ASSERT_EQ(fread(heard, sizeof *heard, 3, speaker), 3);
    VF_ASSERT_BYTES(heard, sizeof heard, mixed, sizeof mixed);
}

VF_TEST(the_real_mixer_refuses_a_fake_sound) {
    const mixer real = open_real();
    voice_options options = {0};
    VF_ASSERT_OK(mixer_load(open_fake(), "hum", (const int16_t[]){1}, 1, &options.source));
    VF_ASSERT_OK(mixer_add_bus(real, &options.output));
    VF_ASSERT_STATUS(mixer_play(real, &options, &(voice){0}), VF_ERR_FAKE);
}

/* ---- Code that uses audio, tested on the fake ---- */

static vf_status beep(mixer audio) {
    static const int16_t wave[] = {9000, -9000, 9000, -9000};
    voice_options options = {0};
    voice playing = {0};
    vf_status status = mixer_load(audio, "beep", wave, 4, &options.source);
    if (status == VF_OK) status = mixer_add_bus(audio, &options.output);
    if (status == VF_OK) status = mixer_play(audio, &options, &playing);
    if (status == VF_OK) status = mixer_advance(audio, 4);
    voice_dispose(playing); /* Disposing a zeroed resource does no harm. */
    bus_dispose(options.output);
    sound_dispose(options.source);
    return status;
}

VF_TEST(a_beep_leaks_nothing_whichever_call_fails, .sweep = true) {
    mixer fake = {0};
    vf_status status = audio_open_fake(NULL, &fake);
    if (status == VF_OK) status = beep(fake);
    VF_ASSERT_EQ(status != VF_OK, vf_faulted());
    mixer_dispose(fake);
}

VF_TEST(a_beep_passes_the_mixers_status_on) {
    const mixer fake = open_fake();
    VF_PLAN_FAILURE(audio_fake_failures(fake), "play", .result = VF_RESULT(VF_ERR_NOT_FOUND));
    VF_ASSERT_STATUS(beep(fake), VF_ERR_NOT_FOUND);
}
