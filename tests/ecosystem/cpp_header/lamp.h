/* One declaration, compiled as C and as C++. */
#ifndef LAMP_H
#define LAMP_H

#include <vfake/resource.h>

#ifdef __cplusplus
extern "C" {
#endif

VF_RESOURCE_TYPE(socket_box);
VF_RESOURCE(lamp, (int, level), (void, dim, (const int, by)), (socket_box, plugged_into),
            (void, mix, (float[3], out), (float (*)(int), channel)),
            (int, label, (const char *, text, VF_STRING)));
VF_RESOURCE_METHODS(socket_box, (lamp, feeds));

/* These are written in C++. */
lamp new_cpp_lamp(int level);
int level_after_dimming(lamp it, int by);
vf_handle erased_handle(lamp it);

#ifdef __cplusplus
}
#endif

#endif
