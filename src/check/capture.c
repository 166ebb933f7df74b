/* Capturing what is printed. It goes to a temporary file, which unlike a pipe never fills. */
#include <errno.h>

#include "check/scope.h"
#include "check/texts.h"
#include "port/process.h"

#if VF_DETAIL_HAS_OS
#include <vfake/check/assert.h>

static vf_capture *innermost_capture;

bool vf_capture_start(vf_capture *capture, FILE *stream) {
    fflush(stream);
    *capture =
        (vf_capture){.stream = stream, .file = vf_temporary_file(), .outer = innermost_capture};
    if (capture->file && vf_stream_redirect(stream, capture->file, &capture->saved)) {
        innermost_capture = capture;
        return true;
    }
    const int cause = errno;
    if (capture->file) fclose(capture->file);
    errno = cause;
    return false;
}

static void stop_innermost_capture(vf_text *printed) {
    const vf_capture *ending = innermost_capture;
    innermost_capture = ending->outer;
    fflush(ending->stream);
    vf_stream_restore(ending->stream, ending->saved);
    rewind(ending->file);
    char buffer[512];
    for (size_t size; (size = fread(buffer, 1, sizeof buffer, ending->file));)
        vf_text_add_bytes(printed, buffer, size);
    fclose(ending->file);
    vf_checkers_read(printed->items, printed->count, vf_checker_summary);
}

void vf_captures_give_back(const vf_capture *kept) {
    while (innermost_capture && innermost_capture != kept) {
        FILE *stream = innermost_capture->stream;
        vf_text printed = {0};
        stop_innermost_capture(&printed);
        fwrite(vf_text_chars(&printed), 1, printed.count, stream);
        vf_text_free(&printed);
    }
}

static void give_back_if_left_early(void *ending) {
    for (const vf_capture *capture = innermost_capture; capture; capture = capture->outer)
        if (capture == ending) vf_captures_give_back(capture->outer);
}

void vf_detail_capture_begin(FILE *stream) {
    vf_capture *capture = VF_NEW(vf_capture);
    if (!vf_capture_start(capture, stream))
        vf_panic(VF_ERR_INVALID, "cannot capture output in %s: %s", vf_temporary_folder(),
                 strerror(errno));
    vf_defer(give_back_if_left_early, capture);
}

const char *vf_detail_capture_end(void) {
    vf_text printed = {0};
    stop_innermost_capture(&printed);
    const char *shown = vf_keep_showing_nuls(printed.items, printed.count);
    vf_text_free(&printed);
    return shown;
}
#endif
