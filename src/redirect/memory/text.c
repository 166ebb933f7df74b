/* The functions that return text in new memory. Inside libc, their calls of malloc would stay real
 * and unseen. */
#include <string.h>

#include "redirect/redirect.h"

enum { FIRST_LINE_SIZE = 120 };

static bool are_blocks_watched(void) { return vf_redirected()->owner || vf_spy_here(); }

vf_reply vf_serve_strndup(const char *text, size_t size) {
    if (!are_blocks_watched()) return VF_PASS;
    const size_t length = strnlen(text, size);
    char *copy = vf_malloc_for_program(length + 1);
    if (!copy) return -ENOMEM;
    copy[length] = '\0';
    return vf_reply_pointer(memcpy(copy, text, length));
}

vf_reply vf_serve_strdup(const char *text) { return vf_serve_strndup(text, strlen(text)); }

static bool make_room(char **line, size_t *size, size_t needed) {
    if (*line && needed <= *size) return true;
    const size_t larger = needed < FIRST_LINE_SIZE ? FIRST_LINE_SIZE : 2 * needed;
    char *moved = *line ? vf_entry_realloc(*line, larger) : vf_entry_malloc(larger);
    if (!moved) return false;
    *line = moved;
    *size = larger;
    return true;
}

static vf_reply read_line(char **line, size_t *size, int delimiter, FILE *stream) {
    size_t length = 0;
    for (int next = EOF; next != (unsigned char)delimiter;) {
        if (!make_room(line, size, length + 2)) return -ENOMEM;
        next = getc_unlocked(stream);
        if (next == EOF) break;
        (*line)[length++] = (char)next;
    }
    (*line)[length] = '\0';
    return length > 0 ? (vf_reply)length : VF_MINUS_ONE;
}

static void unlock_stream(void *stream) { funlockfile(stream); }

vf_reply vf_serve_getdelim(char **line, size_t *size, int delimiter, FILE *stream) {
    if (!are_blocks_watched() || !line || !size) return VF_PASS;
    const unsigned own_depth = vf_own_suspend();
    volatile vf_reply length = 0;
    flockfile(stream);
    pthread_cleanup_push(unlock_stream, stream);
    length = read_line(line, size, delimiter, stream);
    pthread_cleanup_pop(true);
    vf_own_depth = own_depth;
    return length;
}
