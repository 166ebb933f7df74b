/* Capturing what is printed. It goes to a temporary file, which unlike a pipe never fills. */
#include <errno.h>

#include "port/process.h"
#include "scope/scope.h"

#if VF_DETAIL_HAS_OS
#include <vfake/check/assert.h>

static vf_capture *innermost_capture;
static const vf_capture *parents_capture; /* A death assertion's child must not end this one. */

/* Each capture's file begins with these bytes. Code that reopens /dev/stdout with "w" empties the
 * file, and their absence shows that text was lost. */
static const char capture_seal[] = "\0\377vfake";

static bool seal_capture(FILE *file) {
    setvbuf(file, NULL, _IONBF, 0);
    return fwrite(capture_seal, sizeof capture_seal, 1, file) == 1;
}

static void read_capture(const vf_capture *capture, long start, vf_text *printed) {
    fseek(capture->file, start, SEEK_SET);
    char buffer[4096];
    for (size_t size; (size = fread(buffer, 1, sizeof buffer, capture->file));)
        vf_text_add_bytes(printed, buffer, size);
}

static bool is_sealed(const vf_capture *capture) {
    char start[sizeof capture_seal];
    rewind(capture->file);
    return fread(start, sizeof start, 1, capture->file) == 1 &&
           memcmp(start, capture_seal, sizeof start) == 0;
}

bool vf_capture_start(vf_capture *capture, FILE *stream) {
    vf_stream_flush_with_kin(stream);
    *capture =
        (vf_capture){.stream = stream, .file = vf_temporary_file(), .outer = innermost_capture};
    if (capture->file && seal_capture(capture->file) &&
        vf_stream_redirect(stream, capture->file, &capture->saved)) {
        innermost_capture = capture;
        return true;
    }
    const int cause = errno;
    if (capture->file) fclose(capture->file);
    errno = cause;
    return false;
}

/* stdout and stderr often lead to one pipe, so nothing tells which of them a duplicate was copied
 * from. What the duplicates write is therefore kept apart. */
static bool capture_duplicates(vf_capture *capture, vf_duplicates duplicates) {
    capture->duplicates = duplicates;
    if (duplicates.count) capture->duplicates_file = vf_temporary_file();
    if (capture->duplicates_file)
        vf_duplicates_redirect(&capture->duplicates, capture->duplicates_file);
    return !duplicates.count || capture->duplicates_file;
}

/* Passes on what the duplicates wrote, and returns whether there was any. */
static bool give_duplicates_back(vf_capture *capture, vf_text *printed) {
    FILE *file = capture->duplicates_file;
    if (!file) return false;
    capture->duplicates_file = NULL;
    vf_stream_flush_with_kin(file);
    vf_duplicates_restore(&capture->duplicates, file);
    const size_t before = printed->count;
    read_capture(&(vf_capture){.file = file}, 0, printed);
    fclose(file);
    return printed->count > before;
}

/* Returns false if some text may have been lost. */
static bool stop_innermost_capture(vf_text *printed) {
    const vf_capture *ending = innermost_capture;
    innermost_capture = ending->outer;
    vf_stream_flush_with_kin(ending->stream);
    vf_stream_restore(ending->stream, ending->saved);
    const bool is_whole = is_sealed(ending);
    read_capture(ending, is_whole ? (long)sizeof capture_seal : 0, printed);
    fclose(ending->file);
    vf_checkers_read(printed->items, printed->count, vf_checker_summary);
    return is_whole;
}

void vf_captures_give_back(const vf_capture *kept) {
    while (innermost_capture && innermost_capture != kept && innermost_capture != parents_capture) {
        FILE *stream = innermost_capture->stream;
        vf_text printed = {0};
        give_duplicates_back(innermost_capture, &printed);
        stop_innermost_capture(&printed);
        fwrite(vf_text_chars(&printed), 1, printed.count, stream);
        vf_text_free(&printed);
    }
}

static void give_back_if_left_early(void *ending) {
    for (const vf_capture *capture = innermost_capture; capture; capture = capture->outer)
        if (capture == ending) vf_captures_give_back(capture->outer);
}

const vf_capture *vf_detail_capture_begin(FILE *stream) {
    vf_capture *capture = VF_NEW(vf_capture);
    vf_duplicates duplicates = {0};
    vf_duplicates_find(&duplicates, stream);
    if (!vf_capture_start(capture, stream) || !capture_duplicates(capture, duplicates))
        vf_panic(VF_ERR_INVALID, "cannot capture output in %s: %s", vf_temporary_folder(),
                 strerror(errno));
    capture->is_tests = true;
    vf_defer(give_back_if_left_early, capture);
    return capture;
}

const char *vf_detail_capture_end(const char *place, const vf_capture *capture) {
    if (capture) vf_captures_give_back(capture);
    vf_text printed = {0};
    const bool duplicates_wrote = give_duplicates_back(innermost_capture, &printed);
    if (!stop_innermost_capture(&printed))
        vf_record_failure(place,
                          "the captured stream was reopened, which erased what it held\n"
                          "    reopen it to append, as \"a\" and >> do, or look for the text with "
                          "VF_ASSERT_EXITS in place of the capture");
    if (duplicates_wrote)
        vf_record_failure(place,
                          "text went to an earlier copy of a descriptor, which may be stdout's or "
                          "stderr's\n"
                          "    give the code the stream itself, make the copy inside the capture, "
                          "or look for the text with VF_ASSERT_EXITS");
    const char *shown = vf_keep_showing_nuls(printed.items, printed.count);
    vf_text_free(&printed);
    return shown;
}

vf_shared_captures vf_captures_share(void) {
    vf_shared_captures shared = {0};
    for (const vf_capture *it = innermost_capture; it; it = it->outer) {
        const size_t i = it->stream == stderr;
        if (!it->is_tests || shared.captures[i] || (!i && it->stream != stdout)) continue;
        fseek(it->file, 0, SEEK_END);
        shared.captures[i] = it;
        shared.starts[i] = ftell(it->file);
    }
    return shared;
}

void vf_captures_join(const vf_shared_captures *shared) {
    parents_capture = innermost_capture;
    for (size_t i = 0; i < 2; i++) {
        const vf_capture *it = shared->captures[i];
        if (it && !vf_stream_redirect(it->stream, it->file, &(int){0}))
            vf_fail("cannot capture output: %s", strerror(errno));
    }
}

void vf_captures_copy(const vf_shared_captures *shared, vf_child *child) {
    for (size_t i = 0; i < 2; i++)
        if (shared->captures[i])
            read_capture(shared->captures[i], shared->starts[i], &child->output);
}
#endif
