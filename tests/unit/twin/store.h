/* A resource with every sort of parameter, and a provider that can be told to drift. */
#ifndef VFAKE_TESTS_TWIN_STORE_H
#define VFAKE_TESTS_TWIN_STORE_H

#include <vfake/twin.h>

typedef struct {
    signed char tag;
    int64_t size;
    const char *label;
} summary;

typedef struct {
    int value;
} mystery;

VF_STRUCT(summary, tag, size, label);

#define CURSOR_METHODS (int, next)
VF_RESOURCE(cursor, CURSOR_METHODS);

// clang-format off
#define STORE_METHODS                                                                              \
    (void, put, (const char *, text, VF_STRING)),                                                  \
    (size_t, get, (char *, buffer, VF_OUT(VF_BYTES(size))), (size_t, size)),                       \
    (const char *, text),                                                                          \
    (summary, summarise),                                                                          \
    (bool, describe, (summary *, out, VF_POINTEE)),                                                \
    (void, add_length, (int *, numbers, VF_COUNTED(count)), (int, count)),                         \
    (double, ratio),                                                                               \
    (int, count_up),                                                                               \
    (cursor, begin),                                                                               \
    (int, open, (int, at), (cursor *, out, VF_POINTEE)),                                           \
    (void, close, (cursor *, which, VF_POINTEE)),                                                  \
    (int, owns, (cursor, one), (const cursor *, more, VF_COUNTED(count)), (size_t, count)),        \
    (int, stamp), (int, rough), (void *, address), (int, await),                                   \
    (int, each, (int (*)(char), visit)), (int, each_unruled, (int (*)(char), visit)),              \
    (void, scribble, (void *, unmarked), (const void *, input)),                                   \
    (void, edit, (char *, text, VF_STRING)),                                                       \
    (mystery, guess), (void, tell, (mystery, what)), (void, find, (mystery *, out, VF_POINTEE))
// clang-format on
VF_RESOURCE(store, STORE_METHODS);

typedef struct {
    store_impl impl;
    cursor_impl cursors;
    char text[200];
    int number;        /* It tells two providers apart, in what may differ. */
    const char *drift; /* This method answers wrongly. */
    int calls, disposals;
    _Atomic int count;
} test_store;

test_store *test_store_new(int number, const char *drift);
store store_of(test_store *provider);

store twin_of_stores(store first, store second);

/* The providers of the latest twin. */
extern test_store *real, *fake;

/* Returns a twin of two stores that hold "abc", whose second drifts in that method. */
store drifting_in(const char *method);

#endif
