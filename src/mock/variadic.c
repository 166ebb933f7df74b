/* Turning a variadic function's tail into fixed parameters. */
#include <errno.h>

#include "mock/state.h"

/* A text that is too long for the caller's room. A call that leaves never frees its own, so the
 * test's end frees those that are left. */
typedef struct {
    vf_link link;
    char text[];
} long_text;

static vf_link long_texts = {&long_texts, &long_texts};

VF_TEST_STATE(bool, frees_long_texts);

static void free_long_text(long_text *text) {
    vf_list_remove(&text->link);
    vf_heap_free(text);
}

static void free_long_texts(void *unused) {
    (void)unused;
    vf_lock_library();
    while (!vf_list_is_empty(&long_texts))
        free_long_text(VF_CONTAINER(long_text, link, long_texts.next));
    *frees_long_texts() = false;
    vf_unlock_library();
}

static char *new_long_text(size_t size) {
    long_text *added = vf_heap_allocate(sizeof *added + size);
    vf_list_init(&added->link);
    if (vf_call_is_own() || !vf_current.outcome) return added->text;
    vf_lock_library();
    if (!*frees_long_texts()) vf_at_teardown(free_long_texts, NULL);
    *frees_long_texts() = true;
    vf_list_append(&long_texts, &added->link);
    vf_unlock_library();
    return added->text;
}

VF_DETAIL_PRINTF(2, 0)
void vf_detail_format_begin(vf_detail_formatted *out, const char *format, va_list arguments) {
    out->text = format ? out->room : NULL;
    if (!format) return;
    const int saved_errno = errno;
    va_list again;
    va_copy(again, arguments);
    const int length = vf_vsnprintf(out->room, sizeof out->room, format, arguments);
    if (length < 0) out->room[0] = '\0';
    if (length >= (int)sizeof out->room) {
        out->text = new_long_text((size_t)length + 1);
        errno = saved_errno; /* The format may have %m. */
        vf_vsnprintf(out->text, (size_t)length + 1, format, again);
    }
    va_end(again);
    errno = saved_errno;
}

void vf_detail_format_end(const vf_detail_formatted *formatted) {
    if (!formatted->text || formatted->text == formatted->room) return;
    vf_lock_library();
    free_long_text(VF_CONTAINER(long_text, text, formatted->text));
    vf_unlock_library();
}

/* This reads arguments that the caller may not have passed. They are only saved registers and words
 * of the caller's stack, which the real function will not look at either. */
__attribute__((no_sanitize("address"))) vf_detail_tail vf_detail_read_tail(va_list arguments) {
    vf_detail_tail tail;
    va_list reals;
    va_copy(reals, arguments);
    for (size_t i = 0; i < sizeof tail.words / sizeof *tail.words; i++)
        tail.words[i] = va_arg(arguments, void *);
    for (size_t i = 0; i < sizeof tail.reals / sizeof *tail.reals; i++)
        tail.reals[i] = va_arg(reals, double);
    va_end(reals);
    return tail;
}
