/* A second project: the audio library's interface, provided for a board that has only a buzzer. */
#ifndef BUZZER_H
#define BUZZER_H

#include "../audio/library/audio.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Each step of the mixer sets `*pin` to whether any voice could be heard in it. */
vf_status buzzer_open(vf_factory *factory, bool *pin, mixer *out);

#ifdef __cplusplus
}
#endif

#endif
