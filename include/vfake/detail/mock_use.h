/* What stubs, matchers and checks expand to.
 *
 * An initialiser can't tell a field that was left out from one written as 0, yet `.times = 0` and
 * `.when.pin = 0` must not mean "any". So the library also gets the initialiser's text. */
#ifndef VFAKE_DETAIL_MOCK_USE_H
#define VFAKE_DETAIL_MOCK_USE_H

#include <vfake/detail/mock_declare.h>

typedef struct vf_output {
    int room; /* the index of the parameter that limits it, or -1 */
    const void *data;
    size_t size;
} vf_output;

typedef struct vf_stub_options {
    const char *written;
    const void *returns, *when;
    const vf_output *const *outputs;
    const long double *times, *after;
    vf_function does;
    void *context;
    int sets_errno;
    bool fault;
} vf_stub_options;

typedef struct vf_calls {
    vf_member *member;
    const void *when;
    const char *written;
} vf_calls;

/* One of the two is set. */
typedef struct vf_members {
    const vf_impl *mock;
    vf_member *member;
} vf_members;

// clang-format off
#define VF_DETAIL_HEADLINE(macro, text) VF_HERE ": " macro "(" text ") failed\n"
#define VF_DETAIL_WRITTEN(...) (__extension__ #__VA_ARGS__)

/* ---- Matchers ---- */

#define VF_DETAIL_MATCHER(sort, ...) ((vf_matcher){.match = sort, __VA_ARGS__})
#define VF_DETAIL_RELATION(relation, value)                                                        \
    (_Generic((__typeof__(value))0, long long: vf_detail_match_signed,                             \
              unsigned long long: vf_detail_match_unsigned,                                        \
              default: vf_detail_match_other)(relation, VF_DETAIL_PASSED(value), value))

/* ---- Stubs ---- */

#define VF_DETAIL_STUB(headline, member, ...)                                                      \
    do {                                                                                           \
        typedef __typeof__(*(member).calls) vf_stubbed_call VF_DETAIL_UNUSED;                      \
        typedef __typeof__((member).vf_stub->when) vf_stubbed_when VF_DETAIL_UNUSED;               \
        const __typeof__(*(member).vf_stub) *const vf_stub_ =                                      \
            (&(const __typeof__(*(member).vf_stub)){.vf_last = 0, __VA_ARGS__});                   \
        VF_DETAIL_STOP(vf_detail_stub(headline, &(member).vf_detail, (&(vf_stub_options){          \
            VF_DETAIL_WRITTEN(__VA_ARGS__), vf_stub_, &vf_stub_->when, vf_stub_->vf_outputs,       \
            &vf_stub_->times, &vf_stub_->after, (vf_function)vf_stub_->does, vf_stub_->context,    \
            vf_stub_->sets_errno, vf_stub_->fault})));                                             \
    } while (0)

#define VF_DETAIL_TARGET(parameter) __typeof__(*((vf_stubbed_call *)0)->parameter)
#define VF_DETAIL_OUTPUT(parameter, ...)                                                           \
    .vf_outputs[VF_DETAIL_INDEX(vf_stubbed_when, parameter) +                                      \
                VF_DETAIL_REQUIRE(VF_DETAIL_WRITABLE(((vf_stubbed_call *)0)->parameter),           \
                                  #parameter " must be a pointer to something that is not const")] \
        = (&(const vf_output){__VA_ARGS__})
#define VF_DETAIL_WRITABLE(pointer) \
    _Generic(1 ? pointer : (void *)(char *)1, void *: 1, volatile void *: 1, default: 0)

/* ---- Checks ---- */

/* From a pointer to a mock, or a member; evaluates it once. */
#define VF_DETAIL_MEMBERS(x)                                                                       \
    VF_DETAIL_MEMBERS_(&__builtin_choose_expr(VF_DETAIL_IS_POINTER(x), (x),                        \
        &__builtin_choose_expr(VF_DETAIL_IS_POINTER(x), *(char *)0, (x)))->vf_detail)
#define VF_DETAIL_MEMBERS_(detail) \
    _Generic(detail, vf_member *: vf_detail_one_member, default: vf_detail_all_members)(detail)

#define VF_DETAIL_CALLS(member, ...)                                                               \
    (&(const vf_calls){&(member).vf_detail,                                                        \
                       sizeof VF_DETAIL_WRITTEN(__VA_ARGS__) == 1 ? 0 : /* no matchers to zero */  \
                       &(const __typeof__((member).vf_stub->when)){.vf_first = 0, __VA_ARGS__},    \
                       VF_DETAIL_WRITTEN(__VA_ARGS__)})

#define VF_DETAIL_CALL(headline, member, index, last)                                              \
    (*(__typeof__((member).calls))vf_detail_call_at(headline, &(member).vf_detail, index, last,    \
        &(union { char first; __typeof__(*(member).calls) call; }){0}, sizeof *(member).calls))

#define VF_DETAIL_CALLED(headline, member, count, ...) \
    VF_DETAIL_STOP(vf_detail_called(headline, VF_DETAIL_CALLS(member, __VA_ARGS__), (long long)(count)))
#define VF_DETAIL_CALLED_WITHIN(headline, member, count, seconds, ...)                             \
    VF_DETAIL_STOP(vf_detail_called_within(headline, VF_DETAIL_CALLS(member, __VA_ARGS__),         \
                                           (long long)(count), (double)(seconds)))
#define VF_DETAIL_IN_ORDER(headline, ...) \
    VF_DETAIL_STOP(vf_detail_in_order(headline, ((const vf_calls *const[]){__VA_ARGS__, 0})))
// clang-format on

VF_DETAIL_INLINE vf_matcher vf_detail_match_integer(vf_relation relation, vf_kind kind,
                                                    uint64_t bits) {
    return VF_DETAIL_MATCHER(VF_MATCH_RELATION, .relation = (uint8_t)relation,
                             .kind = (uint8_t)kind, .size = sizeof bits, .as.bits = bits);
}

VF_DETAIL_INLINE vf_matcher vf_detail_match_signed(vf_relation relation,
                                                   VF_DETAIL_UNUSED int passed, long long value) {
    return vf_detail_match_integer(relation, VF_KIND_SIGNED, (uint64_t)value);
}

VF_DETAIL_INLINE vf_matcher vf_detail_match_unsigned(vf_relation relation,
                                                     VF_DETAIL_UNUSED int passed,
                                                     unsigned long long value) {
    return vf_detail_match_integer(relation, VF_KIND_UNSIGNED, value);
}

vf_matcher vf_detail_match_other(vf_relation relation, int passed, ...);
vf_matcher vf_detail_points_to(vf_matcher matcher);

VF_DETAIL_INLINE vf_members vf_detail_one_member(vf_member *member) {
    return (vf_members){.member = member};
}

VF_DETAIL_INLINE vf_members vf_detail_all_members(const vf_impl *mock) {
    return (vf_members){.mock = mock};
}

vf_detail_stop vf_detail_stub(const char *headline, vf_member *member,
                              const vf_stub_options *options);
vf_detail_stop vf_detail_spy(const char *headline, vf_member *member, vf_function function);
vf_detail_stop vf_detail_lenient(const char *headline, vf_members members);
vf_detail_stop vf_detail_forget(const char *headline, vf_members members);

const void *vf_detail_call_at(const char *headline, vf_member *member, long long index, bool last,
                              void *copy, size_t size);
size_t vf_detail_count(const char *headline, const vf_calls *calls);
vf_detail_stop vf_detail_called(const char *headline, const vf_calls *calls, long long expected);
vf_detail_stop vf_detail_called_within(const char *headline, const vf_calls *calls,
                                       long long expected, double seconds);
vf_detail_stop vf_detail_in_order(const char *headline, const vf_calls *const *steps);
vf_detail_stop vf_detail_no_other_calls(const char *headline, vf_members members);

#endif
