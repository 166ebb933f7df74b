#include "audio.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    int16_t *samples;
    size_t length;
} real_sound;

typedef struct {
    const real_sound *source;
    const int *volume;
    size_t position, envelope_size;
    uint8_t envelope[AUDIO_LONGEST_ENVELOPE];
} real_voice;

typedef struct {
    FILE *speaker;
    sound_pool *sounds;
    bus_pool *buses;
    voice_pool *voices;
} real_mixer;

static size_t length(sound self) { return ((real_sound *)VF_OBJECT(self))->length; }

static void free_samples(void *object) { free(((real_sound *)object)->samples); }

static int volume(bus self) { return *(int *)VF_OBJECT(self); }

static vf_status set_volume(bus self, int percent) {
    int *level = VF_OBJECT(self);
    if (percent < 0 || percent > 100) return VF_ERR_INVALID;
    *level = percent;
    return VF_OK;
}

static size_t position(voice self) { return ((real_voice *)VF_OBJECT(self))->position; }

static vf_status seek(voice self, size_t frame) {
    real_voice *it = VF_OBJECT(self);
    if (frame > it->source->length) return VF_ERR_INVALID;
    it->position = frame;
    return VF_OK;
}

static vf_status load(mixer self, const char *name, const int16_t *samples, size_t count,
                      sound *out) {
    const real_mixer *it = VF_OBJECT(self);
    if (count == 0) return VF_ERR_INVALID;
    const real_sound copy = {calloc(count, sizeof *samples), count};
    if (!copy.samples) return VF_ERR_NO_MEMORY;
    memcpy(copy.samples, samples, count * sizeof *samples);
    const vf_status status =
        VF_CREATE(it->sounds, out, .name = name, .object = VF_COPY(copy), .uses = VF_USES(self));
    if (status != VF_OK) free(copy.samples);
    return status;
}

static vf_status add_bus(mixer self, bus *out) {
    const real_mixer *it = VF_OBJECT(self);
    return VF_CREATE(it->buses, out, .object = VF_COPY((int){100}), .uses = VF_USES(self));
}

static vf_status play(mixer self, const voice_options *options, voice *out) {
    const real_mixer *it = VF_OBJECT(self);
    vf_status status = VF_ACCEPT(self, options->source);
    if (status == VF_OK) status = VF_ACCEPT(self, options->output);
    if (status != VF_OK) return status;
    if (options->envelope_size > AUDIO_LONGEST_ENVELOPE) return VF_ERR_INVALID;
    real_voice started = {VF_OBJECT(options->source), VF_OBJECT(options->output),
                          .envelope_size = options->envelope_size};
    for (size_t i = 0; i < options->envelope_size; i++) {
        if (options->envelope[i] > 100) return VF_ERR_INVALID;
        started.envelope[i] = options->envelope[i];
    }
    if (VF_COUNT(it->voices) == AUDIO_MOST_VOICES) return VF_ERR_IN_USE;
    return VF_CREATE(it->voices, out, .name = sound_name(options->source),
                     .object = VF_COPY(started),
                     .uses = VF_USES(self, options->source, options->output));
}

static int next_sample(real_voice *it) {
    if (it->position == it->source->length) return 0;
    const size_t part = it->position * it->envelope_size / it->source->length;
    const int gain = it->envelope_size ? it->envelope[part] : 100;
    return it->source->samples[it->position++] * gain * *it->volume / 10000;
}

static vf_status advance(mixer self, size_t frames) {
    const real_mixer *it = VF_OBJECT(self);
    if (frames > AUDIO_LONGEST_STEP) return VF_ERR_INVALID;
    voice voices[AUDIO_MOST_VOICES];
    const size_t count = VF_LIST(it->voices, voices, AUDIO_MOST_VOICES);
    for (; frames > 0; frames--) {
        int sum = 0;
        for (size_t i = 0; i < count; i++) sum += next_sample(VF_OBJECT(voices[i]));
        fwrite(&(int16_t){(int16_t)(sum / AUDIO_MOST_VOICES)}, sizeof(int16_t), 1, it->speaker);
    }
    return VF_OK;
}

vf_status audio_open(vf_factory *factory, FILE *speaker, mixer *out) {
    static const sound_impl sounds = {.length = length};
    static const bus_impl buses = {.volume = volume, .set_volume = set_volume};
    static const voice_impl voices = {.position = position, .seek = seek};
    static const mixer_impl mixers = {
        .load = load, .add_bus = add_bus, .play = play, .advance = advance};
    const real_mixer it = {
        speaker,
        VF_POOL(factory, sound, .impl = &sounds, .object_size = sizeof(real_sound),
                .destroy = free_samples),
        VF_POOL(factory, bus, .impl = &buses, .object_size = sizeof(int)),
        VF_POOL(factory, voice, .impl = &voices, .object_size = sizeof(real_voice))};
    return VF_CREATE(VF_POOL(factory, mixer, .impl = &mixers, .object_size = sizeof it), out,
                     .object = VF_COPY(it));
}
