/* VF_DESCRIBE and VF_IT. */
#include <string.h>

#include "runner/runner.h"
#include "scope/scope.h"

typedef enum { LEAVE, ENTER, PASS_BY } step;

static const vf_case *current_case;
static vf_sections *current;
static step section_step;
static uint32_t met[VF_DEEPEST_SECTION + 1]; /* This counts the sections at each open level. */
static size_t name_length[VF_DEEPEST_SECTION + 1];
static char name[sizeof current->name];

void vf_sections_follow(const vf_case *test_case, vf_sections *sections) {
    current_case = test_case;
    current = sections;
    section_step = LEAVE;
    met[0] = 0;
}

/* Whether earlier runs have finished with the section. One that holds `from` is not finished. */
static bool comes_before(const vf_section_path *path, const vf_section_path *from) {
    for (uint32_t level = 0; level < path->depth && level < from->depth; level++)
        if (path->at[level] != from->at[level]) return path->at[level] < from->at[level];
    return false;
}

static bool leads_to(const vf_section_path *path, const vf_section_path *target) {
    return path->depth < target->depth &&
           memcmp(path->at, target->at, path->depth * sizeof *path->at) == 0;
}

static const char *misuse(const char *title) {
    if (!current || !vf_on_test_thread()) return "works only in a VF_TEST, on its own thread";
    if (!title || !*title) return "needs a name";
    if (current->open.depth == VF_DEEPEST_SECTION) return "is nested more than 16 deep";
    if (name_length[current->open.depth] + strlen(title) + 2 > sizeof name)
        return VF_SMALL_MEMORY ? "makes a name of more than 254 bytes"
                               : "makes a name of more than 1022 bytes";
    return NULL;
}

static step choose_step(const char *title) {
    const uint32_t level = current->open.depth;
    vf_section_path path = current->open;
    path.at[path.depth++] = met[level]++;
    current->met_any = true;
    if (comes_before(&path, &current->from)) return PASS_BY;

    char *end = stpcpy(stpcpy(name + name_length[level], "."), title);
    vf_tidy_name(name + name_length[level]);
    if (!vf_section_is_selected(current_case, name)) return PASS_BY;
    const uint64_t hash = vf_hash_bytes(name, (size_t)(end - name));
    if (path.depth == current->from.depth && !current->from_hash) current->from_hash = hash;
    if (path.depth <= current->from.depth && !leads_to(&path, &current->from))
        current->retraced += hash;
    if (current->closed_one) {
        if (current->next.depth == 0) {
            current->next = path;
            current->next_hash = hash;
        }
        current->ahead += hash;
        return PASS_BY;
    }
    name_length[path.depth] = (size_t)(end - name);
    met[path.depth] = 0;
    current->open = current->entered = path;
    memcpy(current->name, name, name_length[path.depth] + 1);
    vf_set_check_count(0); /* Each innermost section must assert for itself. */
    return ENTER;
}

void vf_detail_section_open(const char *site, const char *title) {
    const char *problem = misuse(title);
    if (!problem) section_step = choose_step(title);
    if (problem) vf_panic(VF_ERR_INVALID, "%s: a section %s", site, problem);
}

bool vf_detail_section_step(void) {
    const step now = section_step;
    section_step = LEAVE;
    if (now != LEAVE) return now == ENTER;
    if (!current->closed_one)
        current->found_leaf =
            met[current->open.depth] == 0 && !leads_to(&current->open, &current->from);
    current->closed_one = true;
    current->open.depth--;
    return false;
}

bool vf_sections_left_open(const vf_sections *sections) {
    return sections->open.depth && !sections->closed_one &&
           !leads_to(&sections->open, &sections->from);
}

bool vf_sections_cover(const vf_sections *first, const vf_sections *second) {
    if (second->entered.depth <= second->from.depth && !second->found_leaf && !second->next.depth)
        return true;
    if (!vf_is_dotted_prefix(second->name, first->name)) return false;
    return second->next.depth == 0 || second->next_hash == first->next_hash;
}

bool vf_sections_next(const vf_sections *sections, bool ended_early, vf_section_path *next) {
    *next = sections->next;
    if (next->depth) return true;
    if (sections->entered.depth == 0 || (!ended_early && sections->open.depth == 0)) return false;
    /* The run never saw what follows, so the next tries the sibling after its section. */
    *next = sections->entered;
    next->at[next->depth - 1]++;
    return true;
}
