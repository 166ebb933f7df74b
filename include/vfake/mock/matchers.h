/* Saying which arguments are meant. Include <vfake/mock.h>.
 *
 * A matcher is a value of type vf_matcher. One that is made among the arguments of a stub or a
 * check is freed by that statement. Any other is valid until the test ends. It copies the text
 * and bytes that it names as it is made.
 * One that can't fit its parameter fails the test, and so does one that no value of the parameter's
 * type meets. A literal or a const array that goes on past a NUL is bytes, and fits no string.
 *
 * VF_WHERE can't judge NULL, nor VF_FIELD several items, or bytes that end inside a member that is
 * no text. Such a call doesn't match, but it fails a prohibition, and a check that would otherwise
 * count 0.
 *
 * A matcher that reads through a pointer never matches NULL, but for VF_NE(text). Once the call is
 * over, it needs that parameter to be marked. */
#ifndef VFAKE_MOCK_MATCHERS_H
#define VFAKE_MOCK_MATCHERS_H

#include <vfake/detail/mock_front_end.h>

// clang-format off

/* As VF_ASSERT_EQ and its kin: numbers by value, char pointers and VF_STRING parameters as text,
 * other pointers by address. A marked parameter is not compared with an array's address unless that is cast to void *. A real
 * bound is rounded to the parameter's type, so 0.7f meets VF_GE(0.7). */
#define VF_EQ(...) VF_DETAIL_RELATION(VF_DETAIL_IS_EQUAL, __VA_ARGS__)
#define VF_NE(...) VF_DETAIL_RELATION(VF_DETAIL_IS_UNEQUAL, __VA_ARGS__)
#define VF_LT(...) VF_DETAIL_RELATION(VF_DETAIL_IS_LESS, __VA_ARGS__)
#define VF_LE(...) VF_DETAIL_RELATION(VF_DETAIL_IS_AT_MOST, __VA_ARGS__)
#define VF_GT(...) VF_DETAIL_RELATION(VF_DETAIL_IS_GREATER, __VA_ARGS__)
#define VF_GE(...) VF_DETAIL_RELATION(VF_DETAIL_IS_AT_LEAST, __VA_ARGS__)
#define VF_NEAR(value, tolerance) VF_DETAIL_NEAR(value, tolerance)
#define VF_NULL VF_EQ((void *)0)
#define VF_NOT_NULL VF_NE((void *)0)
#define VF_ANYTHING VF_DETAIL_ANYTHING

/* For text, or for bytes that are marked. Give bytes as a literal or a const char array. */
#define VF_CONTAINS(...) VF_DETAIL_PART_OF_TEXT(&vf_detail_containing, __VA_ARGS__)
#define VF_STARTS_WITH(...) VF_DETAIL_PART_OF_TEXT(&vf_detail_starting, __VA_ARGS__)

/* VF_BYTES_EQ(data, size): all of a marked pointer's bytes, or the first `size` of an unmarked one's.
 * It is not for structs, whose padding may hold anything. */
#define VF_BYTES_EQ(...) vf_detail_match_bytes(__VA_ARGS__)

/* VF_SAME(resource): the same handle and provider instance. It fits `self` too. */
#define VF_SAME(...) VF_DETAIL_SAME_RESOURCE(__VA_ARGS__)

/* VF_EQ_AS(vec3, {3, 0, 4}), for a type that VF_STRUCT or VF_ENUM has described, passed by value or by
 * pointer. Several values match an array of just those items. */
#define VF_EQ_AS(type, ...) VF_DETAIL_OBJECTS(type, __VA_ARGS__)

/* VF_FIELD(struct item, id, matcher), for a struct passed by value or by pointer. The member may be a
 * path such as at.z. The struct need not be described, unless its text is to be read after the call.
 * Name the type as the parameter does, but for `struct` and a final _t or _s. */
#define VF_FIELD(type, member, ...) VF_DETAIL_FIELD(type, member, __VA_ARGS__)

/* Applies a matcher to the one object that a parameter marked VF_POINTEE points at. */
#define VF_POINTS_TO(...) VF_DETAIL_COMPOSITE(&vf_detail_pointing_to, __VA_ARGS__)

/* All of the matchers, at least one of them, and not this one. They are asked in the order written. */
#define VF_ALL_OF(...) VF_DETAIL_COMPOSITE(&vf_detail_all_of, __VA_ARGS__)
#define VF_EITHER(...) VF_DETAIL_COMPOSITE(&vf_detail_either, __VA_ARGS__)
#define VF_NOT(...) VF_DETAIL_COMPOSITE(&vf_detail_not, __VA_ARGS__)

/* VF_WHERE(predicate) or VF_WHERE(predicate, context), with
 *
 *     bool predicate(const void *argument, void *context);
 *
 * It gets a pointer argument as it is, and the address of any other. It runs with no lock held, and
 * may be asked about one call more than once. In C++ it may also be any callable that takes the argument
 * by its own type. It is never asked about NULL. In a check, the call is over, so a marked pointer leads
 * to its copy. A predicate whose context or captures point into the caller's object gets that object, which
 * must be alive. It can't judge a call whose object has changed, nor a struct whose pointers were not kept. */
#define VF_WHERE(...) VF_DETAIL_WHERE(__VA_ARGS__)

// clang-format on

#endif
