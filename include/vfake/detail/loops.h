/* Counted loops over a method list and over a parameter list. They are separate families so that
 * one can run inside the other. Long method lists go ten at a time, which keeps the preprocessor's
 * copying of the remainder short. */
#ifndef VFAKE_DETAIL_LOOPS_H
#define VFAKE_DETAIL_LOOPS_H

#include <vfake/detail/macros.h>

/* f(type, method) for each method of `type, method...`. */
#define VF_DETAIL_EACH_METHOD(f, ...) \
    VF_DETAIL_CAT(VF_DETAIL_METHODS_, VF_DETAIL_METHOD_COUNT(__VA_ARGS__))(f, __VA_ARGS__)

/* f(context, parameter) for each parameter of `method name, parameter...`. */
#define VF_DETAIL_EACH_PARAM(f, context, ...) \
    VF_DETAIL_CAT(VF_DETAIL_PARAMS_, VF_DETAIL_PARAM_COUNT(__VA_ARGS__))(f, context, __VA_ARGS__)

/* `name, parameter...` as an *open list*: its count, and then (id, type, name, mark, ...) for each
 * parameter. VF_DETAIL_EACH_##count applies a macro straight to those. Expanding macros is most of
 * the work of compiling a mock, so a list is opened once and then goes through few of them. */
#define VF_DETAIL_OPEN(id, ...) \
    VF_DETAIL_OPEN_(id, VF_DETAIL_PARAM_COUNT(__VA_ARGS__), __VA_ARGS__, )
#define VF_DETAIL_OPEN_(id, n, name, ...) n, VF_DETAIL_CAT_(VF_DETAIL_OPEN_, n)(id, __VA_ARGS__)

/* The token `yes` if each parameter of `type, method...` has a type and a name in parentheses.
 * Otherwise `no`. */
#define VF_DETAIL_IF_METHODS_OK(yes, no, ...) \
    VF_DETAIL_IF_NO_FLAW(yes, no, VF_DETAIL_EACH_METHOD(VF_DETAIL_METHOD_FLAWS, __VA_ARGS__))

/* A good parameter expands to nothing, and any other leaves some token behind. An empty item
 * takes the tildes as its own, which are a flaw too. */
#define VF_DETAIL_IF_NO_FLAW(yes, no, flaws) VF_DETAIL_IF_PAREN(flaws(~, ~, ~, ~), yes, no)
#define VF_DETAIL_METHOD_FLAWS(type, method) VF_DETAIL_PARAMS_FLAWS method
#define VF_DETAIL_PARAMS_FLAWS(result, ...) \
    VF_DETAIL_FLAWS(VF_DETAIL_PARAM_COUNT(__VA_ARGS__), __VA_ARGS__, )
#define VF_DETAIL_FLAWS(n, name, ...) VF_DETAIL_COUNTED_FLAWS(n, __VA_ARGS__)
#define VF_DETAIL_COUNTED_FLAWS(n, ...) VF_DETAIL_EACH_##n(VF_DETAIL_METHOD_FLAW, __VA_ARGS__)
#define VF_DETAIL_PARAM_FLAW(...) VF_DETAIL_FLAW(VF_DETAIL_SECOND, __VA_ARGS__, , , ~, ~)
#define VF_DETAIL_METHOD_FLAW(...) VF_DETAIL_FLAW(VF_DETAIL_THIRD, __VA_ARGS__, , , ~, ~)
#define VF_DETAIL_FOURTH(first, second, third, fourth, ...) fourth

/* Only a plain name can be pasted on both sides. For any other, the compiler's error quotes one of
 * these macros' names, and the macro is left to expand. A method may not list `self` either. */
// clang-format off
#define VF_DETAIL_FLAW(pick, type, name, mark, fourth, ...) \
    fourth pick(VF_DETAIL_WRITE_THE_STAR_IN_THE_TYPE_THEN_A_PLAIN_NAME##name \
                name##VF_DETAIL_WRITE_THE_BRACKETS_IN_THE_TYPE_THEN_A_PLAIN_NAME, , )
#define VF_DETAIL_WRITE_THE_STAR_IN_THE_TYPE_THEN_A_PLAIN_NAME ~, ~, ~,
#define VF_DETAIL_WRITE_THE_BRACKETS_IN_THE_TYPE_THEN_A_PLAIN_NAME ~, ~, ~,
#define VF_DETAIL_WRITE_THE_STAR_IN_THE_TYPE_THEN_A_PLAIN_NAMEself ~, , ~,
// clang-format on

#define VF_DETAIL_PARAM_ADVICE                                                                  \
    "each parameter is (type, name), as in (void **, out), (float[3], rgb) or (void (*)(int), " \
    "done)"

/* The preprocessor can't see a name inside a type, so the compiler looks for it in the spelling. */
#define VF_DETAIL_UNNAMED(id, type, name, ...) \
    &&__builtin_strncmp(__builtin_strchr(#type "(", '('), "(*" #name ")(", sizeof #name + 3) != 0
#define VF_DETAIL_INSIST_ON_UNNAMED(label, n, ...)            \
    __extension__ VF_DETAIL_STATIC_ASSERT(                    \
        1 VF_DETAIL_EACH_##n(VF_DETAIL_UNNAMED, __VA_ARGS__), \
        label ": leave the name out of a function pointer type: (void (*)(int), done)");

/* Past the limit the picked item is one of the user's tuples, and the count is OVER. */
#define VF_DETAIL_OVER_PROBE(...) ~, OVER

#define VF_DETAIL_METHOD_COUNT(...)                                                                \
    VF_DETAIL_PICK_100(__VA_ARGS__, 100, 99, 98, 97, 96, 95, 94, 93, 92, 91, 90, 89, 88, 87, 86,   \
                       85, 84, 83, 82, 81, 80, 79, 78, 77, 76, 75, 74, 73, 72, 71, 70, 69, 68, 67, \
                       66, 65, 64, 63, 62, 61, 60, 59, 58, 57, 56, 55, 54, 53, 52, 51, 50, 49, 48, \
                       47, 46, 45, 44, 43, 42, 41, 40, 39, 38, 37, 36, 35, 34, 33, 32, 31, 30, 29, \
                       28, 27, 26, 25, 24, 23, 22, 21, 20, 19, 18, 17, 16, 15, 14, 13, 12, 11, 10, \
                       9, 8, 7, 6, 5, 4, 3, 2, 1, 0, ~)
#define VF_DETAIL_PICK_100(                                                                        \
    name, _1, _2, _3, _4, _5, _6, _7, _8, _9, _10, _11, _12, _13, _14, _15, _16, _17, _18, _19,    \
    _20, _21, _22, _23, _24, _25, _26, _27, _28, _29, _30, _31, _32, _33, _34, _35, _36, _37, _38, \
    _39, _40, _41, _42, _43, _44, _45, _46, _47, _48, _49, _50, _51, _52, _53, _54, _55, _56, _57, \
    _58, _59, _60, _61, _62, _63, _64, _65, _66, _67, _68, _69, _70, _71, _72, _73, _74, _75, _76, \
    _77, _78, _79, _80, _81, _82, _83, _84, _85, _86, _87, _88, _89, _90, _91, _92, _93, _94, _95, \
    _96, _97, _98, _99, _100, picked, ...)                                                         \
    VF_DETAIL_SECOND(VF_DETAIL_OVER_PROBE picked, picked)
#define VF_DETAIL_PARAM_COUNT(...) \
    VF_DETAIL_PICK_16(__VA_ARGS__, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0, ~)
#define VF_DETAIL_PICK_16(name, _1, _2, _3, _4, _5, _6, _7, _8, _9, _10, _11, _12, _13, _14, _15, \
                          _16, picked, ...)                                                       \
    VF_DETAIL_SECOND(VF_DETAIL_OVER_PROBE picked, picked)

// clang-format off
#define VF_DETAIL_EACH_OVER(...)
#define VF_DETAIL_EACH_0(f, ...)
#define VF_DETAIL_EACH_1(f, a, ...) f a
#define VF_DETAIL_EACH_2(f, a, b, ...) f a f b
#define VF_DETAIL_EACH_3(f, a, b, c, ...) f a f b f c
#define VF_DETAIL_EACH_4(f, a, b, c, d, ...) f a f b f c f d
#define VF_DETAIL_EACH_5(f, a, b, c, d, e, ...) f a f b f c f d f e
#define VF_DETAIL_EACH_6(f, a, b, c, d, e, g, ...) f a f b f c f d f e f g
#define VF_DETAIL_EACH_7(f, a, b, c, d, e, g, h, ...) f a f b f c f d f e f g f h
#define VF_DETAIL_EACH_8(f, a, b, c, d, e, g, h, i, ...) f a f b f c f d f e f g f h f i
#define VF_DETAIL_EACH_9(f, a, b, c, d, e, g, h, i, j, ...) f a f b f c f d f e f g f h f i f j
#define VF_DETAIL_EACH_10(f, a, b, c, d, e, g, h, i, j, k, ...) f a f b f c f d f e f g f h f i f j f k
#define VF_DETAIL_EACH_11(f, a, b, c, d, e, g, h, i, j, k, l, ...) f a f b f c f d f e f g f h f i f j f k f l
#define VF_DETAIL_EACH_12(f, a, b, c, d, e, g, h, i, j, k, l, m, ...) f a f b f c f d f e f g f h f i f j f k f l f m
#define VF_DETAIL_EACH_13(f, a, b, c, d, e, g, h, i, j, k, l, m, o, ...) f a f b f c f d f e f g f h f i f j f k f l f m f o
#define VF_DETAIL_EACH_14(f, a, b, c, d, e, g, h, i, j, k, l, m, o, p, ...) f a f b f c f d f e f g f h f i f j f k f l f m f o f p
#define VF_DETAIL_EACH_15(f, a, b, c, d, e, g, h, i, j, k, l, m, o, p, q, ...) f a f b f c f d f e f g f h f i f j f k f l f m f o f p f q
#define VF_DETAIL_EACH_16(f, a, b, c, d, e, g, h, i, j, k, l, m, o, p, q, r, ...) f a f b f c f d f e f g f h f i f j f k f l f m f o f p f q f r

#define VF_DETAIL_OPEN_OVER(...)
#define VF_DETAIL_OPEN_0(...)
#define VF_DETAIL_OPEN_1(id, a, ...) (id, VF_DETAIL_UNWRAP a, , ),
#define VF_DETAIL_OPEN_2(id, a, b, ...) (id, VF_DETAIL_UNWRAP a, , ), (id, VF_DETAIL_UNWRAP b, , ),
#define VF_DETAIL_OPEN_3(id, a, b, c, ...) (id, VF_DETAIL_UNWRAP a, , ), (id, VF_DETAIL_UNWRAP b, , ), (id, VF_DETAIL_UNWRAP c, , ),
#define VF_DETAIL_OPEN_4(id, a, b, c, d, ...) (id, VF_DETAIL_UNWRAP a, , ), (id, VF_DETAIL_UNWRAP b, , ), (id, VF_DETAIL_UNWRAP c, , ), (id, VF_DETAIL_UNWRAP d, , ),
#define VF_DETAIL_OPEN_5(id, a, b, c, d, ...) VF_DETAIL_OPEN_4(id, a, b, c, d, ) VF_DETAIL_OPEN_1(id, __VA_ARGS__)
#define VF_DETAIL_OPEN_6(id, a, b, c, d, ...) VF_DETAIL_OPEN_4(id, a, b, c, d, ) VF_DETAIL_OPEN_2(id, __VA_ARGS__)
#define VF_DETAIL_OPEN_7(id, a, b, c, d, ...) VF_DETAIL_OPEN_4(id, a, b, c, d, ) VF_DETAIL_OPEN_3(id, __VA_ARGS__)
#define VF_DETAIL_OPEN_8(id, a, b, c, d, ...) VF_DETAIL_OPEN_4(id, a, b, c, d, ) VF_DETAIL_OPEN_4(id, __VA_ARGS__)
#define VF_DETAIL_OPEN_9(id, a, b, c, d, ...) VF_DETAIL_OPEN_4(id, a, b, c, d, ) VF_DETAIL_OPEN_5(id, __VA_ARGS__)
#define VF_DETAIL_OPEN_10(id, a, b, c, d, ...) VF_DETAIL_OPEN_4(id, a, b, c, d, ) VF_DETAIL_OPEN_6(id, __VA_ARGS__)
#define VF_DETAIL_OPEN_11(id, a, b, c, d, ...) VF_DETAIL_OPEN_4(id, a, b, c, d, ) VF_DETAIL_OPEN_7(id, __VA_ARGS__)
#define VF_DETAIL_OPEN_12(id, a, b, c, d, ...) VF_DETAIL_OPEN_4(id, a, b, c, d, ) VF_DETAIL_OPEN_8(id, __VA_ARGS__)
#define VF_DETAIL_OPEN_13(id, a, b, c, d, ...) VF_DETAIL_OPEN_4(id, a, b, c, d, ) VF_DETAIL_OPEN_9(id, __VA_ARGS__)
#define VF_DETAIL_OPEN_14(id, a, b, c, d, ...) VF_DETAIL_OPEN_4(id, a, b, c, d, ) VF_DETAIL_OPEN_10(id, __VA_ARGS__)
#define VF_DETAIL_OPEN_15(id, a, b, c, d, ...) VF_DETAIL_OPEN_4(id, a, b, c, d, ) VF_DETAIL_OPEN_11(id, __VA_ARGS__)
#define VF_DETAIL_OPEN_16(id, a, b, c, d, ...) VF_DETAIL_OPEN_4(id, a, b, c, d, ) VF_DETAIL_OPEN_12(id, __VA_ARGS__)

#define VF_DETAIL_PARAMS_OVER(...)
#define VF_DETAIL_PARAMS_0(f, c, n)
#define VF_DETAIL_PARAMS_1(f, c, n, p) f(c, p)
#define VF_DETAIL_PARAMS_2(f, c, n, p, ...) f(c, p) VF_DETAIL_PARAMS_1(f, c, n, __VA_ARGS__)
#define VF_DETAIL_PARAMS_3(f, c, n, p, ...) f(c, p) VF_DETAIL_PARAMS_2(f, c, n, __VA_ARGS__)
#define VF_DETAIL_PARAMS_4(f, c, n, p, ...) f(c, p) VF_DETAIL_PARAMS_3(f, c, n, __VA_ARGS__)
#define VF_DETAIL_PARAMS_5(f, c, n, p, ...) f(c, p) VF_DETAIL_PARAMS_4(f, c, n, __VA_ARGS__)
#define VF_DETAIL_PARAMS_6(f, c, n, p, ...) f(c, p) VF_DETAIL_PARAMS_5(f, c, n, __VA_ARGS__)
#define VF_DETAIL_PARAMS_7(f, c, n, p, ...) f(c, p) VF_DETAIL_PARAMS_6(f, c, n, __VA_ARGS__)
#define VF_DETAIL_PARAMS_8(f, c, n, p, ...) f(c, p) VF_DETAIL_PARAMS_7(f, c, n, __VA_ARGS__)
#define VF_DETAIL_PARAMS_9(f, c, n, p, ...) f(c, p) VF_DETAIL_PARAMS_8(f, c, n, __VA_ARGS__)
#define VF_DETAIL_PARAMS_10(f, c, n, p, ...) f(c, p) VF_DETAIL_PARAMS_9(f, c, n, __VA_ARGS__)
#define VF_DETAIL_PARAMS_11(f, c, n, p, ...) f(c, p) VF_DETAIL_PARAMS_10(f, c, n, __VA_ARGS__)
#define VF_DETAIL_PARAMS_12(f, c, n, p, ...) f(c, p) VF_DETAIL_PARAMS_11(f, c, n, __VA_ARGS__)
#define VF_DETAIL_PARAMS_13(f, c, n, p, ...) f(c, p) VF_DETAIL_PARAMS_12(f, c, n, __VA_ARGS__)
#define VF_DETAIL_PARAMS_14(f, c, n, p, ...) f(c, p) VF_DETAIL_PARAMS_13(f, c, n, __VA_ARGS__)
#define VF_DETAIL_PARAMS_15(f, c, n, p, ...) f(c, p) VF_DETAIL_PARAMS_14(f, c, n, __VA_ARGS__)
#define VF_DETAIL_PARAMS_16(f, c, n, p, ...) f(c, p) VF_DETAIL_PARAMS_15(f, c, n, __VA_ARGS__)

#define VF_DETAIL_METHODS_OVER(...)
#define VF_DETAIL_METHODS_0(f, t)
#define VF_DETAIL_METHODS_1(f, t, m) f(t, m)
#define VF_DETAIL_METHODS_2(f, t, m, ...) f(t, m) VF_DETAIL_METHODS_1(f, t, __VA_ARGS__)
#define VF_DETAIL_METHODS_3(f, t, m, ...) f(t, m) VF_DETAIL_METHODS_2(f, t, __VA_ARGS__)
#define VF_DETAIL_METHODS_4(f, t, m, ...) f(t, m) VF_DETAIL_METHODS_3(f, t, __VA_ARGS__)
#define VF_DETAIL_METHODS_5(f, t, m, ...) f(t, m) VF_DETAIL_METHODS_4(f, t, __VA_ARGS__)
#define VF_DETAIL_METHODS_6(f, t, m, ...) f(t, m) VF_DETAIL_METHODS_5(f, t, __VA_ARGS__)
#define VF_DETAIL_METHODS_7(f, t, m, ...) f(t, m) VF_DETAIL_METHODS_6(f, t, __VA_ARGS__)
#define VF_DETAIL_METHODS_8(f, t, m, ...) f(t, m) VF_DETAIL_METHODS_7(f, t, __VA_ARGS__)
#define VF_DETAIL_METHODS_9(f, t, m, ...) f(t, m) VF_DETAIL_METHODS_8(f, t, __VA_ARGS__)
#define VF_DETAIL_METHODS_10(f, t, m, ...) f(t, m) VF_DETAIL_METHODS_9(f, t, __VA_ARGS__)
#define VF_DETAIL_TENS_1(rest, f, t, a, b, c, d, e, g, h, i, j, k, ...) \
    f(t, a) f(t, b) f(t, c) f(t, d) f(t, e) f(t, g) f(t, h) f(t, i) f(t, j) f(t, k) rest(f, t, __VA_ARGS__)
#define VF_DETAIL_TENS_2(rest, f, t, a, b, c, d, e, g, h, i, j, k, ...) \
    f(t, a) f(t, b) f(t, c) f(t, d) f(t, e) f(t, g) f(t, h) f(t, i) f(t, j) f(t, k) VF_DETAIL_TENS_1(rest, f, t, __VA_ARGS__)
#define VF_DETAIL_TENS_3(rest, f, t, a, b, c, d, e, g, h, i, j, k, ...) \
    f(t, a) f(t, b) f(t, c) f(t, d) f(t, e) f(t, g) f(t, h) f(t, i) f(t, j) f(t, k) VF_DETAIL_TENS_2(rest, f, t, __VA_ARGS__)
#define VF_DETAIL_TENS_4(rest, f, t, a, b, c, d, e, g, h, i, j, k, ...) \
    f(t, a) f(t, b) f(t, c) f(t, d) f(t, e) f(t, g) f(t, h) f(t, i) f(t, j) f(t, k) VF_DETAIL_TENS_3(rest, f, t, __VA_ARGS__)
#define VF_DETAIL_TENS_5(rest, f, t, a, b, c, d, e, g, h, i, j, k, ...) \
    f(t, a) f(t, b) f(t, c) f(t, d) f(t, e) f(t, g) f(t, h) f(t, i) f(t, j) f(t, k) VF_DETAIL_TENS_4(rest, f, t, __VA_ARGS__)
#define VF_DETAIL_TENS_6(rest, f, t, a, b, c, d, e, g, h, i, j, k, ...) \
    f(t, a) f(t, b) f(t, c) f(t, d) f(t, e) f(t, g) f(t, h) f(t, i) f(t, j) f(t, k) VF_DETAIL_TENS_5(rest, f, t, __VA_ARGS__)
#define VF_DETAIL_TENS_7(rest, f, t, a, b, c, d, e, g, h, i, j, k, ...) \
    f(t, a) f(t, b) f(t, c) f(t, d) f(t, e) f(t, g) f(t, h) f(t, i) f(t, j) f(t, k) VF_DETAIL_TENS_6(rest, f, t, __VA_ARGS__)
#define VF_DETAIL_TENS_8(rest, f, t, a, b, c, d, e, g, h, i, j, k, ...) \
    f(t, a) f(t, b) f(t, c) f(t, d) f(t, e) f(t, g) f(t, h) f(t, i) f(t, j) f(t, k) VF_DETAIL_TENS_7(rest, f, t, __VA_ARGS__)
#define VF_DETAIL_TENS_9(rest, f, t, a, b, c, d, e, g, h, i, j, k, ...) \
    f(t, a) f(t, b) f(t, c) f(t, d) f(t, e) f(t, g) f(t, h) f(t, i) f(t, j) f(t, k) VF_DETAIL_TENS_8(rest, f, t, __VA_ARGS__)
#define VF_DETAIL_METHODS_11(...) VF_DETAIL_TENS_1(VF_DETAIL_METHODS_1, __VA_ARGS__)
#define VF_DETAIL_METHODS_12(...) VF_DETAIL_TENS_1(VF_DETAIL_METHODS_2, __VA_ARGS__)
#define VF_DETAIL_METHODS_13(...) VF_DETAIL_TENS_1(VF_DETAIL_METHODS_3, __VA_ARGS__)
#define VF_DETAIL_METHODS_14(...) VF_DETAIL_TENS_1(VF_DETAIL_METHODS_4, __VA_ARGS__)
#define VF_DETAIL_METHODS_15(...) VF_DETAIL_TENS_1(VF_DETAIL_METHODS_5, __VA_ARGS__)
#define VF_DETAIL_METHODS_16(...) VF_DETAIL_TENS_1(VF_DETAIL_METHODS_6, __VA_ARGS__)
#define VF_DETAIL_METHODS_17(...) VF_DETAIL_TENS_1(VF_DETAIL_METHODS_7, __VA_ARGS__)
#define VF_DETAIL_METHODS_18(...) VF_DETAIL_TENS_1(VF_DETAIL_METHODS_8, __VA_ARGS__)
#define VF_DETAIL_METHODS_19(...) VF_DETAIL_TENS_1(VF_DETAIL_METHODS_9, __VA_ARGS__)
#define VF_DETAIL_METHODS_20(...) VF_DETAIL_TENS_1(VF_DETAIL_METHODS_10, __VA_ARGS__)
#define VF_DETAIL_METHODS_21(...) VF_DETAIL_TENS_2(VF_DETAIL_METHODS_1, __VA_ARGS__)
#define VF_DETAIL_METHODS_22(...) VF_DETAIL_TENS_2(VF_DETAIL_METHODS_2, __VA_ARGS__)
#define VF_DETAIL_METHODS_23(...) VF_DETAIL_TENS_2(VF_DETAIL_METHODS_3, __VA_ARGS__)
#define VF_DETAIL_METHODS_24(...) VF_DETAIL_TENS_2(VF_DETAIL_METHODS_4, __VA_ARGS__)
#define VF_DETAIL_METHODS_25(...) VF_DETAIL_TENS_2(VF_DETAIL_METHODS_5, __VA_ARGS__)
#define VF_DETAIL_METHODS_26(...) VF_DETAIL_TENS_2(VF_DETAIL_METHODS_6, __VA_ARGS__)
#define VF_DETAIL_METHODS_27(...) VF_DETAIL_TENS_2(VF_DETAIL_METHODS_7, __VA_ARGS__)
#define VF_DETAIL_METHODS_28(...) VF_DETAIL_TENS_2(VF_DETAIL_METHODS_8, __VA_ARGS__)
#define VF_DETAIL_METHODS_29(...) VF_DETAIL_TENS_2(VF_DETAIL_METHODS_9, __VA_ARGS__)
#define VF_DETAIL_METHODS_30(...) VF_DETAIL_TENS_2(VF_DETAIL_METHODS_10, __VA_ARGS__)
#define VF_DETAIL_METHODS_31(...) VF_DETAIL_TENS_3(VF_DETAIL_METHODS_1, __VA_ARGS__)
#define VF_DETAIL_METHODS_32(...) VF_DETAIL_TENS_3(VF_DETAIL_METHODS_2, __VA_ARGS__)
#define VF_DETAIL_METHODS_33(...) VF_DETAIL_TENS_3(VF_DETAIL_METHODS_3, __VA_ARGS__)
#define VF_DETAIL_METHODS_34(...) VF_DETAIL_TENS_3(VF_DETAIL_METHODS_4, __VA_ARGS__)
#define VF_DETAIL_METHODS_35(...) VF_DETAIL_TENS_3(VF_DETAIL_METHODS_5, __VA_ARGS__)
#define VF_DETAIL_METHODS_36(...) VF_DETAIL_TENS_3(VF_DETAIL_METHODS_6, __VA_ARGS__)
#define VF_DETAIL_METHODS_37(...) VF_DETAIL_TENS_3(VF_DETAIL_METHODS_7, __VA_ARGS__)
#define VF_DETAIL_METHODS_38(...) VF_DETAIL_TENS_3(VF_DETAIL_METHODS_8, __VA_ARGS__)
#define VF_DETAIL_METHODS_39(...) VF_DETAIL_TENS_3(VF_DETAIL_METHODS_9, __VA_ARGS__)
#define VF_DETAIL_METHODS_40(...) VF_DETAIL_TENS_3(VF_DETAIL_METHODS_10, __VA_ARGS__)
#define VF_DETAIL_METHODS_41(...) VF_DETAIL_TENS_4(VF_DETAIL_METHODS_1, __VA_ARGS__)
#define VF_DETAIL_METHODS_42(...) VF_DETAIL_TENS_4(VF_DETAIL_METHODS_2, __VA_ARGS__)
#define VF_DETAIL_METHODS_43(...) VF_DETAIL_TENS_4(VF_DETAIL_METHODS_3, __VA_ARGS__)
#define VF_DETAIL_METHODS_44(...) VF_DETAIL_TENS_4(VF_DETAIL_METHODS_4, __VA_ARGS__)
#define VF_DETAIL_METHODS_45(...) VF_DETAIL_TENS_4(VF_DETAIL_METHODS_5, __VA_ARGS__)
#define VF_DETAIL_METHODS_46(...) VF_DETAIL_TENS_4(VF_DETAIL_METHODS_6, __VA_ARGS__)
#define VF_DETAIL_METHODS_47(...) VF_DETAIL_TENS_4(VF_DETAIL_METHODS_7, __VA_ARGS__)
#define VF_DETAIL_METHODS_48(...) VF_DETAIL_TENS_4(VF_DETAIL_METHODS_8, __VA_ARGS__)
#define VF_DETAIL_METHODS_49(...) VF_DETAIL_TENS_4(VF_DETAIL_METHODS_9, __VA_ARGS__)
#define VF_DETAIL_METHODS_50(...) VF_DETAIL_TENS_4(VF_DETAIL_METHODS_10, __VA_ARGS__)
#define VF_DETAIL_METHODS_51(...) VF_DETAIL_TENS_5(VF_DETAIL_METHODS_1, __VA_ARGS__)
#define VF_DETAIL_METHODS_52(...) VF_DETAIL_TENS_5(VF_DETAIL_METHODS_2, __VA_ARGS__)
#define VF_DETAIL_METHODS_53(...) VF_DETAIL_TENS_5(VF_DETAIL_METHODS_3, __VA_ARGS__)
#define VF_DETAIL_METHODS_54(...) VF_DETAIL_TENS_5(VF_DETAIL_METHODS_4, __VA_ARGS__)
#define VF_DETAIL_METHODS_55(...) VF_DETAIL_TENS_5(VF_DETAIL_METHODS_5, __VA_ARGS__)
#define VF_DETAIL_METHODS_56(...) VF_DETAIL_TENS_5(VF_DETAIL_METHODS_6, __VA_ARGS__)
#define VF_DETAIL_METHODS_57(...) VF_DETAIL_TENS_5(VF_DETAIL_METHODS_7, __VA_ARGS__)
#define VF_DETAIL_METHODS_58(...) VF_DETAIL_TENS_5(VF_DETAIL_METHODS_8, __VA_ARGS__)
#define VF_DETAIL_METHODS_59(...) VF_DETAIL_TENS_5(VF_DETAIL_METHODS_9, __VA_ARGS__)
#define VF_DETAIL_METHODS_60(...) VF_DETAIL_TENS_5(VF_DETAIL_METHODS_10, __VA_ARGS__)
#define VF_DETAIL_METHODS_61(...) VF_DETAIL_TENS_6(VF_DETAIL_METHODS_1, __VA_ARGS__)
#define VF_DETAIL_METHODS_62(...) VF_DETAIL_TENS_6(VF_DETAIL_METHODS_2, __VA_ARGS__)
#define VF_DETAIL_METHODS_63(...) VF_DETAIL_TENS_6(VF_DETAIL_METHODS_3, __VA_ARGS__)
#define VF_DETAIL_METHODS_64(...) VF_DETAIL_TENS_6(VF_DETAIL_METHODS_4, __VA_ARGS__)
#define VF_DETAIL_METHODS_65(...) VF_DETAIL_TENS_6(VF_DETAIL_METHODS_5, __VA_ARGS__)
#define VF_DETAIL_METHODS_66(...) VF_DETAIL_TENS_6(VF_DETAIL_METHODS_6, __VA_ARGS__)
#define VF_DETAIL_METHODS_67(...) VF_DETAIL_TENS_6(VF_DETAIL_METHODS_7, __VA_ARGS__)
#define VF_DETAIL_METHODS_68(...) VF_DETAIL_TENS_6(VF_DETAIL_METHODS_8, __VA_ARGS__)
#define VF_DETAIL_METHODS_69(...) VF_DETAIL_TENS_6(VF_DETAIL_METHODS_9, __VA_ARGS__)
#define VF_DETAIL_METHODS_70(...) VF_DETAIL_TENS_6(VF_DETAIL_METHODS_10, __VA_ARGS__)
#define VF_DETAIL_METHODS_71(...) VF_DETAIL_TENS_7(VF_DETAIL_METHODS_1, __VA_ARGS__)
#define VF_DETAIL_METHODS_72(...) VF_DETAIL_TENS_7(VF_DETAIL_METHODS_2, __VA_ARGS__)
#define VF_DETAIL_METHODS_73(...) VF_DETAIL_TENS_7(VF_DETAIL_METHODS_3, __VA_ARGS__)
#define VF_DETAIL_METHODS_74(...) VF_DETAIL_TENS_7(VF_DETAIL_METHODS_4, __VA_ARGS__)
#define VF_DETAIL_METHODS_75(...) VF_DETAIL_TENS_7(VF_DETAIL_METHODS_5, __VA_ARGS__)
#define VF_DETAIL_METHODS_76(...) VF_DETAIL_TENS_7(VF_DETAIL_METHODS_6, __VA_ARGS__)
#define VF_DETAIL_METHODS_77(...) VF_DETAIL_TENS_7(VF_DETAIL_METHODS_7, __VA_ARGS__)
#define VF_DETAIL_METHODS_78(...) VF_DETAIL_TENS_7(VF_DETAIL_METHODS_8, __VA_ARGS__)
#define VF_DETAIL_METHODS_79(...) VF_DETAIL_TENS_7(VF_DETAIL_METHODS_9, __VA_ARGS__)
#define VF_DETAIL_METHODS_80(...) VF_DETAIL_TENS_7(VF_DETAIL_METHODS_10, __VA_ARGS__)
#define VF_DETAIL_METHODS_81(...) VF_DETAIL_TENS_8(VF_DETAIL_METHODS_1, __VA_ARGS__)
#define VF_DETAIL_METHODS_82(...) VF_DETAIL_TENS_8(VF_DETAIL_METHODS_2, __VA_ARGS__)
#define VF_DETAIL_METHODS_83(...) VF_DETAIL_TENS_8(VF_DETAIL_METHODS_3, __VA_ARGS__)
#define VF_DETAIL_METHODS_84(...) VF_DETAIL_TENS_8(VF_DETAIL_METHODS_4, __VA_ARGS__)
#define VF_DETAIL_METHODS_85(...) VF_DETAIL_TENS_8(VF_DETAIL_METHODS_5, __VA_ARGS__)
#define VF_DETAIL_METHODS_86(...) VF_DETAIL_TENS_8(VF_DETAIL_METHODS_6, __VA_ARGS__)
#define VF_DETAIL_METHODS_87(...) VF_DETAIL_TENS_8(VF_DETAIL_METHODS_7, __VA_ARGS__)
#define VF_DETAIL_METHODS_88(...) VF_DETAIL_TENS_8(VF_DETAIL_METHODS_8, __VA_ARGS__)
#define VF_DETAIL_METHODS_89(...) VF_DETAIL_TENS_8(VF_DETAIL_METHODS_9, __VA_ARGS__)
#define VF_DETAIL_METHODS_90(...) VF_DETAIL_TENS_8(VF_DETAIL_METHODS_10, __VA_ARGS__)
#define VF_DETAIL_METHODS_91(...) VF_DETAIL_TENS_9(VF_DETAIL_METHODS_1, __VA_ARGS__)
#define VF_DETAIL_METHODS_92(...) VF_DETAIL_TENS_9(VF_DETAIL_METHODS_2, __VA_ARGS__)
#define VF_DETAIL_METHODS_93(...) VF_DETAIL_TENS_9(VF_DETAIL_METHODS_3, __VA_ARGS__)
#define VF_DETAIL_METHODS_94(...) VF_DETAIL_TENS_9(VF_DETAIL_METHODS_4, __VA_ARGS__)
#define VF_DETAIL_METHODS_95(...) VF_DETAIL_TENS_9(VF_DETAIL_METHODS_5, __VA_ARGS__)
#define VF_DETAIL_METHODS_96(...) VF_DETAIL_TENS_9(VF_DETAIL_METHODS_6, __VA_ARGS__)
#define VF_DETAIL_METHODS_97(...) VF_DETAIL_TENS_9(VF_DETAIL_METHODS_7, __VA_ARGS__)
#define VF_DETAIL_METHODS_98(...) VF_DETAIL_TENS_9(VF_DETAIL_METHODS_8, __VA_ARGS__)
#define VF_DETAIL_METHODS_99(...) VF_DETAIL_TENS_9(VF_DETAIL_METHODS_9, __VA_ARGS__)
#define VF_DETAIL_METHODS_100(...) VF_DETAIL_TENS_9(VF_DETAIL_METHODS_10, __VA_ARGS__)
// clang-format on

#endif
