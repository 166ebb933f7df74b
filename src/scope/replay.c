/* The key=value pairs that let a rerun go straight to the case that failed. */

#include <string.h>

#include "scope/scope.h"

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
