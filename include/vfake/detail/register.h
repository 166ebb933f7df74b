/* What the macros that define tests expand to. */
#ifndef VFAKE_DETAIL_REGISTER_H
#define VFAKE_DETAIL_REGISTER_H

#include <vfake/inject.h>

VF_DETAIL_INSIST_ON_PADDING

/* One VF_SUITE, VF_BEFORE_EACH or VF_AFTER_EACH. */
typedef struct vf_detail_setting {
    const char *site, *suite;
    void (*before_each)(void), (*after_each)(void);
    const struct vf_detail_setting *next;
} vf_detail_setting;

/* There is one for each translation unit. It can't hold the unit's path, which is not known yet if
 * this header is precompiled or forced in. */
typedef struct vf_detail_unit {
    const vf_detail_setting *settings;
    struct vf_source *sources; /* The runner fills this in. */
} vf_detail_unit;

VF_DETAIL_UNUSED static vf_detail_unit vf_detail_this_unit;

typedef struct vf_detail_rows {
    size_t count;
    const char *(*name)(size_t row);
} vf_detail_rows;

/* A test's options are initialisers of this struct. */
typedef struct vf_detail_test {
    const char *identifier, *site;
    void (*body)(void);
    vf_detail_unit *unit;
    const char *unit_path;
    const vf_detail_rows *rows;
    double timeout;
    const char *skip;
    const char *faults;
    const char *variants;
    uint32_t runs;
    uint32_t line;
    bool sweep;
} vf_detail_test;

/* Adds an array of tests to the program. An array that is offered again is ignored. */
void vf_detail_register(const vf_detail_test *first, const vf_detail_test *end);
size_t vf_detail_row(void);
/* These give the runner its code for sweeps or properties, which firmware otherwise leaves out. */
void vf_detail_link_sweeps(void);
void vf_detail_link_properties(void);

void vf_detail_end_set_up(void);
void vf_detail_section_open(const char *site, const char *title);
bool vf_detail_section_step(void);

// clang-format off
/* <vfake/gtest.h> takes the tests in a constructor, so these come before the ordinary ones. */
#if VF_DETAIL_HAS_OS
#define VF_DETAIL_AT_START(function) __attribute__((constructor(102))) static void function(void)
#else
#define VF_DETAIL_AT_START(function) __attribute__((constructor)) static void function(void)
#endif

/* Where linkers gather a named section, the tests of a program or a shared object form one array.
 * That compiles a third faster than a constructor for each test. Firmware keeps the constructors,
 * because its linker script may have no place for the section. */
#ifdef __linux__
#if __has_attribute(retain)
#define VF_DETAIL_RETAINED used, retain
#else
#define VF_DETAIL_RETAINED used
#endif
#define VF_DETAIL_LISTED                                                                           \
    __attribute__((VF_DETAIL_RETAINED, section("vfake_tests"), aligned(_Alignof(vf_detail_test))))
#define VF_DETAIL_REGISTER(test)
// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names.
extern const vf_detail_test __start_vfake_tests[] __attribute__((weak, visibility("hidden")));
extern const vf_detail_test __stop_vfake_tests[] __attribute__((weak, visibility("hidden")));
// NOLINTEND(bugprone-reserved-identifier)
#ifndef VF_DETAIL_IS_RUNNER
VF_DETAIL_AT_START(vf_detail_register_section) {
    vf_detail_register(__start_vfake_tests, __stop_vfake_tests);
}
#endif
#else
#define VF_DETAIL_LISTED
#define VF_DETAIL_REGISTER(test)                                                                   \
    VF_DETAIL_AT_START(vf_detail_test_start_##test) {                                              \
        vf_detail_register(&vf_detail_test_entry_##test, &vf_detail_test_entry_##test + 1);        \
        if (vf_detail_test_entry_##test.sweep) vf_detail_link_sweeps();                            \
        if (vf_detail_test_entry_##test.runs) vf_detail_link_properties();                         \
    }
#endif

/* Every name made from a test's name starts with vf_detail_test_ and a word that no other has. */
#define VF_DETAIL_TEST(test, ...)                                                                  \
    static void vf_detail_test_body_##test(void);                                                  \
    VF_DETAIL_LISTED static const vf_detail_test vf_detail_test_entry_##test = {                   \
        .identifier = #test, .site = VF_HERE, .body = vf_detail_test_body_##test,                  \
        .unit = &vf_detail_this_unit, .unit_path = __BASE_FILE__, .line = __LINE__, __VA_ARGS__};  \
    VF_DETAIL_REGISTER(test)                                                                       \
    static void vf_detail_test_body_##test(void)

/* f(name, (options), ...) for a head that is `name` or `(name, options...)`. */
#define VF_DETAIL_WITH_HEAD(f, head, ...)                                                          \
    VF_DETAIL_IF_PAREN(head, VF_DETAIL_LONG_HEAD, VF_DETAIL_SHORT_HEAD)(f, head, __VA_ARGS__)
#define VF_DETAIL_SHORT_HEAD(f, name, ...) f(name, (), __VA_ARGS__)
#define VF_DETAIL_LONG_HEAD(f, head, ...)                                                          \
    VF_DETAIL_LONG_HEAD_(f, VF_DETAIL_SPLIT_HEAD head, __VA_ARGS__)
#define VF_DETAIL_LONG_HEAD_(f, ...) f(__VA_ARGS__)
#define VF_DETAIL_SPLIT_HEAD(...) VF_DETAIL_SPLIT_HEAD_(__VA_ARGS__, )
#define VF_DETAIL_SPLIT_HEAD_(name, ...) name, (__VA_ARGS__)

#define VF_DETAIL_ROWS(test, options, array)                                                       \
    static const char *vf_detail_test_label_##test(size_t vf_row_) {                               \
        return (array)[vf_row_].name;                                                              \
    }                                                                                              \
    static const vf_detail_rows vf_detail_test_rows_##test = {sizeof(array) / sizeof *(array),     \
                                                              vf_detail_test_label_##test};        \
    _Static_assert(VF_DETAIL_DECAYS(array), "the rows must be an array, not a pointer");           \
    VF_DETAIL_TEST(test, .rows = &vf_detail_test_rows_##test, VF_DETAIL_UNWRAP options)

#define VF_DETAIL_TEST_EACH(test, options, array)                                                  \
    static void vf_detail_test_inner_##test(__typeof__(&*(array)));                                \
    VF_DETAIL_ROWS(test, options, array) {                                                         \
        vf_detail_test_inner_##test(&(array)[vf_detail_row()]);                                    \
    }                                                                                              \
    static void vf_detail_test_inner_##test(VF_DETAIL_UNUSED __typeof__(&*(array)) row)

#define VF_DETAIL_CONTRACT(test, options, list, subject)                                           \
    static void vf_detail_test_inner_##test(__typeof__((list)->open()));                           \
    VF_DETAIL_ROWS(test, options, list) {                                                          \
        __typeof__((list)->open()) vf_subject_ = (list)[vf_detail_row()].open();                   \
        vf_detail_end_set_up();                                                                    \
        vf_detail_test_inner_##test(vf_subject_);                                                  \
    }                                                                                              \
    static void vf_detail_test_inner_##test(VF_DETAIL_UNUSED __typeof__((list)->open()) subject)

#define VF_DETAIL_TEST_WITH(test, options, ...)                                                    \
    static void vf_detail_test_inner_##test(                                                       \
        int VF_DETAIL_EACH_PARAM(VF_DETAIL_WITH_PARAM, ~, ~, __VA_ARGS__));                        \
    VF_DETAIL_LIMIT(VF_DETAIL_PARAM_COUNT(~, __VA_ARGS__), #test " has more than 16 parameters")   \
    VF_DETAIL_TEST(test, VF_DETAIL_UNWRAP options) {                                               \
        VF_DETAIL_EACH_PARAM(VF_DETAIL_WITH_VALUE, ~, ~, __VA_ARGS__)                              \
        vf_detail_end_set_up();                                                                    \
        vf_detail_test_inner_##test(                                                               \
            0 VF_DETAIL_EACH_PARAM(VF_DETAIL_ARGUMENT, ~, ~, __VA_ARGS__));                        \
    }                                                                                              \
    static void vf_detail_test_inner_##test(                                                       \
        VF_DETAIL_UNUSED int vf_first_ VF_DETAIL_EACH_PARAM(VF_DETAIL_WITH_PARAM, ~, ~, __VA_ARGS__))
#define VF_DETAIL_WITH_PARAM(unused, param)                                                        \
    , VF_DETAIL_UNUSED VF_DETAIL_PARAM_TYPE(param) VF_DETAIL_SECOND param
#define VF_DETAIL_WITH_VALUE(unused, param)                                                        \
    VF_DETAIL_PARAM_TYPE(param) VF_DETAIL_PARAM_LOCAL(param) =                                     \
        VF_DETAIL_GET(VF_DETAIL_FIRST param, true, VF_DETAIL_STRING(VF_DETAIL_SECOND param));

/* A unity build has several of each in one unit, so their names are numbered. */
#define VF_DETAIL_SETTING(id, member, value)                                                       \
    VF_DETAIL_AT_START(VF_DETAIL_CAT(vf_detail_test_setting_, id)) {                               \
        static vf_detail_setting vf_setting = {.site = VF_HERE};                                   \
        vf_setting.member = value;                                                                 \
        vf_setting.next = vf_detail_this_unit.settings;                                            \
        vf_detail_this_unit.settings = &vf_setting;                                                \
    }

#define VF_DETAIL_SUITE(name) VF_DETAIL_SETTING(VF_DETAIL_COUNTER, suite, name) struct vf_detail_unit

#define VF_DETAIL_HOOK(hook) VF_DETAIL_HOOK_(hook, VF_DETAIL_CAT(hook##_, VF_DETAIL_COUNTER))
#define VF_DETAIL_HOOK_(hook, id)                                                                  \
    static void VF_DETAIL_CAT(vf_detail_test_hook_, id)(void);                                     \
    VF_DETAIL_SETTING(id, hook, VF_DETAIL_CAT(vf_detail_test_hook_, id))                           \
    static void VF_DETAIL_CAT(vf_detail_test_hook_, id)(void)

/* The switch makes `break` leave the block without skipping the section's last step. */
#define VF_DETAIL_SECTION(...)                                                                     \
    for (vf_detail_section_open(VF_HERE, __VA_ARGS__); vf_detail_section_step();) switch (0) default:
// clang-format on

#endif
