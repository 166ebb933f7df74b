/* The rules are plain functions and not tests, so a project runs them on as many providers as it
 * has, and the linker can't drop them in silence. */
#include <vfake/check/assert.h>

#include "audio_testing.h"
#include "twins.h"

static voice_options chime_on_a_bus(mixer subject) {
    voice_options options = {0};
    VF_ASSERT_OK(mixer_load(subject, "chime", (const int16_t[10]){0}, 10, &options.source));
    VF_ASSERT_OK(mixer_add_bus(subject, &options.output));
    return options;
}

static voice played(mixer subject, voice_options options) {
    voice started = {0};
    VF_ASSERT_OK(mixer_play(subject, &options, &started));
    return started;
}

static void a_voice_stops_at_the_end(mixer subject) {
    const voice chime = played(subject, chime_on_a_bus(subject));
    VF_ASSERT_OK(mixer_advance(subject, 6));
    VF_ASSERT_EQ(voice_position(chime), 6);
    VF_ASSERT_OK(mixer_advance(subject, 6));
    VF_ASSERT_EQ(voice_position(chime), 10);
}

static void what_is_used_stays(mixer subject) {
    const voice_options options = chime_on_a_bus(subject);
    const voice chime = played(subject, options);
    VF_ASSERT_EQ(voice_name(chime), "chime");
    VF_ASSERT_STATUS(sound_dispose(options.source), VF_ERR_IN_USE);
    VF_ASSERT_STATUS(bus_dispose(options.output), VF_ERR_IN_USE);
    VF_ASSERT_OK(voice_dispose(chime));
    VF_ASSERT_OK(sound_dispose(options.source));
    VF_ASSERT_STATUS(mixer_dispose(subject), VF_ERR_IN_USE);
}

static void voices_run_out(mixer subject) {
    const voice_options options = chime_on_a_bus(subject);
    voice last = {0};
    for (int i = 0; i < AUDIO_MOST_VOICES; i++) last = played(subject, options);
    VF_ASSERT_STATUS(mixer_play(subject, &options, &last), VF_ERR_IN_USE);
    VF_ASSERT_OK(voice_dispose(last));
    played(subject, options);
}

static void an_envelope_has_limits(mixer subject) {
    voice_options options = chime_on_a_bus(subject);
    options.envelope = (const uint8_t[]){100, 101};
    options.envelope_size = 1;
    voice chime = played(subject, options);
    options.envelope_size = 2;
    VF_ASSERT_STATUS(mixer_play(subject, &options, &chime), VF_ERR_INVALID);
    options.envelope = (const uint8_t[AUDIO_LONGEST_ENVELOPE + 1]){0};
    options.envelope_size = AUDIO_LONGEST_ENVELOPE;
    chime = played(subject, options);
    options.envelope_size++;
    VF_ASSERT_STATUS(mixer_play(subject, &options, &chime), VF_ERR_INVALID);
}

static void it_acts_like_the_fake(mixer subject) {
    mixer fake;
    VF_ASSERT_OK(audio_open_fake(&(vf_fake_factory_options){.allow_survivors = true}, &fake));
    mixer_twin_explore(mixer_twin_new(fake, subject));
}

#define RULE(check) \
    { #check, check }

const audio_rule audio_rules[] = {RULE(a_voice_stops_at_the_end), RULE(what_is_used_stays),
                                  RULE(voices_run_out), RULE(an_envelope_has_limits),
                                  RULE(it_acts_like_the_fake)};
