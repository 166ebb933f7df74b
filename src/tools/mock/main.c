/* vfake-mock preprocesses each header, parses it, and writes its mocks. */
#include "tools/mock/mock.h"

/* These are static so that a leak checker still finds them when the tool gives up. */
static request asked = {.out = "."};
static unit source;
static draft mocks;
static vf_text notes;

static void mock_header(const char *header) {
    begin_names();
    begin_hints();
    source = (unit){.header = header};
    start_preprocessor(&source, &asked);
    header_contents found = parse_unit(&source);
    choose_regions(&source, &asked);
    keep_chosen(&found, &source);
    if (!found.objects && !found.records)
        vf_text_printf(&notes,
                       "%s: it declares no function or type; to mock the headers that it "
                       "includes, add --from\n",
                       header);

    mocks = (draft){&asked, &source, .notes = &notes, .uses_deprecated = found.has_deprecated};
    describe_types(&mocks, found.records);
    mock_functions(&mocks, found.objects);
    mock_tables(&mocks, found.records);
    lay_out(&mocks);
    for (size_t i = 0; asked.depfile && i < source.files.count; i++)
        add_prerequisite(source.files.items[i]->chars);

    free_draft(&mocks);
    free_unit(&source);
    end_names();
}

int main(int argc, char **argv) {
    tool_name = "vfake-mock";
    read_request(&asked, argc, argv);
    for (size_t i = 0; i < asked.headers.count; i++) mock_header(asked.headers.items[i]);
    refuse_unmatched_options(&asked);
    for (size_t i = 0; i < asked.mark_files.count; i++) add_prerequisite(asked.mark_files.items[i]);
    if (asked.depfile) add_depfile(asked.depfile);
    write_outputs();
    fputs(vf_text_chars(&notes), stderr);
    return 0;
}
