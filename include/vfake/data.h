/* Generated data, so that a test spells out only the values that matter to it. C only.
 *
 * Memory lasts until the test ends. A request that can't be met, such as an empty range, fails the
 * test and ends it. A macro evaluates its arguments once, from left to right. Any thread may draw,
 * but values repeat from run to run only if the draws come in the same order. */
#ifndef VFAKE_DATA_H
#define VFAKE_DATA_H

#include <vfake/check/scope.h>
#include <vfake/detail/data.h>

/* ---- Values. Ranges include both ends. These are macros, which add the line. ---- */

int64_t vf_any_int(int64_t low, int64_t high);
#define vf_any_int(...) vf_detail_any_int(VF_HERE, VF_DETAIL_RANGE(int64_t, __VA_ARGS__, ))

/* uint64_t (uint64_t low, uint64_t high) */
#define vf_any_uint(...) vf_detail_any_uint(VF_HERE, VF_DETAIL_RANGE(uint64_t, __VA_ARGS__, ))

/* bool (void) */
#define vf_any_bool() vf_detail_any_bool(VF_HERE)

/* double (double low, double high), both finite */
#define vf_any_real(...) vf_detail_any_real(VF_HERE, VF_DETAIL_RANGE(double, __VA_ARGS__, ))

/* type VF_ANY_OF(type, value...): one of the values, such as an enum's. All are evaluated. */
#define VF_ANY_OF(type, ...) VF_DETAIL_ANY_OF(type, #__VA_ARGS__, __VA_ARGS__)

/* unsigned char *(size_t size) */
#define vf_any_bytes(...) vf_detail_any_bytes(VF_HERE, __VA_ARGS__)

/* char *(size_t shortest, size_t longest), in bytes: printable ASCII. With `.runs`, also tabs, line
 * breaks and other well-formed UTF-8. */
#define vf_any_text(...) vf_detail_any_text(VF_HERE, VF_DETAIL_RANGE(size_t, __VA_ARGS__, ))

/* char *(size_t count): lower-case words with single spaces between them. */
#define vf_any_words(...) vf_detail_any_words(VF_HERE, __VA_ARGS__)

/* int64_t (void): nanoseconds since 1970, as a vf_clock's wall time, in the years 2000 to 2037. */
#define vf_any_timestamp() vf_detail_any_timestamp(VF_HERE)

/* char *(void). Each of these differs from every other in the same test, even when shrunk. They
 * look like amber-otter-1, amber-2/otter, amber-3/otter.txt and a version 4 UUID in lower case.
 * Paths are relative, and nothing is created. */
#define vf_any_slug() vf_detail_any_name(VF_HERE, VF_DETAIL_SLUG)
#define vf_any_folder_path() vf_detail_any_name(VF_HERE, VF_DETAIL_FOLDER_PATH)
#define vf_any_file_path() vf_detail_any_name(VF_HERE, VF_DETAIL_FILE_PATH)
#define vf_any_uuid() vf_detail_any_uuid(VF_HERE)

/* ---- Arrays ---- */

/* VF_ANY_ARRAY(ids, vf_any_int(1, 99), .count = 5, .distinct = true);
 *
 * Declares `ids`, with the members `items` and `count`, and evaluates the expression for each item.
 * `.count` is a size_t. */
#define VF_ANY_ARRAY(name, ...) VF_DETAIL_ANY_ARRAY(name, __VA_ARGS__, )

/* ---- Builders ---- */

/* VF_BUILDER(user, (id, vf_any_int(1, 999)), (name, vf_any_slug()), (home.city, vf_any_words(1)));
 *
 * At file scope, for a struct with a one-word type name: how to generate up to 100 members, in
 * order. An expression can read the struct so far through `self`. A number is converted to its
 * member's type and must fit; text is copied into a char array and must fit. Members not listed are
 * zero. */
#define VF_BUILDER(type, ...) VF_DETAIL_BUILDER(type, __VA_ARGS__)

/* user VF_BUILD(user, .id = 0): the named members are used exactly, and the rest are generated. The
 * result is an lvalue that lasts until the test ends. */
#define VF_BUILD(...) (*VF_DETAIL_BUILD(1, __VA_ARGS__))

/* user *VF_BUILD_MANY(5, user, .name = "x"): that many, no two alike in all generated members. */
#define VF_BUILD_MANY(count, ...) VF_DETAIL_BUILD(count, __VA_ARGS__)

/* ---- Properties ---- */

/* Ends this run of a test with `.runs` without counting it. In any other test, and on any other
 * thread, it is a failure. */
#define vf_discard() vf_detail_discard(VF_HERE)

#ifdef __cplusplus
#include <vfake/detail/c_only.h>
#endif

#endif
