/* Values by type: what fills the parameters of VF_TEST_WITH. C only; the test's own thread only.
 *
 * A type is known by its spelling, apart from spaces, `const` and `volatile`. In order, it comes
 * from:
 *
 *   - VF_SUPPLY in this test;
 *   - a VF_FIXTURE or VF_SERVICE: the asking source file's own, or else the program's only one;
 *   - the ready-made fakes: vf_fs and vf_fake_fs *, and so on for clock, allocator, stream and
 * random;
 *   - VF_MOCK: camera_mock *, and camera, which is handle 1 of that mock;
 *   - vf_test_file and vf_test_dir;
 *   - plain numbers, bool and char *, each unlike the others: 2 to 1000 as far as the type reaches,
 * or with `.runs` its whole range. An enum needs a fixture.
 *
 * Services, fakes and mocks are single instances within a test. An unknown type or a cycle fails
 * the test, with the chain of types. */
#ifndef VFAKE_INJECT_H
#define VFAKE_INJECT_H

#include <vfake/detail/inject.h>

/* A path of its own in the test's fake file system, whose parent folder exists. The file or folder
 * exists only if the parameter's name contains "existing" (but not "non_existing", "nonexisting" or
 * "not_existing"). An existing file holds a few words. */
typedef const char *vf_test_file;
typedef const char *vf_test_dir;

/* VF_FIXTURE(mod *) { ...; return value; }   makes a new value for each parameter or request.
 * VF_SERVICE(store *) { ...; return value; } makes one for the test, when it is first asked for.
 *
 * At file scope, or in a header. Clean up with vf_defer: teardown is then in reverse order. */
#define VF_FIXTURE(type) VF_DETAIL_FIXTURE(type, VF_DETAIL_STRING(type), false, __COUNTER__)
#define VF_SERVICE(type) VF_DETAIL_FIXTURE(type, VF_DETAIL_STRING(type), true, __COUNTER__)

/* type VF_GET(type): asks for a value now, from a test or a fixture. VF_GET_NAMED does so as if for
 * a parameter of that name. */
#define VF_GET(type) VF_DETAIL_GET(type, VF_DETAIL_STRING(type), "", false)
#define VF_GET_NAMED(type, name) VF_DETAIL_GET(type, VF_DETAIL_STRING(type), name, false)

/* VF_SUPPLY(type, value): this test's single instance. It fails if one has been made or supplied.
 */
#define VF_SUPPLY(type, ...)                                                     \
    vf_detail_supply(VF_DETAIL_REQUEST(type, VF_DETAIL_STRING(type), "", false), \
                     (__typeof__(type)[1]){__VA_ARGS__})

/* In a fixture: the name that it is asked under, or "". */
const char *vf_parameter_name(void);

/* type *VF_LATEST(type): the latest parameter of that type filled so far, or NULL. */
#define VF_LATEST(type) ((__typeof__(type) *)vf_detail_latest(VF_DETAIL_STRING(type)))

#endif
