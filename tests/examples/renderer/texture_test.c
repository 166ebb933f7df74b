/* Step 2: a reusable fake. Each test arranges, acts and asserts, and sets only what it is about. */
#include <vfake/test.h>

#include "fake_texture.h"
#include "game.h"

VF_SUITE("example.texture");

VF_TEST(average_color_of_two_texels_is_halfway_between_them) {
    const color texels[] = {{200, 0, 10}, {100, 50, 30}};
    const texture image = create_fake_texture((fake_texture){.size.width = 2, .texels = texels});

    const color average = average_color(image);

    VF_ASSERT_EQ(average.red, 150);
    VF_ASSERT_EQ(average.green, 25);
    VF_ASSERT_EQ(average.blue, 20);
}

VF_TEST(pick_texture_given_several_widths_returns_the_narrowest_that_is_enough) {
    const fake_texture *small = new_fake_texture((fake_texture){.size.width = 64});
    const fake_texture *large = new_fake_texture((fake_texture){.size.width = 1024});
    const fake_texture *medium = new_fake_texture((fake_texture){.size.width = 256});
    const texture choices[] = {texture_create_custom(10, &small->impl),
                               texture_create_custom(20, &large->impl),
                               texture_create_custom(30, &medium->impl)};

    const texture picked = pick_texture(choices, 3, 200);

    VF_ASSERT_EQ(texture_extract_handle(picked), 30);
    VF_ASSERT_EQ(texture_extract_impl(picked), &medium->impl);
}

VF_TEST(pick_texture_when_none_is_enough_returns_the_widest) {
    const texture choices[] = {create_fake_texture((fake_texture){.size.width = 64}),
                               create_fake_texture((fake_texture){.size.width = 128}),
                               create_fake_texture((fake_texture){.size.width = 32})};

    const texture picked = pick_texture(choices, 3, 200);

    VF_ASSERT_SAME(picked, choices[1]); /* handle and provider at once */
}

VF_TEST(pick_texture_after_a_texture_grows_returns_that_one) {
    fake_texture *streamed = new_fake_texture((fake_texture){.size.width = 16});
    const texture choices[] = {create_fake_texture((fake_texture){.size.width = 64}),
                               texture_create_custom(7, &streamed->impl)};
    streamed->size.width = 512;

    const texture picked = pick_texture(choices, 2, 200);

    VF_ASSERT_HANDLE(picked, 7);
}

VF_TEST(unload_textures_given_a_folder_disposes_only_what_is_in_it) {
    const fake_texture *moss = new_fake_texture((fake_texture){.name = "cave/moss"});
    const fake_texture *brick = new_fake_texture((fake_texture){.name = "town/brick"});
    const texture loaded[] = {texture_create_custom(1, &moss->impl),
                              texture_create_custom(2, &brick->impl)};

    VF_ASSERT_OK(unload_textures(loaded, 2, "cave/"));

    VF_ASSERT(moss->disposed);
    VF_ASSERT(!brick->disposed);
}

VF_TEST(average_color_of_a_disposed_texture_panics) {
    const texture image = create_fake_texture((fake_texture){0});
    VF_ASSERT_OK(texture_dispose(image));

    VF_ASSERT_PANICS(VF_ERR_DISPOSED, average_color(image));
}
