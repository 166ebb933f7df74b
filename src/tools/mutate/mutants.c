/* The changes that can be made to a source file. */
#include <stdlib.h>
#include <string.h>

#include "tools/mutate/mutate.h"

typedef struct {
    const source_file *file;
    mutant_list *out;
} finder;

static bool is_type_keyword(const token *subject) {
    return is(subject, "void char short int long float double signed unsigned bool _Bool const "
                       "volatile struct union enum _Atomic typeof __typeof__");
}

/* Whether the token is a word that is no keyword. */
static bool is_name(const token *subject) {
    return subject->kind == TOKEN_WORD && !is_type_keyword(subject) &&
           !is(subject, "if else while do for switch case default return goto sizeof _Alignof "
                        "alignof static extern typedef _Static_assert static_assert __attribute__");
}

static bool is_wanted(const source_file *file, size_t line) {
    for (size_t i = 0; i < file->ranges.count; i++)
        if (line >= file->ranges.items[i].first && line <= file->ranges.items[i].last) return true;
    return false;
}

/* Adds a mutant on the line of `at`, unless that line is exempt or out of range. */
static void add_mutant(finder *search, const token *at, const char *what, const edit *edits,
                       size_t count) {
    if (at->is_exempt || !is_wanted(search->file, at->line)) return;
    /* An && or || decides whether what follows it runs, and may begin that line. */
    const size_t deciding_line = is(at, "&& ||") ? at[-1].line : at->line;
    mutant found = {search->file,       what,  at->line, at->start, deciding_line,
                    at->is_conditional, count, {{0}}};
    memcpy(found.edits, edits, count * sizeof *edits);
    VF_PUSH(*search->out, found);
}

/* Adds a mutant that puts text on both sides of the tokens from first to last. */
static void add_wrapped(finder *search, const token *first, const token *last, const char *what,
                        const char *opening, const char *closing) {
    const edit edits[] = {{first->start, first->start, opening}, {last->end, last->end, closing}};
    if (!last->is_exempt) add_mutant(search, first, what, edits, 2);
}

/* The condition is still evaluated: its effects stay, and no variable becomes unused. */
static void force_condition(finder *search, const token *first, const token *last, bool value) {
    if (first > last || (first == last && (first->kind == TOKEN_NUMBER || is(first, "true false"))))
        return;
    add_wrapped(search, first, last, value ? "condition forced true" : "condition forced false",
                "(", value ? ") || 1" : ") && 0");
}

/* ---- Mutants within expressions ---- */

static const struct {
    const char *from, *to, *what;
} swaps[] = {
    {"<", "<=", "< became <="},   {"<=", "<", "<= became <"},   {">", ">=", "> became >="},
    {">=", ">", ">= became >"},   {"==", "!=", "== became !="}, {"!=", "==", "!= became =="},
    {"&&", "||", "&& became ||"}, {"||", "&&", "|| became &&"}, {"+", "-", "+ became -"},
    {"-", "+", "- became +"},
};

static bool closes_statement_head(const token *at) {
    return is(at, ")") && is(before(at), "if while for switch");
}

/* Without the declarations, a type is known only by a keyword, a last * or a name ending in _t. */
static bool closes_cast(const token *close) {
    if (is_name(before(close)) || is(before(close), "sizeof _Alignof alignof")) return false;
    const token *first = partner(close) + 1, *last = close - 1;
    return is_type_keyword(first) || is(last, "*") ||
           (first == last && last->length > 2 &&
            memcmp(last->spelling + last->length - 2, "_t", 2) == 0);
}

static bool ends_operand(const token *at) {
    if (is(at, ")")) return !closes_statement_head(at) && !closes_cast(at);
    return is_name(at) || at->kind == TOKEN_NUMBER || at->kind == TOKEN_LITERAL ||
           is(at, "] ++ --");
}

static bool bounds_condition(const token *at) {
    return at->kind == TOKEN_NONE ||
           is(at, ", ; ? : = += -= *= /= %= &= |= ^= <<= >>= return else do case");
}

static bool closes_block(const token *at) {
    return is(at, "}") && !(is(before(at), ")") && !is_name(before(before(at))) &&
                            !closes_statement_head(before(at)));
}

/* Returns the first token of the condition that ends before `at`, or of its part after one of
 * `stops`. */
static const token *start_before(const token *at, const char *stops) {
    for (at--; !bounds_condition(at) && !is(at, stops) && !is(at, "( [ {"); at = before(at))
        if (closes_statement_head(at) || closes_block(at)) break;
    return at + 1;
}

static const token *end_after(const token *at, const char *stops) {
    for (at++; !bounds_condition(at) && !is(at, stops) && !is(at, ") ] }");) at = after(at);
    return at - 1;
}

/* Whether the tokens from `first` up to `end` come again at `again`, followed by one of `next`. */
static bool repeats(const token *first, const token *end, const token *again, const char *next) {
    for (; first < end; first++, again++)
        if (first->length != again->length ||
            memcmp(first->spelling, again->spelling, first->length) != 0)
            return false;
    return is(again, next);
}

typedef struct {
    const token *first, *end;
} operand;

/* If `a between b` starts at `at` and one of `next` follows it, returns that token, or else NULL.
 */
static const token *after_pair(const token *at, operand a, const char *between, operand b,
                               const char *next) {
    if (!repeats(a.first, a.end, at, between)) return NULL;
    at += a.end - a.first + 1;
    return repeats(b.first, b.end, at, next) ? at + (b.end - b.first) : NULL;
}

static const token *after_either_pair(const token *at, operand a, const char *between, operand b,
                                      const char *next) {
    const token *end = after_pair(at, a, between, b, next);
    return end ? end : after_pair(at, b, between, a, next);
}

/* No test can tell < from <= in `a < b ? a : b`, `a > b ? a - b : 0` or `if (a < b) a = b;`, so
 * such a comparison gets no mutant. */
static bool picks_an_extreme(const token *at) {
    static const char comparisons[] = "< <= > >=", ends[] = ") ] } , ;";
    const operand left = {start_before(at, comparisons), at},
                  right = {at + 1, end_after(at, comparisons) + 1};
    const bool is_enclosed = is(right.end, ")") && partner(right.end) == left.first - 1;
    const token *next = is_enclosed ? right.end + 1 : right.end, *end = NULL;
    if (is_enclosed && is(left.first - 2, "if")) {
        end = after_either_pair(next, left, "=", right, ";");
        return end && !is(end + 1, "else");
    }
    if (!is(next, "?")) return false;
    end = after_either_pair(next + 1, left, "-", right, ":");
    return end ? is(end + 1, "0") && is(end + 2, ends)
               : after_either_pair(next + 1, left, ":", right, ends) != NULL;
}

static bool adds_zero(const token *at) { return is(at, "+ -") && is(at + 1, "0"); }

static void swap(finder *search, const token *at, const char *to, const char *what) {
    if (!ends_operand(at - 1) || adds_zero(at) || (is(at, "< <= > >=") && picks_an_extreme(at)))
        return;
    /* a+-b must not become a--b. */
    if (is(at, "+ -") && at[1].spelling == at->spelling + 1 && *at[1].spelling == *to)
        to = *to == '+' ? "+ " : "- ";
    const edit swapped = {at->start, at->end, to};
    if (is(at, "&& ||")) {
        /* -Wall wants parentheses where && and || meet. */
        const token *first = start_before(at, "&& ||"), *last = end_after(at, "&& ||");
        const edit grouped[] = {
            {first->start, first->start, "("}, swapped, {last->end, last->end, ")"}};
        if (is(first - 1, "&& ||") || is(last + 1, "&& ||")) {
            add_mutant(search, at, what, grouped, 3);
            return;
        }
    }
    add_mutant(search, at, what, &swapped, 1);
}

static void find_in_operators(finder *search, const token *first) {
    for (const token *at = first; at->kind != TOKEN_NONE; at++) {
        if (is(at, "_Static_assert static_assert assert") && is(at + 1, "(")) at = partner(at + 1);
        if (at->kind != TOKEN_SYMBOL) continue;
        if (is(at, "?") && !is(at + 1, ":")) {
            force_condition(search, start_before(at, ""), at - 1, true);
            force_condition(search, start_before(at, ""), at - 1, false);
        }
        for (size_t i = 0; i < sizeof swaps / sizeof *swaps; i++)
            if (is(at, swaps[i].from)) swap(search, at, swaps[i].to, swaps[i].what);
    }
}

/* ---- Mutants of statements. Code that macros or #if make hard to follow is stepped over. ---- */

enum { DEEPEST = 5000 };

typedef struct {
    const token *first, *last;
} span;

typedef struct {
    finder *search;
    VF_ARRAY(span) returns; /* These become mutants once some statement is found to follow them. */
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

static void find_in_statements(finder *search, const token *first) {
    walk in = {.search = search};
    for (const token *at = first; at->kind != TOKEN_NONE;) {
        at = opens_function(at) ? block(&in, at) : at + 1;
        in.returns.count = 0;
    }
    vf_heap_free(in.returns.items);
}

/* ---- A file's mutants ---- */

static int by_place(const void *left, const void *right) {
    const mutant *a = left, *b = right;
    if (a->offset != b->offset) return a->offset < b->offset ? -1 : 1;
    return strcmp(a->what, b->what);
}

void find_mutants(const source_file *file, mutant_list *out) {
    const size_t first = out->count;
    source_tokens tokens = read_tokens(&file->text);
    finder search = {file, out};
    find_in_operators(&search, tokens.list.all.items + 1);
    find_in_statements(&search, tokens.list.all.items + 1);
    free_tokens(&tokens);
    if (out->count > first) qsort(out->items + first, out->count - first, sizeof(mutant), by_place);
}

void apply_mutant(const mutant *change, size_t start, size_t end, vf_text *out) {
    const char *text = change->file->text.items;
    for (size_t i = 0; i < change->edit_count; i++) {
        vf_text_add_bytes(out, text + start, change->edits[i].start - start);
        vf_text_add(out, change->edits[i].text);
        start = change->edits[i].end;
    }
    vf_text_add_bytes(out, text + start, end - start);
}
