#include "buzzer.h"

typedef struct {
    size_t length, left;
    bus output;
} tone;

typedef struct {
    bool *pin;
    voice_pool *tones;
} buzzer;

static size_t length(sound self) { return *(size_t *)VF_OBJECT(self); }

static int volume(bus self) { return 100 - *(uint8_t *)VF_OBJECT(self); }

static vf_status set_volume(bus self, int percent) {
    uint8_t *damping = VF_OBJECT(self);
    if (percent < 0 || percent > 100) return VF_ERR_INVALID;
    *damping = (uint8_t)(100 - percent);
    return VF_OK;
}

static size_t position(voice self) {
    const tone *it = VF_OBJECT(self);
    return it->length - it->left;
}

static vf_status seek(voice self, size_t frame) {
    tone *it = VF_OBJECT(self);
    if (frame > it->length) return VF_ERR_INVALID;
    it->left = it->length - frame;
    return VF_OK;
}

static vf_status load(mixer self, const char *name, const int16_t *samples, size_t count,
                      sound *out) {
    static const sound_impl methods = {.length = length};
    sound_pool *sounds = VF_POOL(VF_FACTORY_OF(self), sound, .impl = &methods,
                                 .object_size = sizeof count, .shared = true);
    if (!samples || count == 0) return VF_ERR_INVALID;
    return VF_CREATE(sounds, out, .name = name, .object = VF_COPY(count), .uses = VF_USES(self));
}

static vf_status add_bus(mixer self, bus *out) {
    static const bus_impl methods = {.volume = volume, .set_volume = set_volume};
    bus_pool *buses =
        VF_POOL(VF_FACTORY_OF(self), bus, .impl = &methods, .object_size = 1, .shared = true);
    return VF_CREATE(buses, out, .uses = VF_USES(self));
}

static vf_status play(mixer self, const voice_options *options, voice *out) {
    const buzzer *it = VF_OBJECT(self);
    vf_status status = VF_ACCEPT(self, options->source);
    if (status == VF_OK) status = VF_ACCEPT(self, options->output);
    for (size_t i = 0; status == VF_OK && i < options->envelope_size; i++)
        if (i == AUDIO_LONGEST_ENVELOPE || options->envelope[i] > 100) status = VF_ERR_INVALID;
    if (status != VF_OK) return status;
    if (VF_COUNT(it->tones) == AUDIO_MOST_VOICES) return VF_ERR_IN_USE;
    const tone started = {length(options->source), length(options->source), options->output};
    return VF_CREATE(it->tones, out, .name = sound_name(options->source),
                     .object = VF_COPY(started),
                     .uses = VF_USES(self, options->source, options->output));
}

static vf_status advance(mixer self, size_t frames) {
    const buzzer *it = VF_OBJECT(self);
    if (frames > AUDIO_LONGEST_STEP) return VF_ERR_INVALID;
    voice tones[AUDIO_MOST_VOICES];
    *it->pin = false;
    for (size_t i = VF_LIST(it->tones, tones, AUDIO_MOST_VOICES); i-- > 0;) {
        tone *each = VF_OBJECT(tones[i]);
        const size_t played = frames < each->left ? frames : each->left;
        each->left -= played;
        if (played > 0 && volume(each->output) > 0) *it->pin = true;
    }
    return VF_OK;
}

vf_status buzzer_open(vf_factory *factory, bool *pin, mixer *out) {
    static const voice_impl tones = {.position = position, .seek = seek};
    static const mixer_impl mixers = {
        .load = load, .add_bus = add_bus, .play = play, .advance = advance};
    const buzzer it = {pin, VF_POOL(factory, voice, .impl = &tones, .object_size = sizeof(tone))};
    *pin = false;
    return VF_CREATE(VF_POOL(factory, mixer, .impl = &mixers, .object_size = sizeof it), out,
                     .object = VF_COPY(it));
}
