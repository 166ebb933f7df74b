/* A small audio library. A mixer plays sounds on buses, and each playing is a voice.
 *
 * Everything uses the mixer that made it, and a voice uses its sound and its bus too. */
#ifndef AUDIO_H
#define AUDIO_H

#include <stdio.h>

#include <vfake/factory.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { AUDIO_MOST_VOICES = 4, AUDIO_LONGEST_ENVELOPE = 16, AUDIO_LONGEST_STEP = 512 };

/* Its length is in frames. */
#define SOUND_METHODS (size_t, length)
VF_RESOURCE(sound, SOUND_METHODS);

/* The volume starts at 100. Outside 0 to 100, it is VF_ERR_INVALID. */
#define BUS_METHODS (int, volume), (vf_status, set_volume, (int, percent))
VF_RESOURCE(bus, BUS_METHODS);

/* A voice stops at the end of its sound. Seeking past that is VF_ERR_INVALID. */
#define VOICE_METHODS (size_t, position), (vf_status, seek, (size_t, frame))
VF_RESOURCE(voice, VOICE_METHODS);

typedef struct {
    sound source;
    bus output;
    const uint8_t *envelope; /* Gains of 0 to 100 for equal parts of the sound. They are copied. */
    size_t envelope_size;    /* It may be 0. */
} voice_options;

/* load     Copies the samples. An empty sound is VF_ERR_INVALID.
 * play     Starts a voice with its sound's name. A bad envelope is VF_ERR_INVALID. Next comes
 *          VF_ERR_IN_USE if the mixer has all its voices, stopped or not.
 * advance  Plays that many frames. More than the longest step is VF_ERR_INVALID. */
// clang-format off
#define MIXER_METHODS                                                                              \
    (vf_status, load, (const char *, name), (const int16_t *, samples, VF_COUNTED(count)),         \
                      (size_t, count), (sound *, out, VF_POINTEE)),                                \
    (vf_status, add_bus, (bus *, out, VF_POINTEE)),                                                \
    (vf_status, play, (const voice_options *, options, VF_POINTEE), (voice *, out, VF_POINTEE)),   \
    (vf_status, advance, (size_t, frames))
// clang-format on
VF_RESOURCE(mixer, MIXER_METHODS);

/* The real provider, which writes 16-bit samples to `speaker`. */
vf_status audio_open(vf_factory *factory, FILE *speaker, mixer *out);

#ifdef __cplusplus
}
#endif

#endif
