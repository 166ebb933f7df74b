/* libaudio-testing.a: what the audio library ships for other projects' tests. C and C++. */
#ifndef AUDIO_TESTING_H
#define AUDIO_TESTING_H

#include <vfake/fakes/factory.h>
#include <vfake/fakes/failure.h>

#include "../library/audio.h"

#ifdef __cplusplus
extern "C" {
#endif

/* For code that uses audio: a mixer that makes no sound, on a fake factory with these options. */
vf_status audio_open_fake(const vf_fake_factory_options *options, mixer *out);

/* Its one operation is "mixer.play", which usually fails with VF_ERR_IN_USE. */
vf_failures *audio_fake_failures(mixer fake);

/* For code that provides audio: the contract. Give each rule a new mixer, in a test of its own
 * under any runner. A rule does not dispose all that it makes. */
typedef struct {
    const char *name;
    void (*check)(mixer subject);
} audio_rule;

extern const audio_rule audio_rules[5];

#ifdef __cplusplus
}
#endif

#endif
