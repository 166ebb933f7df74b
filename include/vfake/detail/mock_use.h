/* What matchers, stubs and checks expand to in C.
 *
 * An initialiser can't tell a field that was left out from one written as 0, yet `.times = 0` and
 * `.when.pin = 0` must not mean "any". So these macros also hand over the initialiser's *outline*,
 * which only src/mock/c_macros.c reads. That is its text with the user's macros expanded, and with
 * a short stand-in for each matcher and output. */
#ifndef VFAKE_DETAIL_MOCK_USE_H
#define VFAKE_DETAIL_MOCK_USE_H

#include <vfake/detail/mock_engine.h>
#include <vfake/detail/mock_member.h>
#include <vfake/detail/statements.h>

/* The site is the place, the text and the outline, each ended by a NUL. */
void vf_detail_stub_as_written(const char *site, vf_detail_mocked *member, const void *options);
void vf_detail_expect_as_written(const char *site, vf_detail_mocked *member, const void *options);

/* `when` is a member's struct of matchers, or NULL if the outline is empty. */
vf_detail_calls vf_detail_calls_as_written(vf_detail_mocked *member, const void *when,
                                           const char *outline);

// clang-format off

/* ---- Outlines ---- */

/* Gives f(arguments...), and expands the arguments only then. A macro is never expanded inside its own
 * expansion, and that is how VF_DETAIL_OR_OUTLINED knows that it stands in an outline. */
#define VF_DETAIL_OUTLINE(f, nothing, ...) f(nothing##__VA_ARGS__, ) ""
#define VF_DETAIL_OR_OUTLINED(whole, outlined) VF_DETAIL_THIRD(VF_DETAIL_OUTLINE(VF_DETAIL_PAREN_PROBE, , ), whole, outlined)

/* Each spells the arguments after the first few. */
#define VF_DETAIL_SPELL_AFTER_1(...) VF_DETAIL_SPELL_AFTER_1_(__VA_ARGS__)
#define VF_DETAIL_SPELL_AFTER_1_(a, ...) #__VA_ARGS__
#define VF_DETAIL_SPELL_AFTER_2(a, ...) VF_DETAIL_SPELL_AFTER_1_(__VA_ARGS__)
#define VF_DETAIL_SPELL_AFTER_3(a, ...) VF_DETAIL_SPELL_AFTER_2(__VA_ARGS__)

/* The stand-ins keep what may hold a compound literal whose address the stub would keep. A list that
 * the stub copies stands two literals deep, as it does in the whole expansion. */
#define VF_DETAIL_BARE(...) 0
#define VF_DETAIL_PARTS(unused, ...) (__VA_ARGS__)
#define VF_DETAIL_FIELDS_PARTS(owner, member, ...) (__VA_ARGS__)
#define VF_DETAIL_OUTLINED_EACH(...) .vf_each = (a){(b){__VA_ARGS__}}
#define VF_DETAIL_OUTLINED_SETS(parameter, ...) .vf_outputs = (a){(b){__VA_ARGS__}}
#define VF_DETAIL_OUTLINED_WRITES(parameter, ...) .vf_outputs = (a){__VA_ARGS__}

/* ---- Matchers ---- */

#define VF_DETAIL_RELATION VF_DETAIL_OR_OUTLINED(VF_DETAIL_RELATION_, VF_DETAIL_BARE)
#define VF_DETAIL_NEAR VF_DETAIL_OR_OUTLINED(VF_DETAIL_NEAR_, VF_DETAIL_BARE)
#define VF_DETAIL_PART_OF_TEXT VF_DETAIL_OR_OUTLINED(VF_DETAIL_PART_OF_TEXT_, VF_DETAIL_BARE)
#define VF_DETAIL_SAME_RESOURCE VF_DETAIL_OR_OUTLINED(VF_DETAIL_SAME_RESOURCE_, VF_DETAIL_BARE)
#define VF_DETAIL_OBJECTS VF_DETAIL_OR_OUTLINED(VF_DETAIL_OBJECTS_, VF_DETAIL_BARE)
#define VF_DETAIL_PREDICATE VF_DETAIL_OR_OUTLINED(VF_DETAIL_PREDICATE_, VF_DETAIL_BARE)
#define VF_DETAIL_COMPOSITE VF_DETAIL_OR_OUTLINED(VF_DETAIL_COMPOSITE_, VF_DETAIL_PARTS)
#define VF_DETAIL_FIELD VF_DETAIL_OR_OUTLINED(VF_DETAIL_FIELD_, VF_DETAIL_FIELDS_PARTS)

#define VF_DETAIL_MATCHER(ops_, ...) ((vf_matcher){.ops = ops_, __VA_ARGS__})
#define VF_DETAIL_RELATION_(relation, ...) \
    __builtin_choose_expr(__builtin_classify_type(VF_DETAIL_ONE_VALUE(__VA_ARGS__)) == 1, vf_detail_match_integer, vf_detail_match_relation) \
        (VF_DETAIL_VALUE((__VA_ARGS__), relation << 4), __builtin_classify_type((__VA_ARGS__)) == 5 ? #__VA_ARGS__ : 0)
#define VF_DETAIL_NEAR_(value, tolerance) vf_detail_match_near(VF_DETAIL_OPERAND(value), VF_DETAIL_OPERAND(tolerance))
#define VF_DETAIL_ANYTHING VF_DETAIL_MATCHER(&vf_detail_anything, )
#define VF_DETAIL_PART_OF_TEXT_(ops, ...) vf_detail_match_text(ops, VF_DETAIL_CHARS(__VA_ARGS__))
#define VF_DETAIL_SAME_RESOURCE_(...) VF_DETAIL_MATCHER(&vf_detail_same_resource, .as.resource = VF_AS_RESOURCE(__VA_ARGS__))
#define VF_DETAIL_WHERE(...) \
    VF_DETAIL_MATCHER(&vf_detail_accepted, .size = VF_DETAIL_PREDICATE(VF_DETAIL_FIRST(__VA_ARGS__)), .as.where = {.predicate = __VA_ARGS__})
#define VF_DETAIL_PREDICATE_(f)                                                                    \
    VF_DETAIL_INSIST(_Generic(f, bool (*)(const void *, void *): 1, void *: 1, default: 0),        \
                     "the predicate of VF_WHERE must be a bool f(const void *argument, void *context)")
#define VF_DETAIL_COMPOSITE_(ops, ...) vf_detail_match_composite(ops, (const vf_matcher[]){__VA_ARGS__, {.relation = 1}})

#define VF_DETAIL_OBJECTS_(type, ...)                                                              \
    __extension__({                                                                                \
        VF_DETAIL_BEGIN_UNCUT                                                                      \
        const vf_matcher vf_objects_ = vf_detail_match_objects(&VF_DETAIL_DESCRIPTOR(type),        \
            (const VF_DETAIL_WIDENED(type)[]){__VA_ARGS__}, sizeof((const type[]){__VA_ARGS__}) / sizeof(type), \
            VF_DETAIL_IS_WIDENED(type), #__VA_ARGS__);                                             \
        VF_DETAIL_END_UNCUT vf_objects_; })
#define VF_DETAIL_FIELD_(owner, member, ...)                                                       \
    vf_detail_match_field((vf_detail_type){.size = sizeof(owner), .name = #owner},                 \
                          (vf_detail_member){#member, offsetof(owner, member), __alignof__(((owner *)0)->member), \
                                             .type = {VF_DETAIL_WHOLE_OF(((owner *)0)->member),     \
                                                      VF_DETAIL_DECAYS(((owner *)0)->member) * sizeof(((owner *)0)->member)}}, \
                          __VA_ARGS__)

/* ---- Stubs ---- */

/* Older compilers only warn of a function of another type, which would be called with the wrong arguments. */
#ifdef __clang__
#define VF_DETAIL_BEGIN_TYPED _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic error \"-Wincompatible-function-pointer-types\"")
#else
#define VF_DETAIL_BEGIN_TYPED _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic error \"-Wincompatible-pointer-types\"")
#endif
#define VF_DETAIL_END_TYPED _Pragma("GCC diagnostic pop")

#define VF_DETAIL_STUB(kind, text, outline, member, ...)                                           \
    (void)__extension__({                                                                          \
        __auto_type vf_stubbed = &(member);                                                        \
        vf_detail_begin_statement();                                                               \
        VF_DETAIL_BEGIN_TYPED                                                                      \
        vf_detail_##kind##_as_written(VF_HERE "\0" text "\0" outline, &vf_stubbed->vf_detail,      \
                                      &(__typeof__(*vf_stubbed->vf_stub)){.vf_first = 0, __VA_ARGS__}); \
        VF_DETAIL_END_TYPED (void)0; })

#define VF_DETAIL_SETS_WHOLE VF_DETAIL_OR_OUTLINED(VF_DETAIL_SETS_WHOLE_, VF_DETAIL_OUTLINED_SETS)
#define VF_DETAIL_SETS_FIELD VF_DETAIL_OR_OUTLINED(VF_DETAIL_SETS_FIELD_, VF_DETAIL_OUTLINED_SETS)
#define VF_DETAIL_SETS_ITEMS VF_DETAIL_OR_OUTLINED(VF_DETAIL_SETS_ITEMS_, VF_DETAIL_OUTLINED_SETS)
#define VF_DETAIL_WRITES VF_DETAIL_OR_OUTLINED(VF_DETAIL_WRITES_, VF_DETAIL_OUTLINED_WRITES)
#define VF_DETAIL_FILLS VF_DETAIL_OR_OUTLINED(VF_DETAIL_FILLS_, VF_DETAIL_OUTLINED_WRITES)
#define VF_DETAIL_RETURNS_EACH VF_DETAIL_OR_OUTLINED(VF_DETAIL_RETURNS_EACH_, VF_DETAIL_OUTLINED_EACH)

#define VF_DETAIL_STUBBED(parameter) vf_stubbed->calls->parameter
#define VF_DETAIL_STUBBED_INDEX(parameter) (int)VF_DETAIL_INDEX(__typeof__(vf_stubbed->vf_stub->when), parameter)
#define VF_DETAIL_TARGET(parameter) __typeof__(*VF_DETAIL_STUBBED(parameter))

/* Each output takes the next slot, so that several can write through one parameter. */
#define VF_DETAIL_OUTPUT(...) VF_DETAIL_OUTPUT_(VF_DETAIL_COUNTER, __VA_ARGS__)
#define VF_DETAIL_OUTPUT_(number, parameter, ...)                                                  \
    .vf_outputs[number % VF_DETAIL_MOST_OUTPUTS +                                                  \
                VF_DETAIL_INSIST(VF_DETAIL_IS_WRITABLE(VF_DETAIL_STUBBED(parameter)),              \
                                 #parameter " must be a pointer to something that is not const")]  \
        = (&(const vf_detail_output){number, VF_DETAIL_STUBBED_INDEX(parameter), __VA_ARGS__, &vf_detail_writing})
#define VF_DETAIL_SETS(parameter, offset, type, ...) \
    VF_DETAIL_OUTPUT(parameter, -1, offset, 1, &(struct { type value; }){__VA_ARGS__}, sizeof(type))
#define VF_DETAIL_COPIES(parameter, room, ...) \
    VF_DETAIL_OUTPUT(parameter, room, 0, sizeof VF_DETAIL_NUMBER_BEHIND(VF_DETAIL_STUBBED(parameter)), __VA_ARGS__)
#define VF_DETAIL_ROOM(parameter) (VF_DETAIL_STUBBED_INDEX(parameter) + 0 * (int)sizeof(VF_DETAIL_STUBBED(parameter) % 2))

/* A string literal makes an array of several chars, and is one item of any other type. Inside the
 * struct of VF_DETAIL_INSIST, clang would want the value to be constant. */
#define VF_DETAIL_SETS_WHOLE_(parameter, ...)                                                      \
    VF_DETAIL_SETS(parameter, __extension__({                                                      \
        _Static_assert(sizeof((VF_DETAIL_TARGET(parameter)[]){__VA_ARGS__}) == sizeof(VF_DETAIL_TARGET(parameter)), \
                       "VF_SETS writes one item: use VF_WRITES or VF_FILLS for text");             \
        0U; }), VF_DETAIL_TARGET(parameter), __VA_ARGS__)
#define VF_DETAIL_SETS_FIELD_(parameter, member, ...) \
    VF_DETAIL_SETS(parameter, offsetof(VF_DETAIL_TARGET(parameter), member), __typeof__(VF_DETAIL_STUBBED(parameter)->member), __VA_ARGS__)
#define VF_DETAIL_SETS_ITEMS_(parameter, ...) \
    VF_DETAIL_OUTPUT(parameter, -1, 0, 1, (VF_DETAIL_TARGET(parameter)[]){__VA_ARGS__}, sizeof((VF_DETAIL_TARGET(parameter)[]){__VA_ARGS__}))
#define VF_DETAIL_WRITES_(parameter, ...) VF_DETAIL_COPIES(parameter, -1, __VA_ARGS__)
#define VF_DETAIL_FILLS_(parameter, size_parameter, ...) VF_DETAIL_COPIES(parameter, VF_DETAIL_ROOM(size_parameter), __VA_ARGS__)

#define VF_DETAIL_RESULTS(...) (const __typeof__(vf_stubbed->vf_stub->returns)[]){__VA_ARGS__}
#define VF_DETAIL_RETURNS_EACH_(...) \
    .vf_each = (&(const vf_detail_results){VF_DETAIL_RESULTS(__VA_ARGS__), \
                                           sizeof(VF_DETAIL_RESULTS(__VA_ARGS__)) / sizeof(vf_stubbed->vf_stub->returns)})

#define VF_DETAIL_SPY(text, member, function)                                                      \
    VF_DETAIL_BLOCK(VF_DETAIL_SITE(text, 0);                                                       \
                    VF_DETAIL_BEGIN_TYPED                                                          \
                    vf_detail_spy(&vf_site_, &(member).vf_detail, (vf_detail_function)(__typeof__((member).vf_stub->does)){function}); \
                    VF_DETAIL_END_TYPED (void)0)

/* Only a constant times 0 is a null pointer constant, and so gives the conditional the other's type. */
#define VF_DETAIL_IS_CONSTANT_INT(x) \
    _Generic(1 ? (void *)(0 * (intptr_t)_Generic(x, int: x, default: vf_detail_varies)) : (int *)0, int *: true, default: false) // NOLINT(performance-no-int-to-ptr)
#define VF_DETAIL_FAULT_ALL(text, mock, spelling, ...)                                             \
    VF_DETAIL_BLOCK(VF_DETAIL_SITE(text, 0);                                                       \
                    typedef VF_DETAIL_VALUE_TYPE_OF(VF_DETAIL_ONE_VALUE(__VA_ARGS__)) vf_fault_type; \
                    vf_detail_fault_all(&vf_site_, &(mock)->vf_detail, VF_DETAIL_OPERAND((__VA_ARGS__)), #__VA_ARGS__, \
                                        VF_DETAIL_IS_ENUM(vf_fault_type), VF_DETAIL_IS_CONSTANT_INT((__VA_ARGS__))))

/* ---- Checks ---- */

/* The vf_detail_members of a pointer to a mock, or of a member. It evaluates it once. */
#define VF_DETAIL_IS_POINTER(x) (__builtin_classify_type(x) == 5)
#define VF_DETAIL_MEMBERS(x)                                                                       \
    VF_DETAIL_MEMBERS_(&__builtin_choose_expr(VF_DETAIL_IS_POINTER(x), (x),                        \
        &__builtin_choose_expr(VF_DETAIL_IS_POINTER(x), *(char *)0, (x)))->vf_detail)
#define VF_DETAIL_MEMBERS_(detail) \
    _Generic((__typeof__(detail))0, vf_detail_mocked *: vf_detail_one_member, default: vf_detail_all_members)(detail)

#define VF_DETAIL_ON_MEMBERS(text, function, mock) VF_DETAIL_BLOCK(VF_DETAIL_SITE(text, 0); function(&vf_site_, VF_DETAIL_MEMBERS(mock)))
#define VF_DETAIL_ON_EVERY_MOCK(text, ...) VF_DETAIL_BLOCK(VF_DETAIL_SITE(text, 0); vf_detail_assert_no_calls_left(&vf_site_))

#define VF_DETAIL_CALLS_OF(state, outline, member, ...)                                            \
    vf_detail_calls_as_written(state, sizeof(__extension__ outline) == 1 ? 0 :                     \
                               &(const __typeof__((member).vf_stub->when)){.vf_first = 0, __VA_ARGS__}, __extension__ outline)
#define VF_DETAIL_CALLS(outline, member, ...) VF_DETAIL_CALLS_OF(&(member).vf_detail, outline, member, __VA_ARGS__)

#define VF_DETAIL_HERE(text) (&(const vf_detail_site){VF_HERE, text, 0})
#define VF_DETAIL_CALL(text, member, which, index)                                                 \
    (*(__typeof__((member).calls))vf_detail_call_at(VF_DETAIL_HERE(text), &(member).vf_detail, which, VF_DETAIL_INTEGER(index), \
        &(union { char first; __typeof__(*(member).calls) call; }){0}, sizeof *(member).calls))
#define VF_DETAIL_CALL_COUNT(text, calls) (vf_detail_begin_statement(), vf_detail_count_calls(VF_DETAIL_HERE(text), calls))

#define VF_DETAIL_CALLED(text, outline, member, count, ...)                                        \
    VF_DETAIL_BLOCK(VF_DETAIL_SITE(text, 0);                                                       \
                    vf_detail_mocked *const vf_member_ = &(member).vf_detail;                      \
                    const long long vf_count_ = VF_DETAIL_INTEGER(count);                          \
                    vf_detail_begin_statement();                                                   \
                    vf_detail_assert_called(&vf_site_, VF_DETAIL_CALLS_OF(vf_member_, outline, member, __VA_ARGS__), vf_count_))
#define VF_DETAIL_CALLED_WITHIN(text, outline, member, count, seconds, ...)                        \
    VF_DETAIL_BLOCK(VF_DETAIL_SITE(text, 0);                                                       \
                    vf_detail_mocked *const vf_member_ = &(member).vf_detail;                      \
                    const long long vf_count_ = VF_DETAIL_INTEGER(count);                          \
                    const double vf_seconds_ = (double)(seconds);                                  \
                    vf_detail_begin_statement();                                                   \
                    vf_detail_assert_called_within(&vf_site_, VF_DETAIL_CALLS_OF(vf_member_, outline, member, __VA_ARGS__), \
                                                   vf_count_, vf_seconds_))
#define VF_DETAIL_IN_ORDER(text, ...) \
    VF_DETAIL_BLOCK(VF_DETAIL_SITE(text, 0); vf_detail_begin_statement(); \
                    vf_detail_assert_in_order(&vf_site_, (const vf_detail_calls[]){__VA_ARGS__, {0}}))

#define VF_DETAIL_LEAVES(...) VF_DETAIL_LEAVES_NUMBERED(VF_DETAIL_COUNTER, __VA_ARGS__)
#define VF_DETAIL_LEAVES_NUMBERED(...) VF_DETAIL_LEAVES_(__VA_ARGS__)
#define VF_DETAIL_LEAVES_(id, text, ...)                                                           \
    do {                                                                                           \
        VF_DETAIL_BEFORE_STATEMENT(id, text);                                                      \
        if (setjmp(*vf_detail_expect_leaving()) == 0) { VF_DETAIL_FIRST(__VA_ARGS__); }            \
        VF_DETAIL_AFTER_STATEMENT(id, text, vf_detail_assert_left(&vf_site_), __VA_ARGS__);        \
    } while (0)
// clang-format on

#endif
