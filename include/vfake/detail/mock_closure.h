/* A callable that was written in C++, as the engine holds it. */
#ifndef VFAKE_DETAIL_MOCK_CLOSURE_H
#define VFAKE_DETAIL_MOCK_CLOSURE_H

#include <vfake/detail/mock_matcher.h>
#include <vfake/detail/mock_types.h>

VF_DETAIL_BEGIN_C

/* Its maker, its stubs and its running calls each have a reference to it. The last of them destroys
 * it, with no lock held. */
typedef struct vf_detail_closure {
    void *callable;
    void (*destroy)(void *callable); /* NULL until the callable has been constructed */
    /* This is for a predicate. The size is that of a marked pointer's bytes, or else SIZE_MAX. */
    bool (*accepts)(const void *argument, size_t size, void *callable);
    vf_detail_type argument; /* what a predicate takes; its size is 0 if it takes anything */
    void (*copy)(void *to, const void *from); /* NULL if the callable can only be moved */
    size_t size, alignment;
    void *first;                   /* a copy of the callable as its first test found it, or NULL */
    bool has_had_test, was_called; /* The second is reset as each test begins. */
    size_t references;
    struct vf_detail_closure *next;
} vf_detail_closure;

/* The caller holds it. `callable` is room of that size. */
vf_detail_closure *vf_detail_closure_new(size_t size, size_t alignment);
void vf_detail_closure_retain(vf_detail_closure *closure);
void vf_detail_closure_release(vf_detail_closure *closure);

/* Holds it until the test ends. */
void vf_detail_closure_keep(vf_detail_closure *closure);

/* The matcher borrows the closure, which is NULL for a null function. */
vf_matcher vf_detail_match_closure(vf_detail_closure *closure);

/* The `does` function of a stub that has a closure begins and ends with these. */
const vf_detail_forward *vf_detail_closure_enter(void);
void vf_detail_closure_leave(const vf_detail_forward *call);

/* How many bytes that call's parameter points at, or SIZE_MAX if no mark tells. */
size_t vf_detail_marked_size(const vf_detail_forward *call, size_t index);

VF_DETAIL_END_C

#endif
