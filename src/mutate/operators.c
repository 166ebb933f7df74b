/* Mutants within expressions. */
#include <string.h>

#include "mutate/mutants.h"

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

/* Returns the token after `a between b`, if that starts at `at` and is followed by one of `next`.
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

/* The boundary makes no difference in `a < b ? a : b`, `a > b ? a - b : 0` or `if (a < b) a = b;`.
 */
static bool picks_an_extreme(const token *at) {
    static const char comparisons[] = "< <= > >=", ends[] = ") ] } , ;";
    const operand left = {start_before(at, comparisons), at},
                  right = {at + 1, end_after(at, comparisons) + 1};
    const bool is_enclosed = is(right.end, ")") && partner(right.end) == left.first - 1;
    const token *mark = is_enclosed ? right.end + 1 : right.end, *end = NULL;
    if (is_enclosed && is(left.first - 2, "if")) {
        end = after_either_pair(mark, left, "=", right, ";");
        return end && !is(end + 1, "else");
    }
    if (!is(mark, "?")) return false;
    end = after_either_pair(mark + 1, left, "-", right, ":");
    return end ? is(end + 1, "0") && is(end + 2, ends)
               : after_either_pair(mark + 1, left, ":", right, ends) != NULL;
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

void find_in_operators(finder *search, const token *first) {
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
