/* Step 3: a fake goes into your code, never into the real library. */
#include <vfake/test.h>

#include "fake_texture.h"
#include "game.h"
#include "real_helpers.h"

VF_SUITE("example.refusal");

VF_TEST(material_made_from_a_fake_texture_is_refused) {
    renderer *graphics = create_renderer();
    const texture brick = create_fake_texture((fake_texture){.name = "brick"});
    material wall;

    const vf_status status = renderer_create_material(
        graphics, &wall, (material_options){.name = "wall", .surface = brick});

    VF_ASSERT_STATUS(status, VF_ERR_FAKE);
    VF_ASSERT_CONTAINS(vf_last_error(), "\"brick\" #1 is a fake");
    puts(vf_last_error());
}

VF_TEST(scene_given_a_fake_model_instance_refuses_it_and_stays_empty) {
    const scene level = create_scene(create_renderer(), (scene_options){0});
    const model_instance_impl no_methods = {0};
    const model_instance ghost = model_instance_create_custom(7, &no_methods);

    const vf_status status = scene_add(level, ghost);

    VF_ASSERT_STATUS(status, VF_ERR_FAKE);
    VF_ASSERT_CONTAINS(vf_last_error(), "#7 is a fake");
    VF_ASSERT_EQ(scene_count(level), 0);
    puts(vf_last_error());
}

VF_TEST(scene_given_a_model_of_another_renderer_refuses_it) {
    const scene level = create_scene(create_renderer(), (scene_options){0});
    const model_instance stranger = create_model(create_renderer(), (model_instance_options){0});

    const vf_status status = scene_add(level, stranger);

    VF_ASSERT_STATUS(status, VF_ERR_FOREIGN);
}

VF_TEST(unload_textures_while_a_material_uses_one_is_refused_and_names_the_user) {
    renderer *graphics = create_renderer();
    const texture brick = create_texture(graphics, (texture_options){.name = "town/brick"});
    create_material(graphics, (material_options){.name = "wall", .surface = brick});

    const vf_status status = unload_textures(&brick, 1, "town/");

    VF_ASSERT_STATUS(status, VF_ERR_IN_USE);
    VF_ASSERT_CONTAINS(vf_last_error(), "used by material \"wall\"");
    VF_ASSERT_EQ(texture_dimensions(brick).width, 1);
    puts(vf_last_error());
}

VF_TEST(find_texture_for_the_name_of_a_fake_finds_nothing) {
    renderer *graphics = create_renderer();
    create_fake_texture((fake_texture){.name = "brick"});
    texture found;

    const vf_status status = renderer_find_texture(graphics, "brick", &found);

    VF_ASSERT_STATUS(status, VF_ERR_NOT_FOUND);
}
