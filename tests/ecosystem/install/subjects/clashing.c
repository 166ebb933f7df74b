/* Every kind of private name, for the amalgamation to join with a copy of itself. It's "odd. */
#include <stdio.h>
#include <stdlib.h>

#define TWICE(number) ((number) + (number))

enum { FIRST = EXIT_FAILURE, SECOND };
typedef enum colour { RED, GREEN = RED + SECOND } colour;

typedef struct counter {
    enum { INNER } kind;
    int count, steps[SECOND];
    int (*advance)(void);
    struct counter *next;
} counter;

static int count, steps[SECOND] = {FIRST, GREEN};
static size_t (*unused_hook)(void);
static int (*const magnitude)(int) = abs;
static int (*const pointer)(int) = &abs, last;

static int advance(void) { return ++count; }

void vf_clashing(void);
void vf_clashing(void) {
    counter it = {.kind = INNER, .advance = advance, .next = &it};
    it.count = magnitude(pointer(it.next->advance())) + last + (unused_hook ? '"' : 0);
    printf("count \"%d /* %d\n", it.count, TWICE(steps[(colour)FIRST]));
}
