/* The wrappers of the listed functions, but for malloc's family. calls.h describes their steps. */
#include "redirect/entry/entry.h"

// clang-format off

#define PLAINLY(result, call) call

#define WRAPPER(result, name, parameters, arguments) \
    VF_ROUTE(result vf_route_##name, result, name, parameters, arguments, VF_REAL) \
    VF_ENTRY(result, name, parameters, arguments, VF_IS_WATCHED(name), PLAINLY, VF_REAL)

#if VF_HAS_NARROW_OFFSETS
#define EXPORT_UNLESS_NARROW(symbol, function)
#else
#define EXPORT_UNLESS_NARROW(symbol, function) VF_EXPORT(symbol, function);
#endif

/* aliases.c exports these. */
#define VARIADIC(...) VF_WITH_SIGNATURE(WRAPPER, __VA_ARGS__)

#define LARGE(...) VF_WITH_SIGNATURE(LARGE_, __VA_ARGS__)
#define LARGE_(result, name, parameters, arguments) \
    WRAPPER(result, name, parameters, arguments) \
    VF_EXPORT(VF_SYMBOL(name, #name "64"), vf_entry_##name); \
    EXPORT_UNLESS_NARROW(#name, vf_entry_##name)

#define OPENING(...) VF_WITH_SIGNATURE(OPENING_, __VA_ARGS__)
#define OPENING_(result, name, parameters, arguments) \
    WRAPPER(result, name, parameters, arguments) \
    VF_EXPORT(#name "64", vf_entry_##name); \
    VF_EXPORT(#name, vf_entry_##name);

#define PLAIN(...) VF_WITH_SIGNATURE(PLAIN_, __VA_ARGS__)
#define PLAIN_(result, name, parameters, arguments) \
    WRAPPER(result, name, parameters, arguments) \
    VF_EXPORT(VF_SYMBOL(name, #name), vf_entry_##name);

#define UNSERVED(result, name, parameters, arguments, pass) \
    result vf_route_##name parameters { return pass(name) arguments; } \
    VF_ENTRY(result, name, parameters, arguments, vf_call_is_watched(), PLAINLY, pass) \
    VF_EXPORT(VF_SYMBOL(name, #name), vf_entry_##name);

#define FOLLOWED(...) VF_WITH_SIGNATURE(FOLLOWED_, __VA_ARGS__)
#define FOLLOWED_(...) UNSERVED(__VA_ARGS__, VF_PASS_OF)

#define WATCHED(...) VF_WITH_SIGNATURE(WATCHED_, __VA_ARGS__)
#define WATCHED_(...) UNSERVED(__VA_ARGS__, VF_REAL)

// NOLINTBEGIN(performance-no-int-to-ptr): an answer may be a pointer.
VF_DETAIL_LIBC_VARIADIC(VARIADIC)
VF_DETAIL_LIBC_LARGE(LARGE)
VF_DETAIL_LIBC_OPENING(OPENING)
VF_DETAIL_LIBC_PLAIN(PLAIN)
VF_DETAIL_LIBC_FOLLOWED(FOLLOWED)
VF_DETAIL_LIBC_WATCHED(WATCHED)
// NOLINTEND(performance-no-int-to-ptr)

// clang-format on
