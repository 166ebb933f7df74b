/* What a statement printed. It goes to a temporary file, which unlike a pipe never fills. */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "check/assertion.h"
#include "check/child.h"

typedef struct capture {
    FILE *stream, *file;
    int original;
    struct capture *outer;
} capture;

static capture *innermost;

static void end_innermost(vf_text *printed) {
    const capture *ending = innermost;
    innermost = ending->outer;
    fflush(ending->stream);
    dup2(ending->original, fileno(ending->stream));
    close(ending->original);
    rewind(ending->file);
    for (int byte; (byte = getc(ending->file)) != EOF;) {
        if (byte == '\0')
            vf_text_add(printed, "\\0");
        else
            vf_text_add_bytes(printed, &(unsigned char){(unsigned char)byte}, 1);
    }
    fclose(ending->file);
}

void vf_captures_abandon(void) {
    while (innermost) {
        FILE *stream = innermost->stream;
        vf_text printed = {0};
        end_innermost(&printed);
        fputs(vf_text_chars(&printed), stream);
        vf_text_free(&printed);
    }
}

static void end_abandoned(void *unused) {
    (void)unused;
    vf_captures_abandon();
}

void vf_detail_capture_begin(FILE *stream) {
    fflush(stream);
    FILE *file = tmpfile();
    const int original = file ? dup(fileno(stream)) : -1;
    if (original < 0) {
        const int cause = errno;
        if (file) fclose(file);
        vf_panic(VF_ERR_INVALID, "cannot capture output: %s", strerror(cause));
    }
    dup2(fileno(file), fileno(stream));
    innermost =
        VF_NEW(capture, .stream = stream, .file = file, .original = original, .outer = innermost);
    vf_defer(end_abandoned, NULL);
}

const char *vf_detail_capture_end(void) {
    vf_text printed = {0};
    end_innermost(&printed);
    const char *kept = vf_format("%s", vf_text_chars(&printed));
    vf_text_free(&printed);
    return kept;
}
