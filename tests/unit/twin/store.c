#include "store.h"

#include <vfake/check/scope.h>
#include <vfake/mock.h>

#include <errno.h>
#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>

/* A mock of the same list must not get in the way. */
VF_MOCK(store, STORE_METHODS);
VF_TWIN(cursor, CURSOR_METHODS);
VF_TWIN(store, STORE_METHODS);

VF_TWIN_IGNORE(store, stamp);
VF_TWIN_BLOCKS(store, await);
VF_TWIN_COMPARE(store, rough) { return first->vf_result / 10 == second->vf_result / 10; }

static int each_of_first(store first, store second, int (*visit)(char)) {
    return store_each(first, visit) + 100 * store_stamp(second);
}

VF_TWIN_INSTEAD(store, each, each_of_first);

test_store *real, *fake;

static test_store *provider_of(store self) {
    test_store *it = VF_PROVIDER(test_store, self);
    it->calls++;
    return it;
}

static int drift(const test_store *it, const char *method) {
    return strcmp(it->drift, method) == 0;
}

static void put(store self, const char *text) {
    test_store *it = provider_of(self);
    snprintf(it->text, sizeof it->text, "%s", text);
    if (drift(it, "put") && strlen(text) > 2) it->text[2] = '\0';
    errno = it->number;
}

static size_t get(store self, char *buffer, size_t size) {
    const test_store *it = provider_of(self);
    const size_t length = strnlen(it->text, size);
    memcpy(buffer, it->text, length);
    if (drift(it, "get")) buffer[1] = '?';
    return length;
}

static const char *text(store self) {
    const test_store *it = provider_of(self);
    return drift(it, "text") ? "abd" : it->text;
}

/* The padding differs between providers. */
static bool describe(store self, summary *out) {
    const test_store *it = provider_of(self);
    if (!*it->text) return false;
    memset(out, it->number, sizeof *out);
    out->tag = (signed char)*it->text;
    out->size = (int64_t)strlen(it->text) + drift(it, "describe");
    out->label = it->text;
    return true;
}

static summary summarise(store self) {
    const test_store *it = provider_of(self);
    return (summary){(signed char)*it->text, 3, drift(it, "summarise") ? "other" : it->text};
}

static void add_length(store self, int *numbers, int count) {
    const test_store *it = provider_of(self);
    for (int i = 0; i < count; i++)
        numbers[i] += (int)strlen(it->text) + (i == 1 && drift(it, "add_length"));
}

static double ratio(store self) { return drift(provider_of(self), "ratio") ? 1 : (double)NAN; }

static int count_up(store self) {
    const int count = ++VF_PROVIDER(test_store, self)->count;
    sched_yield();
    return count;
}

/* Two providers number their cursors differently. */
static cursor cursor_at(const test_store *it, int at) {
    return (cursor){(vf_handle)(1000 * it->number + at), &it->cursors};
}

static int next(cursor self) {
    const test_store *it = (const void *)((const char *)self.impl - offsetof(test_store, cursors));
    return it->text[self.handle - 1000 * (vf_handle)it->number] + drift(it, "next");
}

static cursor begin(store self) {
    const test_store *it = provider_of(self);
    return drift(it, "begin") ? (cursor){0} : cursor_at(it, 0);
}

static int open_at(store self, int at, cursor *out) {
    const test_store *it = provider_of(self);
    if (at > 3) return -1;
    if (!drift(it, "open")) *out = cursor_at(it, at);
    return 0;
}

static void close_cursor(store self, cursor *which) {
    if (which->impl == &provider_of(self)->cursors) *which = (cursor){0};
}

static int owns(store self, cursor one, const cursor *more, size_t count) {
    const test_store *it = provider_of(self);
    int owned = one.impl == &it->cursors;
    for (size_t i = 0; i < count; i++) owned += more[i].impl == &it->cursors;
    return owned;
}

static int stamp(store self) { return provider_of(self)->number; }

static int rough(store self) {
    const test_store *it = provider_of(self);
    return it->number + 10 * drift(it, "rough");
}

static void *address(store self) { return provider_of(self); }

static int await(store self) {
    while (VF_PROVIDER(test_store, self)->count == 0) sched_yield();
    return 0;
}

static int each(store self, int (*visit)(char)) { return visit(*provider_of(self)->text); }

static void scribble(store self, void *unmarked, const void *input) {
    provider_of(self);
    if (unmarked) memcpy(unmarked, input, 1);
}

static void edit(store self, char *edited) { *edited = *provider_of(self)->text; }
static mystery guess(store self) { return (mystery){provider_of(self)->number}; }
static void tell(store self, mystery what) { provider_of(self)->number = what.value; }
static void find(store self, mystery *out) { *out = guess(self); }

static vf_status dispose(vf_resource self) {
    test_store *it = VF_PROVIDER(test_store, self);
    it->disposals++;
    return drift(it, "dispose") ? VF_ERR_IN_USE : VF_OK;
}

static bool is_disposed(vf_resource self) { return VF_PROVIDER(test_store, self)->disposals; }

static const char *name(vf_resource self) {
    return VF_PROVIDER(test_store, self)->number == 1 ? "one" : "two";
}

test_store *test_store_new(int number, const char *drifts) {
    return VF_NEW(test_store,
                  .impl = {{.dispose = dispose, is_disposed, name},
                           put,
                           get,
                           text,
                           summarise,
                           describe,
                           add_length,
                           ratio,
                           count_up,
                           begin,
                           open_at,
                           close_cursor,
                           owns,
                           stamp,
                           rough,
                           address,
                           await,
                           each,
                           each,
                           scribble,
                           edit,
                           guess,
                           tell,
                           find},
                  .cursors = {.next = next}, .text = "abc", .number = number, .drift = drifts);
}

store store_of(test_store *provider) { return store_create_custom(0, &provider->impl); }

store twin_of_stores(store first, store second) { return store_twin_new(first, second); }

store drifting_in(const char *method) {
    real = test_store_new(1, "");
    fake = test_store_new(2, method);
    return store_twin_new(store_of(real), store_of(fake));
}
