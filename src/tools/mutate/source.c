/* A source file as tokens, without comments, preprocessor lines or what `#if 0` leaves out. */
#include <ctype.h>
#include <string.h>

#include "tools/mutate/mutate.h"

/* This is the state of one #if, up to its #endif. */
typedef struct {
    bool is_skipped, is_decided, is_inside_skipped;
    uint32_t open_bracket;
} conditional;

typedef struct {
    source_tokens out;
    VF_ARRAY(uint32_t) offsets; /* Each byte of out.spellings came from this place in the file. */
    VF_ARRAY(token) directive;  /* This is the preprocessor line that is being read. */
    VF_ARRAY(conditional) nesting;
    size_t exempt_line;
} lexer;

static void join_continued_lines(lexer *in, const vf_text *source) {
    const char *text = vf_text_chars(source);
    for (size_t at = bom_size(text); at < source->count; at++) {
        if (text[at] == '\\') {
            size_t end = at + 1 + strspn(text + at + 1, " \t");
            if (text[end] == '\r' && text[end + 1] == '\n') end++;
            if (ends_line(text + end)) {
                at = end;
                continue;
            }
        }
        vf_text_add_bytes(&in->out.spellings, ends_line(text + at) ? "\n" : text + at, 1);
        VF_PUSH(in->offsets, (uint32_t)at);
    }
}

static size_t comment_length(const char *at) {
    if (at[0] != '/' || (at[1] != '/' && at[1] != '*')) return 0;
    if (at[1] == '/') return strcspn(at, "\n");
    const char *end = strstr(at + 2, "*/");
    return end ? (size_t)(end + 2 - at) : strlen(at);
}

static bool is_skipping(const lexer *in) {
    return in->nesting.count && in->nesting.items[in->nesting.count - 1].is_skipped;
}

static void end_directive(lexer *in) {
    const token *words = in->directive.items;
    const size_t count = in->directive.count;
    in->directive.count = 0;
    if (count < 2) return;
    if (is(words + 1, "if ifdef ifndef")) {
        const conditional opened = {.is_inside_skipped = is_skipping(in),
                                    .open_bracket = in->out.list.open_bracket};
        VF_PUSH(in->nesting, opened);
    }
    if (!in->nesting.count) return;
    conditional *inner = &in->nesting.items[in->nesting.count - 1];
    if (is(words + 1, "endif")) in->nesting.count--;
    if (!is(words + 1, "if ifdef ifndef elif elifdef elifndef else")) return;
    inner->is_skipped =
        inner->is_inside_skipped || inner->is_decided || (count == 3 && is(words + 2, "0"));
    inner->is_decided |= count == 3 && is(words + 2, "1");
    /* Each branch may open the same block in its own way. */
    if (!inner->is_skipped) in->out.list.open_bracket = inner->open_bracket;
}

static void exempt(lexer *in, size_t line) {
    in->exempt_line = line;
    for (token *last = &in->out.list.all.items[in->out.list.all.count - 1]; last->line == line;
         last--)
        last->is_exempt = true;
}

source_tokens read_tokens(const vf_text *source) {
    static const char exemption[] = "no-mutate";
    lexer in = {0};
    join_continued_lines(&in, source);
    add_token(&in.out.list, (token){.spelling = ""});
    const char *text = vf_text_chars(&in.out.spellings);
    for (size_t at = 0, counted = 0, line = 1; at < in.offsets.count;) {
        for (; counted < in.offsets.items[at]; counted++)
            line += ends_line(source->items + counted);
        const size_t comment = comment_length(text + at);
        if (comment && memmem(text + at, comment, exemption, sizeof exemption - 1))
            exempt(&in, line);
        if (text[at] == '\n') end_directive(&in);
        if (comment || isspace((unsigned char)text[at])) {
            at += comment ? comment : 1;
            continue;
        }
        token next = scan_token(text + at);
        next.line = (uint32_t)line;
        next.is_exempt = line == in.exempt_line;
        next.is_conditional = in.nesting.count > 0;
        next.start = in.offsets.items[at];
        at += next.length;
        next.end = in.offsets.items[at - 1] + 1;
        if (in.directive.count || is(&next, "#"))
            VF_PUSH(in.directive, next);
        else if (!is_skipping(&in))
            add_token(&in.out.list, next);
    }
    add_token(&in.out.list, (token){.spelling = ""});
    vf_heap_free(in.offsets.items);
    vf_heap_free(in.directive.items);
    vf_heap_free(in.nesting.items);
    return in.out;
}

void free_tokens(source_tokens *tokens) {
    free_token_list(&tokens->list);
    vf_text_free(&tokens->spellings);
}
