#include "support/shell.h"

#include <vfake/check/assert.h>
#include <vfake/check/text.h>

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "port/process.h"

static const char *keep(vf_text *text) {
    const char *kept = vf_format("%s", vf_text_chars(text));
    vf_text_free(text);
    return kept;
}

static const char *read_stream(FILE *stream) {
    vf_text text = {0};
    char buffer[4096];
    for (size_t size; (size = fread(buffer, 1, sizeof buffer, stream)) > 0;)
        vf_text_add_bytes(&text, buffer, size);
    return keep(&text);
}

shell_result shell(const char *format, ...) {
    vf_text command = {0};
    va_list arguments;
    va_start(arguments, format);
    vf_text_add(&command, "exec 2>&1; ");
    vf_text_vprintf(&command, format, arguments);
    va_end(arguments);

    FILE *pipe = popen(keep(&command), "r");
    if (!pipe) vf_fail("cannot start a shell");
    const char *output = read_stream(pipe);
    int status = pclose(pipe); /* macOS's macros cast its address to `int *`. */
    return (shell_result){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), output};
}

static char *folder;

static void remove_folder(void *unused) {
    (void)unused;
    shell("chmod -R u+rwx '%s'; rm -rf '%s'", folder, folder);
    folder = NULL;
}

const char *scratch_folder(void) {
    if (folder) return folder;
    folder = mkdtemp(vf_format("%s/vfake-test-XXXXXX", vf_temporary_folder()));
    if (!folder) vf_fail("cannot make a scratch folder");
    vf_at_teardown(remove_folder, NULL);
    return folder;
}

static void write_text(const char *path, const char *contents) {
    FILE *file = fopen(path, "w");
    if (!file) vf_fail("cannot write %s", path);
    fputs(contents, file);
    if (fclose(file) != 0) vf_fail("cannot write %s", path);
}

const char *scratch_file(const char *name, const char *contents) {
    const char *path = vf_format("%s/%s", scratch_folder(), name);
    write_text(path, contents);
    return path;
}

const char *read_text(const char *path) {
    FILE *file = fopen(path, "r");
    if (!file) vf_fail("cannot read %s", path);
    const char *text = read_stream(file);
    fclose(file);
    return text;
}

const char *assert_does_not_compile(const char *source, const char *message) {
    const char *mark = strstr(source, "HERE");
    VF_ASSERT(mark != NULL, "the source must mark a line");
    int line = 1;
    for (const char *at = source; at < mark; at++) line += *at == '\n';

    const shell_result result =
        shell("LC_ALL=C " USER_CC " -fsyntax-only %s", scratch_file("bad.c", source));
    VF_ASSERT_NE(result.status, 0);
    VF_ASSERT_CONTAINS(result.output, message);
    const char *first = strstr(result.output, "error: ");
    VF_ASSERT(first, "%s", result.output);
    const char *second = strstr(first + 1, "error: ");
    const char *first_error =
        second ? vf_format("%.*s", (int)(second - result.output), result.output) : result.output;
    VF_ASSERT_CONTAINS(first_error, vf_format("bad.c:%d:", line));
    return result.output;
}

/* A report shows a large number as "4294967295 (0xffffffff)", which holds no address. */
static bool follows_number(const vf_text *before) {
    const char *end = vf_text_chars(before) + before->count;
    return before->count >= 3 && isdigit((unsigned char)end[-3]) && strcmp(end - 2, " (") == 0;
}

/* QEMU adds a line to the output of a test that crashes. This gives what follows, or NULL. */
static const char *after_qemus_remark(const char *text) {
    static const char heading[] = "output:\n", remark[] = "  | qemu: uncaught target signal";
    if (strncmp(text, heading, strlen(heading)) == 0) text += strlen(heading);
    return strncmp(text, remark, strlen(remark)) == 0 ? strchr(text, '\n') + 1 : NULL;
}

static const char *masked(const char *text) {
    vf_text out = {0};
    while (*text) {
        const size_t digits =
            strncmp(text, "0x", 2) == 0 ? strspn(text + 2, "0123456789abcdef") : 0;
        if (digits >= 6 && !follows_number(&out)) {
            vf_text_add(&out, "ADDRESS");
            text += 2 + digits;
        } else if (strncmp(text, BUILD_DIR "/tests/", strlen(BUILD_DIR "/tests/")) == 0) {
            vf_text_add(&out, "build");
            text += strlen(BUILD_DIR);
        } else if (after_qemus_remark(text)) {
            text = after_qemus_remark(text);
        } else {
            vf_text_add_bytes(&out, text++, 1);
        }
    }
    return keep(&out);
}

void assert_golden(const char *actual, const char *path) {
    if (getenv("UPDATE_GOLDEN")) {
        write_text(path, masked(actual));
        vf_fail("rewrote %s; read it, then run again without UPDATE_GOLDEN", path);
    }
    VF_ASSERT_EQ(masked(actual), read_text(path), "in %s", path);
    /* These files test the assertions, so the verdict can't rest on one. */
    if (strcmp(masked(actual), read_text(path)) != 0) abort();
}
