#include "game.h"

#include <string.h>

double distance_from_origin(camera cam) { return vec3_length(camera_position(cam)); }

typedef struct {
    uint64_t red, green, blue, count;
} color_sum;

static void add_texel(color texel, void *context) {
    color_sum *sum = context;
    sum->red += texel.red;
    sum->green += texel.green;
    sum->blue += texel.blue;
    sum->count++;
}

color average_color(texture image) {
    color_sum sum = {0};
    texture_each_texel(image, add_texel, &sum);
    if (sum.count == 0) return (color){0};
    return (color){(uint8_t)(sum.red / sum.count), (uint8_t)(sum.green / sum.count),
                   (uint8_t)(sum.blue / sum.count)};
}

texture pick_texture(const texture *choices, size_t count, size_t width) {
    texture best = choices[0];
    for (size_t i = 1; i < count; i++) {
        const size_t held = texture_dimensions(best).width,
                     offered = texture_dimensions(choices[i]).width;
        if (held < width ? offered > held : offered >= width && offered < held) best = choices[i];
    }
    return best;
}

vf_status unload_textures(const texture *loaded, size_t count, const char *folder) {
    for (size_t i = 0; i < count; i++) {
        if (strncmp(texture_name(loaded[i]), folder, strlen(folder)) != 0) continue;
        const vf_status status = texture_dispose(loaded[i]);
        if (status != VF_OK) return status;
    }
    return VF_OK;
}
