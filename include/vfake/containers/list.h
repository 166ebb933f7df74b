/* An intrusive, circular, doubly linked list. The head is a link that belongs to no item.
 * It never allocates, and its user locks. C only. */
#ifndef VFAKE_CONTAINERS_LIST_H
#define VFAKE_CONTAINERS_LIST_H

#include <stdbool.h>
#include <stddef.h>

#include <vfake/detail/macros.h>

VF_DETAIL_INSIST_ON_PADDING

typedef struct vf_link {
    struct vf_link *next, *previous;
} vf_link;

/* The struct of that type whose `member` is at `pointer`. */
#define VF_CONTAINER(type, member, pointer) \
    ((type *)(void *)((char *)(pointer)-offsetof(type, member)))

/* A loop whose body must not remove `link`. */
#define VF_LIST_EACH(link, head) \
    for (vf_link *link = (head)->next; link != (head); link = link->next)

static inline void vf_list_init(vf_link *head) { head->next = head->previous = head; }

static inline bool vf_list_is_empty(const vf_link *head) { return head->next == head; }

/* Given an item instead of the head, it inserts before that item. */
static inline void vf_list_append(vf_link *head, vf_link *link) {
    link->next = head;
    link->previous = head->previous;
    head->previous->next = link;
    head->previous = link;
}

static inline void vf_list_remove(const vf_link *link) {
    link->previous->next = link->next;
    link->next->previous = link->previous;
}

#endif
