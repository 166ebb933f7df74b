/* What the twins of <vfake/fakes/twins.h> need for file systems. */
#include <vfake/check/scope.h>
#include <vfake/check/text.h>
#include <vfake/detail/twin_files.h>

#include <string.h>

bool vf_detail_stats_agree(const vf_stat *first, const vf_stat *second) {
    return first->type == second->type && first->mode == second->mode &&
           first->size == second->size && first->links == second->links;
}

static int add_listed_name(const char *name, void *names) {
    vf_text_add(names, " \"");
    vf_text_add_escaped(names, name, strlen(name));
    vf_text_add(names, "\"");
    return 0;
}

/* The caller's visitor sees each name once, in a third listing. */
int vf_detail_list_twins(vf_fs first, vf_fs second, const char *path, vf_name_visitor visit,
                         void *context) {
    vf_text expected = {0}, actual = {0};
    const int second_result = vf_fs_list(second, path, add_listed_name, &actual);
    const int first_result = vf_fs_list(first, path, add_listed_name, &expected);
    if (first_result != second_result ||
        strcmp(vf_text_chars(&expected), vf_text_chars(&actual)) != 0)
        vf_record_failure(NULL,
                          "a twin's sides differ at vf_fs.list(path = \"%s\")\n"
                          "    the first is expected, and the second actual\n"
                          "    actual:   %d, after%s\n    expected: %d, after%s",
                          path, second_result, actual.count ? actual.items : " no name",
                          first_result, expected.count ? expected.items : " no name");
    vf_text_free(&expected);
    vf_text_free(&actual);
    return vf_fs_list(first, path, visit, context);
}
