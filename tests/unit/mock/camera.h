/* The resource that most of these tests mock, from several source files. */
#ifndef VFAKE_TESTS_MOCK_CAMERA_H
#define VFAKE_TESTS_MOCK_CAMERA_H

#include <vfake/mock.h>
#include <vfake/test.h>

typedef struct {
    float x, y, z;
} vec3;

// clang-format off
#define CAMERA_METHODS                                                     \
    (vec3, position),                                                      \
    (void, move_to, (vec3, to)),                                           \
    (int, save, (const char *, path, VF_STRING)),                          \
    (int, zoom, (int, level), (uint64_t, ticks)),                          \
    (int, load, (const char *, path)),                                     \
    (void, send, (const void *, data, VF_BYTES(size)), (size_t, size)),    \
    (void, aim, (const vec3 *, at, VF_POINTEE), (const int *, speed, VF_POINTEE)), \
    (long, read, (void *, buffer), (size_t, room)),                        \
    (bool, measure, (int64_t *, width), (vec3 *, centre)),                 \
    (void, follow, (camera, leader)),                                      \
    (int, expose, (float, seconds))
// clang-format on
VF_RESOURCE(camera, CAMERA_METHODS);
VF_MOCK(camera, CAMERA_METHODS);

/* Declares `mock` and `cam`. */
#define MOCK_CAMERA                        \
    camera_mock *mock = camera_mock_new(); \
    VF_DETAIL_UNUSED const camera cam = camera_create_custom(7, &mock->impl)

#endif
