/* Step 5: is the fake right? A twin sends each call to a real texture and to the fake, and fails
 * the test where their answers differ. */
#include <vfake/data.h>
#include <vfake/test.h>
#include <vfake/twin.h>

#include "fake_texture.h"
#include "game.h"
#include "real_helpers.h"

VF_SUITE("example.twin");

VF_STRUCT(extent, width, height);
VF_TWIN(texture, TEXTURE_METHODS);

enum { LONGEST_SIDE = 4 };

typedef struct {
    color items[LONGEST_SIDE * LONGEST_SIDE];
    size_t count;
} texel_list;

static void list_texel(color texel, void *context) {
    texel_list *list = context;
    VF_ASSERT_LT(list->count, LONGEST_SIDE * LONGEST_SIDE);
    list->items[list->count++] = texel;
}

/* A twin can't call a callback twice, so this lists each side's texels and visits them once. */
static void compare_texels(texture real, texture fake, void (*visit)(color texel, void *context),
                           void *context) {
    texel_list expected = {0}, actual = {0};
    texture_each_texel(real, list_texel, &expected);
    texture_each_texel(fake, list_texel, &actual);
    VF_ASSERT_BYTES(actual.items, actual.count * sizeof(color), expected.items,
                    expected.count * sizeof(color));
    for (size_t i = 0; i < expected.count; i++) visit(expected.items[i], context);
}
VF_TWIN_INSTEAD(texture, each_texel, compare_texels);

static texture any_twinned_texture(renderer *graphics) {
    extent size;
    size.width = (size_t)vf_any_uint(1, LONGEST_SIDE);
    size.height = (size_t)vf_any_uint(1, LONGEST_SIDE);
    const color *texels = (const color *)vf_any_bytes(size.width * size.height * sizeof(color));
    return texture_twin_new(
        create_texture(graphics, (texture_options){.size = size, .texels = texels}),
        create_fake_texture((fake_texture){.size = size, .texels = texels}));
}

VF_TEST(the_game_gets_the_same_answers_from_real_and_fake_textures, .runs = 50) {
    renderer *graphics = create_renderer();
    const texture choices[] = {any_twinned_texture(graphics), any_twinned_texture(graphics)};

    average_color(pick_texture(choices, 2, 3)); /* Each call on a twin is an assertion. */
}

VF_TEST(disposing_twice_gives_the_same_statuses) {
    const texture both = any_twinned_texture(create_renderer());

    VF_ASSERT_OK(texture_dispose(both));
    VF_ASSERT_STATUS(texture_dispose(both), VF_ERR_DISPOSED);
}
