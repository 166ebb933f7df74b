/* Step 4: no fakes at all. The same game code runs on the real renderer, which draws a picture. */
#include <vfake/test.h>

#include <errno.h>
#include <string.h>

#include "game.h"
#include "real_helpers.h"

VF_SUITE("example.drawing");

enum { WIDTH = 480, HEIGHT = 320 };

static void close_file(void *file) { fclose(file); }

/* Takes over the empty file. */
static FILE *draw_into(FILE *image, scene level, camera cam) {
    VF_ASSERT(image, "cannot open the image file: %s", strerror(errno));
    vf_defer(close_file, image);
    VF_ASSERT_OK(scene_draw(level, cam, (extent){WIDTH, HEIGHT}, image));
    VF_ASSERT_EQ(fflush(image), 0);
    return image;
}

static color pixel_at(FILE *image, long x, long y) {
    uint8_t bytes[3];
    VF_ASSERT_EQ(fseek(image, 3 * ((y - HEIGHT) * WIDTH + x), SEEK_END), 0);
    VF_ASSERT_EQ(fread(bytes, 1, 3, image), 3);
    return (color){bytes[0], bytes[1], bytes[2]};
}

static FILE *draw_courtyard_into(FILE *image) {
    renderer *graphics = create_renderer();
    const camera cam = create_camera(graphics, (camera_options){.position = {2.5, 4, 8}});
    scene level;
    VF_ASSERT_OK(build_courtyard(graphics, &level));
    return draw_into(image, level, cam);
}

VF_TEST(courtyard_when_drawn_shows_sky_ball_brick_and_shadow) {
    FILE *image = draw_courtyard_into(tmpfile());

    const color sky = pixel_at(image, 0, 0), ball = pixel_at(image, 150, 100),
                brick = pixel_at(image, 310, 120), shadow = pixel_at(image, 400, 150);
    VF_ASSERT_EQ(sky.blue, 240);
    VF_ASSERT_GT(ball.green, 2 * ball.blue);
    VF_ASSERT_GT(brick.red, 2 * brick.green);
    VF_ASSERT_LT(shadow.red, 90);
}

VF_TEST(courtyard_drawn_to_a_file_has_a_header_and_three_bytes_a_pixel) {
    const char *path = BUILD_DIR "/courtyard.ppm";

    FILE *image = draw_courtyard_into(fopen(path, "wb"));

    VF_ASSERT_EQ(ftell(image), strlen("P6\n480 320\n255\n") + 3 * WIDTH * HEIGHT);
    printf("the picture is in %s\n", path);
}

VF_TEST(model_removed_from_a_scene_is_not_drawn_and_can_be_disposed) {
    renderer *graphics = create_renderer();
    const camera cam = create_camera(graphics, (camera_options){0});
    const scene level = create_scene(graphics, (scene_options){.sky = {0, 0, 99}});
    const model_instance ball = create_model(graphics, (model_instance_options){0});
    VF_ASSERT_OK(scene_add(level, ball));
    FILE *before = draw_into(tmpfile(), level, cam);

    VF_ASSERT_OK(scene_remove(level, ball));

    FILE *after = draw_into(tmpfile(), level, cam);
    VF_ASSERT_GT(pixel_at(before, WIDTH / 2, HEIGHT / 2).red, 0);
    VF_ASSERT_EQ(pixel_at(after, WIDTH / 2, HEIGHT / 2).red, 0);
    VF_ASSERT_OK(model_instance_dispose(ball));
}

VF_TEST(distance_from_origin_for_a_real_camera_moved_to_3_0_4_is_5) {
    const camera cam = create_camera(create_renderer(), (camera_options){.position = {1, 1, 1}});

    camera_move_to(cam, (vec3){3, 0, 4});

    VF_ASSERT_NEAR(distance_from_origin(cam), 5.0, 1e-9);
}

VF_TEST(average_color_of_a_real_texture_found_by_name_is_between_its_texels) {
    renderer *graphics = create_renderer();
    scene level;
    texture brick;
    VF_ASSERT_OK(build_courtyard(graphics, &level));
    VF_ASSERT_OK(renderer_find_texture(graphics, "brick", &brick));

    const color average = average_color(brick);

    VF_ASSERT_EQ(average.green, 80);
}
