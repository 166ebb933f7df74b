#include "audio_testing.h"

enum { PLAY };
static const vf_operation operations[] = {{"mixer.play", 0, false}};

typedef struct {
    const size_t *now;
    size_t length, start; /* The sound's first frame was played at `start`. */
} fake_voice;

typedef struct {
    sound_pool *sounds;
    bus_pool *buses;
    voice_pool *voices;
    vf_failures failures;
    size_t now;
} fake_mixer;

static size_t length(sound self) { return *(size_t *)VF_OBJECT(self); }

static int volume(bus self) { return *(int *)VF_OBJECT(self); }

static vf_status set_volume(bus self, int percent) {
    int *level = VF_OBJECT(self);
    if (percent < 0 || percent > 100) return VF_ERR_INVALID;
    *level = percent;
    return VF_OK;
}

static size_t position(voice self) {
    const fake_voice *it = VF_OBJECT(self);
    return *it->now - it->start < it->length ? *it->now - it->start : it->length;
}

static vf_status seek(voice self, size_t frame) {
    fake_voice *it = VF_OBJECT(self);
    if (frame > it->length) return VF_ERR_INVALID;
    it->start = *it->now - frame;
    return VF_OK;
}

static vf_status load(mixer self, const char *name, const int16_t *samples, size_t count,
                      sound *out) {
    const fake_mixer *it = VF_OBJECT(self);
    if (!samples || count == 0) return VF_ERR_INVALID;
    return VF_CREATE(it->sounds, out, .name = name, .object = VF_COPY(count),
                     .uses = VF_USES(self));
}

static vf_status add_bus(mixer self, bus *out) {
    const fake_mixer *it = VF_OBJECT(self);
    return VF_CREATE(it->buses, out, .object = VF_COPY((int){100}), .uses = VF_USES(self));
}

static vf_status play(mixer self, const voice_options *options, voice *out) {
    fake_mixer *it = VF_OBJECT(self);
    vf_status status = VF_ACCEPT(self, options->source);
    if (status == VF_OK) status = VF_ACCEPT(self, options->output);
    if (status != VF_OK) return status;
    for (size_t i = 0; i < options->envelope_size; i++)
        if (i == AUDIO_LONGEST_ENVELOPE || options->envelope[i] > 100) return VF_ERR_INVALID;
    status = VF_ERR_IN_USE;
    if (VF_COUNT(it->voices) == AUDIO_MOST_VOICES || VF_FAILS(&it->failures, PLAY, &status))
        return status;
    const fake_voice started = {&it->now, length(options->source), it->now};
    return VF_CREATE(it->voices, out, .name = sound_name(options->source),
                     .object = VF_COPY(started),
                     .uses = VF_USES(self, options->source, options->output));
}

static vf_status advance(mixer self, size_t frames) {
    fake_mixer *it = VF_OBJECT(self);
    if (frames > AUDIO_LONGEST_STEP) return VF_ERR_INVALID;
    it->now += frames;
    return VF_OK;
}

vf_status audio_open_fake(const vf_fake_factory_options *options, mixer *out) {
    static const sound_impl sounds = {.length = length};
    static const bus_impl buses = {.volume = volume, .set_volume = set_volume};
    static const voice_impl voices = {.position = position, .seek = seek};
    static const mixer_impl mixers = {
        .load = load, .add_bus = add_bus, .play = play, .advance = advance};
    vf_factory *fakes = vf_fake_factory_new(options);
    const fake_mixer it = {
        VF_POOL(fakes, sound, .impl = &sounds, .object_size = sizeof(size_t)),
        VF_POOL(fakes, bus, .impl = &buses, .object_size = sizeof(int)),
        VF_POOL(fakes, voice, .impl = &voices, .object_size = sizeof(fake_voice)),
        VF_FAILURES(operations), 0};
    return VF_CREATE(VF_POOL(fakes, mixer, .impl = &mixers, .object_size = sizeof it), out,
                     .object = VF_COPY(it));
}

vf_failures *audio_fake_failures(mixer fake) { return &((fake_mixer *)VF_OBJECT(fake))->failures; }
