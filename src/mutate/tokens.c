#include "mutate/tokens.h"

#include <ctype.h>
#include <string.h>

/* One #if, up to its #endif. */
typedef struct {
    bool is_skipped, is_decided, is_inside_skipped;
    size_t open_bracket;
} conditional;

typedef struct {
    tokens out;
    VF_ARRAY(size_t) offsets;   /* in the source, of each byte of out.spellings */
    VF_ARRAY(size_t) enclosing; /* for each token, the bracket that was open before it */
    VF_ARRAY(token) directive;  /* the preprocessor line being read */
    VF_ARRAY(conditional) nesting;
    size_t open_bracket, exempt_line;
} lexer;

bool is(const token *subject, const char *spellings) {
    for (const char *at = spellings; *at;) {
        const size_t length = strcspn(at, " ");
        if (length == subject->length && memcmp(at, subject->spelling, length) == 0) return true;
        at += length + (at[length] == ' ');
    }
    return false;
}

bool is_type_keyword(const token *subject) {
    return is(subject, "void char short int long float double signed unsigned bool _Bool const "
                       "volatile struct union enum _Atomic typeof __typeof__");
}

bool is_name(const token *subject) {
    return subject->kind == TOKEN_WORD && !is_type_keyword(subject) &&
           !is(subject, "if else while do for switch case default return goto sizeof _Alignof "
                        "alignof static extern typedef _Static_assert static_assert __attribute__");
}

size_t bom_size(const char *text) { return strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0; }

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
        VF_PUSH(in->offsets, at);
    }
}

static bool is_in_word(char c) {
    return isalnum((unsigned char)c) || c == '_' || c == '$' || c & 0x80;
}

static size_t comment_length(const char *at) {
    if (at[0] != '/' || (at[1] != '/' && at[1] != '*')) return 0;
    if (at[1] == '/') return strcspn(at, "\n");
    const char *end = strstr(at + 2, "*/");
    return end ? (size_t)(end + 2 - at) : strlen(at);
}

static token scan(const char *at) {
    token next = {.kind = TOKEN_SYMBOL, .spelling = at};
    const char *end = at + 1;
    if (isdigit((unsigned char)at[*at == '.'])) {
        next.kind = TOKEN_NUMBER;
        while (is_in_word(*end) || *end == '.' || (*end == '\'' && is_in_word(end[1])) ||
               ((*end == '+' || *end == '-') && strchr("eEpP", end[-1])))
            end++;
    } else if (is_in_word(*at)) {
        next.kind = TOKEN_WORD;
        while (is_in_word(*end)) end++;
    } else if (*at == '"' || *at == '\'') {
        next.kind = TOKEN_LITERAL;
        while (*end && *end != *at && *end != '\n') end += *end == '\\' && end[1] ? 2 : 1;
        end += *end == *at;
    } else {
        if ((*end == *at && strchr("+-&|<>", *at)) || (*at == '-' && *end == '>')) end++;
        const bool takes_equals = end == at + 1 ? strchr("+-*/%&|^<>=!", *at) : strchr("<>", *at);
        end += takes_equals && *end == '=';
    }
    next.length = (size_t)(end - at);
    return next;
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
                                    .open_bracket = in->open_bracket};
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
    if (!inner->is_skipped) in->open_bracket = inner->open_bracket;
}

static void add_token(lexer *in, token next) {
    const size_t index = in->out.list.count, open = in->open_bracket;
    next.is_conditional = in->nesting.count > 0;
    next.is_exempt = next.line == in->exempt_line;
    VF_PUSH(in->enclosing, open);
    if (is(&next, "( [ {")) in->open_bracket = index;
    if (is(&next, ") ] }") && open) {
        in->out.list.items[open].to_partner = (ptrdiff_t)(index - open);
        next.to_partner = -(ptrdiff_t)(index - open);
        in->open_bracket = in->enclosing.items[open];
    }
    VF_PUSH(in->out.list, next);
}

static void exempt(lexer *in, size_t line) {
    in->exempt_line = line;
    for (token *last = &in->out.list.items[in->out.list.count - 1]; last->line == line; last--)
        last->is_exempt = true;
}

tokens read_tokens(const vf_text *source) {
    static const char mark[] = "no-mutate";
    lexer in = {0};
    join_continued_lines(&in, source);
    add_token(&in, (token){.spelling = ""});
    const char *text = vf_text_chars(&in.out.spellings);
    for (size_t at = 0, counted = 0, line = 1; at < in.offsets.count;) {
        for (; counted < in.offsets.items[at]; counted++)
            line += ends_line(source->items + counted);
        const size_t comment = comment_length(text + at);
        if (comment && memmem(text + at, comment, mark, sizeof mark - 1)) exempt(&in, line);
        if (text[at] == '\n') end_directive(&in);
        if (comment || isspace((unsigned char)text[at])) {
            at += comment ? comment : 1;
            continue;
        }
        token next = scan(text + at);
        next.line = line;
        next.start = in.offsets.items[at];
        at += next.length;
        next.end = in.offsets.items[at - 1] + 1;
        if (in.directive.count || is(&next, "#"))
            VF_PUSH(in.directive, next);
        else if (!is_skipping(&in))
            add_token(&in, next);
    }
    add_token(&in, (token){.spelling = ""});
    vf_heap_free(in.offsets.items);
    vf_heap_free(in.enclosing.items);
    vf_heap_free(in.directive.items);
    vf_heap_free(in.nesting.items);
    return in.out;
}

void free_tokens(tokens *all) {
    vf_heap_free(all->list.items);
    vf_text_free(&all->spellings);
}
