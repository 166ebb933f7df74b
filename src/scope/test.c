/* A test's beginning and end, and the pairs that let a rerun go straight to its failing case. */
#include "scope/scope.h"

static vf_panic_handler handler_before_test;

static void make_current(const vf_scope *scope) {
    vf_current = *scope;
    vf_is_test_thread = scope->outcome != NULL;
    atomic_store_explicit(&vf_test_runs, vf_is_test_thread, memory_order_relaxed);
    vf_checker_summary = scope->outcome ? scope->outcome->sanitizer : NULL;
}

void vf_scope_begin(const vf_scope *scope) {
    vf_watch_providers();
    make_current(scope);
    vf_scope_serial++;
    vf_clean_up_only_newer(true);
    handler_before_test = vf_set_panic_handler(vf_on_panic);
    if (vf_watchers.tell_lasting_fakes) vf_watchers.tell_lasting_fakes(false);
    if (vf_watchers.check_wraps) vf_watchers.check_wraps();
    if (vf_watchers.on_test_begin) vf_watchers.on_test_begin();
}

void vf_scope_end(void) {
    vf_end_pauses();
    vf_set_panic_handler(handler_before_test);
    vf_scope_serial++;
    vf_clean_up_only_newer(false);
    make_current(&(vf_scope){0});
}

void vf_scope_detach(const vf_scope *scope) {
    vf_jumps_unwind_to((vf_jumps){0});
    make_current(scope);
}

/* ---- Replay ---- */

const char *vf_replay_find(const char *pairs, const char *key, size_t *length) {
    const size_t key_length = strlen(key);
    for (const char *pair = pairs; pair && *pair;) {
        const size_t pair_length = strcspn(pair, ",");
        if (strncmp(pair, key, key_length) == 0 && pair[key_length] == '=') {
            *length = pair_length - key_length - 1;
            return pair + key_length + 1;
        }
        pair += pair_length + (pair[pair_length] == ',');
    }
    return NULL;
}

const char *vf_replay(const char *key) {
    size_t length = 0;
    const char *value = vf_replay_find(vf_current.replay, key, &length);
    return value ? vf_format("%.*s", (int)length, value) : NULL;
}

/* Each pair ends with a comma. */
static bool set_pair(char *pairs, const char *key, const char *value) {
    const size_t key_length = strlen(key);
    size_t length = 0;
    const char *old = vf_replay_find(pairs, key, &length);
    if (old) {
        const char *rest = old + length + 1;
        memmove(pairs + (old - pairs) - key_length - 1, rest, strlen(rest) + 1);
    }
    if (!value) return true;
    const size_t used = strlen(pairs), value_length = strlen(value);
    if (used + key_length + value_length + 2 >= VF_REPLAY_SIZE || strpbrk(key, ",=") ||
        strchr(value, ','))
        return false;
    stpcpy(stpcpy(stpcpy(stpcpy(pairs + used, key), "="), value), ",");
    return true;
}

void vf_set_replay(const char *key, const char *value) {
    if (!vf_current.outcome) return;
    const bool stored = set_pair(vf_current.outcome->replay, key, value);
    if (!stored && value)
        vf_record_failure(NULL, "vf_set_replay: %s=%s is too long or holds a comma", key, value);
}
