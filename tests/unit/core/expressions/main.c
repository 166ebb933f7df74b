/* Gives each macro the arguments that compilers find hardest: compound literals whose values are
 * not constant, other macros, and side effects. It exits with 0 if each was evaluated once. */
#include <vfake/factory.h>

VF_RESOURCE(voice, (int, pitch));
VF_RESOURCE(device, (vf_status, new_voice, (voice *, out)));

typedef struct {
    voice_pool *voices;
} real_device;

#define VOICES_OF(self) (((real_device *)VF_OBJECT(self))->voices)

static vf_status new_voice(device self, voice *out) {
    return VF_CREATE(VOICES_OF(self), out, .name = "alto", .uses = VF_USES(self));
}

int main(void) {
    vf_factory *factory = vf_factory_new(NULL);
    const real_device objects[] = {{VF_POOL(factory, voice, .impl = &(voice_impl){.pitch = NULL})}};
    device_pool *pools[] = {VF_POOL(factory, device, .impl = &(device_impl){.new_voice = new_voice},
                                    .object_size = sizeof(real_device))};
    device devices[1];
    voice voices[3];
    size_t pool = 0, out = 0, object = 0, read = 0, found = 1;
    if (VF_CREATE(pools[pool++], &devices[out++], .object = VF_COPY(objects[object++])) != VF_OK ||
        device_new_voice(devices[0], &voices[0]) != VF_OK ||
        VF_FIND(VOICES_OF(devices[read++]), "alto", &voices[found++]) != VF_OK ||
        VF_LIST(VOICES_OF(devices[0]), (voice[]){voices[0]}, 1) != 1 ||
        VF_COUNT(VOICES_OF(devices[0])) != 1 ||
        VF_ACCEPT((device[]){devices[0]}[0], (voice[]){voices[1]}[0]) != VF_OK ||
        VF_FACTORY_UNUSE(VF_FACTORY_OF(voices[0]), voices[1], devices[read - 1]) != VF_OK ||
        VF_AS_RESOURCE((voice){voices[0].handle, voices[0].impl}).handle != voices[0].handle)
        return 1;
    vf_factory_free(factory);
    return pool == 1 && out == 1 && object == 1 && read == 1 && found == 2 ? 0 : 2;
}
