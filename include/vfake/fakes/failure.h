/* Making a fake's operation fail: when a test plans it, and when a sweep injects it. The ready-made
 * fakes share this, and yours can. C11 and C++17. Any thread may call these.
 *
 *     enum { READ, WRITE };
 *     static const vf_operation operations[] = {{"disk.read", EIO, false},
 *                                               {"disk.write", ENOSPC, false}};
 *     fake_disk *fake = VF_NEW(fake_disk, .failures = VF_FAILURES(operations));
 *
 *     const int error = vf_failures_check(&fake->failures, WRITE);          in the fake's method
 *     VF_PLAN_FAILURE(&fake->failures, "write", .error = EIO, .after = 2);  in the test
 */
#ifndef VFAKE_FAKES_FAILURE_H
#define VFAKE_FAKES_FAILURE_H

#include <errno.h>

#include <vfake/check/expectation.h>

VF_DETAIL_BEGIN_C

/* Lets C++17, which has no designated initialisers, leave trailing options out. */
#ifdef __cplusplus
#define VF_DETAIL_OPTION(name) name = {}
#define VF_DETAIL_DEFAULT(name, value) name = value
#else
#define VF_DETAIL_OPTION(name) name
#define VF_DETAIL_DEFAULT(name, value) name
#endif

/* ---- In a fake ---- */

typedef struct vf_operation {
    const char *label; /* its fault point, such as "disk.write" */
    int error;         /* the errno that a sweep injects, and a plan's default; 0 for VF_FAILS */
    bool has_path;     /* it is checked with vf_failures_check_paths */
} vf_operation;

/* A member of the fake. It needs no freeing, and teardown never touches it. */
typedef struct vf_failures {
    const vf_operation *operations; /* must outlive the fake */
    size_t count;
    size_t id; /* private; starts as 0 */
} vf_failures;

/* The initialiser, from an array of vf_operation. */
#define VF_FAILURES(operations) \
    { operations, sizeof(operations) / sizeof *(operations), 0 }

/* Call it once for each call of the operation with that index, before changing anything. Gives 0,
 * or the negative errno to fail with: a due plan's, or else the operation's own if vf_fault says
 * so. It never jumps, so a lock may be held. */
int vf_failures_check(vf_failures *failures, size_t operation);

/* The same for a call on a path, or on two, as a rename is. Either may be NULL. */
int vf_failures_check_paths(vf_failures *failures, size_t operation, const char *path,
                            const char *other_path);

/* bool VF_FAILS(failures, operation, &result): in place of vf_failures_check, for an operation that
 * gives a vf_status or any other result. If a due plan has a `.result`, it is stored. For another
 * plan and in a sweep, `result` stays, so start it as the operation's usual failure:
 *
 *     vf_status status = VF_ERR_NO_MEMORY;
 *     if (VF_FAILS(&fake->failures, OPEN, &status)) return status;
 *
 * The test fails if the plan has an `.error`, or a `.result` of another size or kind. */
#define VF_FAILS(failures, operation, result)                                   \
    vf_detail_fails(failures, operation, result, sizeof(__typeof__(*(result))), \
                    VF_DETAIL_IS_REAL(*(result)))

/* ---- In a test ---- */

/* Made by VF_RESULT. */
typedef struct vf_detail_result {
    const void *bytes;
    size_t size;
    bool is_real;
} vf_detail_result;

/* A plan's `.result`: a copy of a value of the operation's own type, such as VF_ERR_IN_USE,
 * `(size_t)0` or a struct. It lasts until the test ends. In C, the address of a compound literal
 * panics with VF_ERR_INVALID. */
#define VF_RESULT(...) VF_DETAIL_RESULT((__VA_ARGS__), #__VA_ARGS__)

typedef struct vf_failure {
    const char *site;                   /* filled by the macro */
    const char *operation;              /* a label, its last part ("write"), or "*" for any */
    int VF_DETAIL_OPTION(error);        /* an errno, of either sign; 0 is the operation's own */
    size_t VF_DETAIL_OPTION(after);     /* let this many matching calls by first, from now */
    size_t VF_DETAIL_DEFAULT(times, 1); /* then fail this many, or VF_EVERY_TIME */
    const char *VF_DETAIL_OPTION(path); /* only calls on this path, spelt the same */
    vf_detail_result VF_DETAIL_OPTION(result); /* VF_RESULT(value), in place of `error` */
} vf_failure;

/* Plans a failure until the test ends; the texts are copied. When several are due, the oldest goes
 * first. Panics with VF_ERR_INVALID on an unknown operation, or a path for one that has none. Each
 * call of a fake reads the plans that are still open, so thousands of them at once are slow.
 *
 * It is an unmet expectation if the failure comes fewer than `times` times, or never for
 * VF_EVERY_TIME. Calls inside VF_ASSERT_DIES and VF_ASSERT_EXITS count, and a plan that is made
 * there ends there.
 *
 * The macros make `times` 1 if it is left out, and `.times = 0` plans nothing. In a struct that you
 * fill by hand, with no `site`, 0 stands for left out. */
void vf_failures_plan(vf_failures *failures, vf_failure failure);

/* VF_PLAN_FAILURE(failures, "write", options...). In C++ the options go by position, and a
 * VF_RESULT may take the place of the errno. */
#define VF_PLAN_FAILURE(failures, ...) vf_failures_plan(failures, VF_FAILURE(__VA_ARGS__))

/* The vf_failure for ("write", options...), planned on this line. */
#ifdef __cplusplus
#define VF_FAILURE(...) vf_detail_cpp::failure(VF_HERE, __VA_ARGS__)
#else
// clang-format off
#define VF_FAILURE(...)                                                                            \
    __extension__({                                                                                \
        _Pragma("GCC diagnostic push")                                                             \
        _Pragma("GCC diagnostic ignored \"-Woverride-init\"")                                      \
        const vf_failure vf_failure_ = {.site = VF_HERE, .times = 1, .operation = __VA_ARGS__};    \
        _Pragma("GCC diagnostic pop")                                                              \
        vf_failure_;                                                                               \
    })
// clang-format on
#endif

/* Ends the fake's plans, so that it works again. One that fell short still fails the test. */
void vf_failures_stop(vf_failures *failures);

/* Whether any planned failure, of any fake, has come in this test. Compare vf_faulted. */
bool vf_failure_came(void);

/* ---- Called by the macros above ---- */

bool vf_detail_fails(vf_failures *failures, size_t operation, void *result, size_t size,
                     bool is_real);
vf_detail_result vf_detail_keep_result(const void *bytes, size_t size, bool is_real);
vf_detail_result vf_detail_lasting_result(vf_detail_result result, const char *spelling);

VF_DETAIL_END_C

#define VF_DETAIL_IS_REAL(value) (__builtin_classify_type(value) == __builtin_classify_type(0.0))

#ifdef __cplusplus
#define VF_DETAIL_RESULT(value, spelling) vf_detail_cpp::result value

extern "C++" {
namespace vf_detail_cpp {

template <class T> vf_detail_result result(T value) {
    static_assert(__is_trivially_copyable(T), "VF_RESULT copies bytes, so it takes a C type");
    return vf_detail_keep_result(&value, sizeof(T), VF_DETAIL_IS_REAL(value));
}

inline vf_detail_result result(decltype(nullptr)) { return result<void *>(nullptr); }

inline vf_failure failure(const char *site, const char *operation, int error = 0, size_t after = 0,
                          size_t times = 1, const char *path = nullptr) {
    return {site, operation, error, after, times, path};
}

inline vf_failure failure(const char *site, const char *operation, vf_detail_result given,
                          size_t after = 0, size_t times = 1) {
    return {site, operation, 0, after, times, nullptr, given};
}

} // namespace vf_detail_cpp
}
#else
#define VF_DETAIL_RESULT(value, spelling)                                                    \
    vf_detail_lasting_result(                                                                \
        vf_detail_keep_result((__typeof__((void)0, value)[1]){VF_DETAIL_ONE_VALUE value},    \
                              sizeof(__typeof__((void)0, value)), VF_DETAIL_IS_REAL(value)), \
        spelling)
#endif

#endif
