/* Mutants of statements. Code that macros or #if make hard to follow is stepped over. */
#include "mutate/mutants.h"
#include "tools/problem.h"

enum { DEEPEST = 5000 };

typedef struct {
    const token *first, *last;
} span;

typedef struct {
    finder *search;
    VF_ARRAY(span) returns; /* Nothing is yet known to follow these. */
    int depth;
} walk;

static const token *statement(walk *in, const token *at);

/* The statement stays in the code, so that nothing becomes unused. */
static void drop(walk *in, span dropped, const char *what) {
    add_wrapped(in->search, dropped.first, dropped.last, what, "{ if (0) ", " }");
}

static void drop_returns_since(walk *in, size_t count) {
    while (in->returns.count > count)
        drop(in, in->returns.items[--in->returns.count], "early return dropped");
}

static bool opens(const token *at, const char *brackets) {
    return at->to_partner > 0 && is(at, brackets);
}

/* Returns the next of `stops` outside brackets, or else the end of what encloses `at`. */
static const token *seek(const token *at, const char *stops) {
    while (at->kind != TOKEN_NONE && !is(at, stops) && !is(at, ") ] }")) at = after(at);
    return at;
}

static bool is_call(const token *at, const token *semicolon) {
    if (opens(at, "(") && is(at + 1, "void") && partner(at) == at + 2) at += 3;
    if (!(is_name(at) || opens(at, "(")) || is(at, "assert va_end")) return false;
    const bool declares_pointer =
        is_name(at) && opens(at + 1, "(") && is(at + 2, "*") && is(after(at + 1), "( [");
    const token *last = NULL;
    for (at = after(at); opens(at, "( [") || (is(at, ". ->") && is_name(at + 1));) {
        last = at;
        at = at->to_partner ? after(at) : at + 2;
    }
    return at == semicolon && last && is(last, "(") && !declares_pointer;
}

static const token *simple_statement(walk *in, const token *at) {
    const token *end = seek(at, ";");
    if (!is(end, ";")) return end;
    if (is(at, "return")) VF_PUSH(in->returns, (span){at, end});
    if (is_call(at, end)) drop(in, (span){at, end}, "call dropped");
    return end + 1;
}

static const token *block(walk *in, const token *open) {
    const size_t outer_returns = in->returns.count;
    for (const token *at = open + 1; at < partner(open);) {
        if (!is(at, ";")) drop_returns_since(in, outer_returns);
        const token *next = statement(in, at);
        at = next > at ? next : at + 1;
    }
    return after(open);
}

static const token *loop_body(walk *in, const token *at) {
    const size_t outer_returns = in->returns.count;
    at = statement(in, at);
    drop_returns_since(in, outer_returns);
    return at;
}

/* A loop's condition is not forced true: that would only wait for the time limit. */
static const token *headed_statement(walk *in, const token *keyword) {
    const token *first = keyword + 2, *close = partner(keyword + 1), *end = close;
    if (is(keyword, "switch")) return statement(in, close + 1);
    if (is(keyword, "for")) {
        first = seek(first, ";");
        end = is(first, ";") ? seek(++first, ";") : first;
    }
    force_condition(in->search, first, end - 1, false);
    if (!is(keyword, "if")) return loop_body(in, close + 1);
    force_condition(in->search, first, end - 1, true);
    const token *next = statement(in, close + 1);
    return is(next, "else") ? statement(in, next + 1) : next;
}

static const token *any_statement(walk *in, const token *at) {
    if (opens(at, "{")) return block(in, at);
    if (is(at, "{ else")) return at + 1;
    if (is(at, "if while for switch") && opens(at + 1, "(")) return headed_statement(in, at);
    if (is(at, "do")) return loop_body(in, at + 1); /* Its `while` is read as a loop too. */
    if (is(at, "case default") || (is_name(at) && is(at + 1, ":"))) {
        const token *colon = seek(at, ":");
        return is(colon, ":") ? statement(in, colon + 1) : colon;
    }
    if (is_name(at)) { /* A macro may head a statement, as FOR_EACH(item, list) does. */
        const token *next = opens(at + 1, "(") ? after(at + 1) : at + 1;
        if (is(next, "{") || (next > at + 1 && next->kind == TOKEN_WORD))
            return loop_body(in, next);
    }
    return simple_statement(in, at);
}

static const token *statement(walk *in, const token *at) {
    if (++in->depth > DEEPEST)
        give_up_at(in->search->file->name, at->line, "statements nest more than %d deep", DEEPEST);
    at = any_statement(in, at);
    in->depth--;
    return at;
}

static bool opens_function(const token *at) {
    return opens(at, "{") && (is(at - 1, ") ;") || (is_name(at - 1) && (at[-2].kind == TOKEN_NONE ||
                                                                        is(at - 2, "; }"))));
}

void find_in_statements(finder *search, const token *first) {
    walk in = {.search = search};
    for (const token *at = first; at->kind != TOKEN_NONE;) {
        at = opens_function(at) ? block(&in, at) : at + 1;
        in.returns.count = 0;
    }
    vf_heap_free(in.returns.items);
}
