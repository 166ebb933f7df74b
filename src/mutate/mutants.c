#include "mutate/mutants.h"

#include <stdlib.h>
#include <string.h>

static bool is_wanted(const source_file *file, size_t line) {
    for (size_t i = 0; i < file->ranges.count; i++)
        if (line >= file->ranges.items[i].first && line <= file->ranges.items[i].last) return true;
    return false;
}

void add_mutant(finder *search, const token *at, const char *what, const edit *edits,
                size_t count) {
    if (at->is_exempt || !is_wanted(search->file, at->line)) return;
    /* An && or || decides whether what follows it runs, and may begin that line. */
    const size_t deciding_line = is(at, "&& ||") ? at[-1].line : at->line;
    mutant found = {search->file,       what,  at->line, at->start, deciding_line,
                    at->is_conditional, count, {{0}}};
    memcpy(found.edits, edits, count * sizeof *edits);
    VF_PUSH(*search->out, found);
}

void add_wrapped(finder *search, const token *first, const token *last, const char *what,
                 const char *opening, const char *closing) {
    const edit edits[] = {{first->start, first->start, opening}, {last->end, last->end, closing}};
    if (!last->is_exempt) add_mutant(search, first, what, edits, 2);
}

/* The condition is still evaluated: its effects stay, and no variable becomes unused. */
void force_condition(finder *search, const token *first, const token *last, bool value) {
    if (first > last || (first == last && (first->kind == TOKEN_NUMBER || is(first, "true false"))))
        return;
    add_wrapped(search, first, last, value ? "condition forced true" : "condition forced false",
                "(", value ? ") || 1" : ") && 0");
}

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
