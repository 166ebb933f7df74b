/* The audio library's twins. C only. */
#ifndef AUDIO_TWINS_H
#define AUDIO_TWINS_H

#include <vfake/twin.h>

#include "../library/audio.h"

VF_STRUCT(voice_options, (sound, source), (bus, output),
          (const uint8_t *, envelope, VF_BYTES(self->envelope_size)), envelope_size);

VF_TWIN(sound, SOUND_METHODS);
VF_TWIN(bus, BUS_METHODS);
VF_TWIN(voice, VOICE_METHODS);
VF_TWIN(mixer, MIXER_METHODS);

#endif
