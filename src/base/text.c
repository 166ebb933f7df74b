#include <vfake/check/text.h>

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_QUOTE = 200 };

void vf_text_add_bytes(vf_text *text, const void *bytes, size_t size) {
    if (size == 0) return;
    VF_RESERVE(*text, size + 1);
    memcpy(text->items + text->count, bytes, size);
    text->count += size;
    text->items[text->count] = '\0';
}

void vf_text_add(vf_text *text, const char *chars) {
    vf_text_add_bytes(text, chars, strlen(chars));
}

bool vf_text_vprintf(vf_text *text, const char *format, va_list arguments) {
    const int saved_errno = errno;
    int length = 0;
    for (size_t needed = 64;;) {
        VF_RESERVE(*text, needed);
        const size_t room = text->capacity - text->count;
        va_list copy;
        va_copy(copy, arguments);
        length = vf_vsnprintf(text->items + text->count, room, format, copy);
        va_end(copy);
        needed = length < 0 ? 1 : (size_t)length + 1;
        if (needed > room) continue;
        text->count += needed - 1;
        text->items[text->count] = '\0';
        break;
    }
    if (length < 0) vf_text_add(text, format);
    errno = saved_errno;
    return length >= 0;
}

void vf_text_printf(vf_text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vf_text_vprintf(text, format, arguments);
    va_end(arguments);
}

size_t vf_utf8_size(const unsigned char *bytes, size_t size) {
    const unsigned char lead = bytes[0];
    if (lead < 0x80) return 1;
    if (lead < 0xC2 || lead > 0xF4) return 0;
    const size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    if (size < length) return 0;
    /* The second byte's range rules out overlong forms, surrogates and anything past U+10FFFF. */
    const unsigned char low = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
    const unsigned char high = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
    if (bytes[1] < low || bytes[1] > high) return 0;
    for (size_t i = 2; i < length; i++)
        if ((bytes[i] & 0xC0) != 0x80) return 0;
    return length;
}

static const char *short_escape(unsigned char byte) {
    switch (byte) {
    case '\n': return "\\n";
    case '\r': return "\\r";
    case '\t': return "\\t";
    case '"': return "\\\"";
    case '\\': return "\\\\";
    default: return NULL;
    }
}

static bool is_plain(unsigned char byte) {
    return byte >= ' ' && byte < 0x7F && byte != '"' && byte != '\\';
}

void vf_text_add_escaped(vf_text *text, const void *bytes, size_t size) {
    for (const unsigned char *at = bytes; size > 0;) {
        size_t length = 0;
        while (length < size && is_plain(at[length])) length++;
        if (length == 0 && *at >= 0x80) length = vf_utf8_size(at, size);
        if (length > 0)
            vf_text_add_bytes(text, at, length);
        else if (short_escape(*at))
            vf_text_add(text, short_escape(*at));
        else
            vf_text_printf(text, "\\x%02x", *at);
        if (length == 0) length = 1;
        at += length;
        size -= length;
    }
}

void vf_text_add_quoted(vf_text *text, const void *bytes, size_t size) {
    vf_text_add(text, "\"");
    vf_text_add_escaped(text, bytes, size < LONGEST_QUOTE ? size : LONGEST_QUOTE);
    vf_text_add(text, "\"");
    if (size > LONGEST_QUOTE) vf_text_printf(text, "... (%zu bytes)", size);
}

void vf_text_add_lines(vf_text *text, const char *prefix, const char *bytes, size_t size) {
    for (size_t at = 0; at < size;) {
        const char *end = memchr(bytes + at, '\n', size - at);
        const size_t length = end ? (size_t)(end - bytes) - at : size - at;
        vf_text_add(text, prefix);
        vf_text_add_bytes(text, bytes + at, length);
        vf_text_add(text, "\n");
        at += length + 1;
    }
}

void vf_text_truncate(vf_text *text, size_t count) {
    if (count >= text->count) return;
    text->count = count;
    text->items[count] = '\0';
}

void vf_text_free(vf_text *text) {
    if (text->items) vf_heap_free(text->items);
    *text = (vf_text){0};
}
