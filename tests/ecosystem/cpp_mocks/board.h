/* What the C and the C++ halves of these tests share. */
#ifndef VFAKE_TESTS_CPP_MOCKS_BOARD_H
#define VFAKE_TESTS_CPP_MOCKS_BOARD_H

#include <vfake/mock.h>

typedef struct vec3 {
    int x, y, z;
} vec3;
VF_STRUCT(vec3, x, y, z);

typedef enum link_state { LINK_DOWN, LINK_UP } link_state;
VF_ENUM(link_state, LINK_DOWN, LINK_UP);

struct item {
    int id;
    char name[12];
    const char *label;
    char *scratch;
    vec3 at;
    short grid[2][3];
};
VF_STRUCT(struct item, id, name, label, (void *, scratch), (vec3, at), grid);

#define CAMERA_METHODS                                                                           \
    (int, save, (const char *, path, VF_STRING)), (vec3, position), (void, move_to, (vec3, to)), \
        (int, follow, (camera, camera)), (char *, lens), (long, frames)
VF_RESOURCE(camera, CAMERA_METHODS);
VF_MOCK(camera, CAMERA_METHODS);

/* These are defined in C. */
VF_MOCK_FUNCTION_DECLARE(double, scale, (char, unit), (long double, by), (vec3, along));
VF_MOCK_FUNCTION_DECLARE(void, delay, (int, ms));

/* These are defined in C++. */
VF_MOCK_FUNCTION_DECLARE(int, store, (const struct item *, item, VF_POINTEE), (link_state, state));
VF_MOCK_NORETURN_DECLARE(fatal, (int, code));

VF_DETAIL_BEGIN_C
void stub_store_in_c(int result);
void stub_save_in_c(camera_mock *mock, int result);
int last_stored_id_in_c(void);
void blink_forever(void);
void blink_forever_without_unwind_tables(void);
VF_DETAIL_END_C

#endif
