/* Values by type: what fills the parameters of VF_TEST_WITH. C only; the test's own thread only.
 *
 * A type is known by its spelling, apart from spaces, `const` and `volatile`. Its value comes from
 * the first of these that has one:
 *
 *   - VF_SUPPLY in this test;
 *   - a VF_FIXTURE or VF_SERVICE: the test's source file's own, or else the program's only one;
 *   - a ready-made fake, a VF_MOCK, a test path or a plain value, as docs/data.md lists them.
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
#define VF_FIXTURE(type) VF_DETAIL_FIXTURE(type, false, VF_DETAIL_COUNTER)
#define VF_SERVICE(type) VF_DETAIL_FIXTURE(type, true, VF_DETAIL_COUNTER)

/* type VF_GET(type): asks for a value now, from a test or a fixture. VF_GET_NAMED(type, name) does
 * so as if for a parameter of that name. */
#define VF_GET(type) VF_DETAIL_GET(type, false, "")
#define VF_GET_NAMED(type, ...) VF_DETAIL_GET(type, false, __VA_ARGS__)

/* VF_SUPPLY(type, value): this test's single instance. It fails if one has been made or supplied.
 */
#define VF_SUPPLY(type, ...)                                          \
    vf_detail_supply(&(const vf_detail_wanted)VF_DETAIL_WANTED(type), \
                     (__typeof__(type)[1]){__VA_ARGS__})

/* In a fixture: the name that it is asked under, or "". */
const char *vf_parameter_name(void);

/* type *VF_LATEST(type): the latest parameter of that type filled so far, or NULL. */
#define VF_LATEST(type) ((__typeof__(type) *)vf_detail_latest(VF_DETAIL_STRING(type)))

#ifdef __cplusplus
#include <vfake/detail/c_only.h>
#endif

#endif
