/* What the macros that define tests expand to. */
#ifndef VFAKE_DETAIL_REGISTER_H
#define VFAKE_DETAIL_REGISTER_H

#include <vfake/inject.h>

/* One for each translation unit, so that tests in a shared header join their includer's suite. */
typedef struct vf_test_source {
    const char *path;
    const char *suite;
    void (*before_each)(void);
    void (*after_each)(void);
} vf_test_source;

VF_DETAIL_UNUSED static vf_test_source vf_detail_source = {.path = __BASE_FILE__};

typedef struct vf_test_rows {
    size_t count;
    const char *(*name)(size_t row);
} vf_test_rows;

typedef struct vf_test {
    const char *id; /* "name file:line" */
    void (*body)(void);
    const vf_test_source *source;
    const vf_test_rows *rows;
    double timeout;
    const char *skip;
    const char *faults;
    const char *variants;
    uint32_t runs;
    uint32_t line;
    bool sweep;
} vf_test;

void vf_detail_register(const vf_test *test);
size_t vf_detail_row(void);
void vf_detail_end_set_up(void);
void vf_detail_section_open(const char *site, const char *title);
bool vf_detail_section_step(void);

// clang-format off
#define VF_DETAIL_AT_START(function) __attribute__((constructor)) static void function(void)

#define VF_DETAIL_TEST(name, ...)                                                                  \
    static void vf_body_##name(void);                                                              \
    VF_DETAIL_AT_START(vf_register_##name) {                                                       \
        static const vf_test vf_test_ = {                                                          \
            .id = #name " " VF_HERE, .body = vf_body_##name, .source = &vf_detail_source,          \
            .line = __LINE__, __VA_ARGS__};                                                        \
        vf_detail_register(&vf_test_);                                                             \
    }                                                                                              \
    static void vf_body_##name(void)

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
    static const char *vf_row_name_##test(size_t vf_row_) { return (array)[vf_row_].name; }        \
    static const vf_test_rows vf_rows_##test = {sizeof(array) / sizeof *(array),                   \
                                                vf_row_name_##test};                               \
    _Static_assert(VF_DETAIL_IS_ARRAY(array), "the rows must be an array, not a pointer");         \
    VF_DETAIL_TEST(test, .rows = &vf_rows_##test, VF_DETAIL_UNWRAP options)

#define VF_DETAIL_TEST_EACH(test, options, array)                                                  \
    static void vf_each_##test(__typeof__(&*(array)));                                             \
    VF_DETAIL_ROWS(test, options, array) { vf_each_##test(&(array)[vf_detail_row()]); }            \
    static void vf_each_##test(VF_DETAIL_UNUSED __typeof__(&*(array)) row)

#define VF_DETAIL_CONTRACT(test, options, list, subject)                                           \
    static void vf_each_##test(__typeof__((list)->open()));                                        \
    VF_DETAIL_ROWS(test, options, list) {                                                          \
        __typeof__((list)->open()) vf_subject_ = (list)[vf_detail_row()].open();                   \
        vf_detail_end_set_up();                                                                    \
        vf_each_##test(vf_subject_);                                                               \
    }                                                                                              \
    static void vf_each_##test(VF_DETAIL_UNUSED __typeof__((list)->open()) subject)

#define VF_DETAIL_TEST_WITH(test, options, ...)                                                    \
    static void vf_with_##test(int VF_DETAIL_EACH_PARAM(VF_DETAIL_WITH_PARAM, ~, ~, __VA_ARGS__)); \
    VF_DETAIL_LIMIT(VF_DETAIL_PARAM_COUNT(~, __VA_ARGS__), #test " has more than 16 parameters")   \
    VF_DETAIL_TEST(test, VF_DETAIL_UNWRAP options) {                                               \
        VF_DETAIL_EACH_PARAM(VF_DETAIL_WITH_VALUE, ~, ~, __VA_ARGS__)                              \
        vf_detail_end_set_up();                                                                    \
        vf_with_##test(0 VF_DETAIL_EACH_PARAM(VF_DETAIL_ARGUMENT, ~, ~, __VA_ARGS__));             \
    }                                                                                              \
    static void vf_with_##test(VF_DETAIL_UNUSED int vf_first_                                      \
                               VF_DETAIL_EACH_PARAM(VF_DETAIL_WITH_PARAM, ~, ~, __VA_ARGS__))
#define VF_DETAIL_WITH_PARAM(unused, param)                                                        \
    , VF_DETAIL_UNUSED VF_DETAIL_PARAM_TYPE(param) VF_DETAIL_SECOND param
#define VF_DETAIL_WITH_VALUE(unused, param)                                                        \
    VF_DETAIL_PARAM_TYPE(param) VF_DETAIL_PARAM_LOCAL(param) =                                     \
        VF_DETAIL_GET(VF_DETAIL_FIRST param, VF_DETAIL_STRING(VF_DETAIL_FIRST param),              \
                      VF_DETAIL_STRING(VF_DETAIL_SECOND param), true);

#define VF_DETAIL_SUITE(name)                                                                      \
    VF_DETAIL_AT_START(vf_only_one_VF_SUITE_in_a_file) { vf_detail_source.suite = name; }          \
    struct vf_test_source

#define VF_DETAIL_HOOK(hook)                                                                       \
    static void vf_##hook(void);                                                                   \
    VF_DETAIL_AT_START(vf_register_##hook##_hook) { vf_detail_source.hook = vf_##hook; }           \
    static void vf_##hook(void)

/* The switch makes `break` leave the block without skipping the section's last step. */
#define VF_DETAIL_SECTION(name)                                                                    \
    for (vf_detail_section_open(VF_HERE, name); vf_detail_section_step();) switch (0) default:
// clang-format on

#endif
