/* Finding the blocks that a global still reaches. Any aligned word that holds an address inside a
 * block counts as a pointer to it. */
#include <limits.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

#include "redirect/entry/ledger.h"
#include "redirect/memory/memory.h"

typedef struct {
    vf_live_blocks blocks; /* by address */
    VF_ARRAY(char *) unread;
    pid_t process;
} trace;

static int by_address(const void *a, const void *b) {
    const uintptr_t left = (uintptr_t)((const vf_live_block *)a)->start,
                    right = (uintptr_t)((const vf_live_block *)b)->start;
    return (left > right) - (left < right);
}

static void list_leaf(const vf_ledger_leaf *leaf, vf_live_blocks *blocks) {
    static const unsigned char no_blocks[256];
    for (size_t first = 0; first < VF_LEAF_CELLS; first += sizeof no_blocks) {
        if (memcmp(&leaf->states[first], no_blocks, sizeof no_blocks) == 0) continue;
        for (size_t cell = first; cell < first + sizeof no_blocks; cell++) {
            const unsigned char state = leaf->states[cell];
            if (state != VF_BLOCK_REAL && state < VF_BLOCK_KEPT) continue;
            char *start = vf_handle_to_pointer(leaf->start + (cell << VF_GRAIN_BITS));
            VF_PUSH(*blocks, (vf_live_block){start, false});
        }
    }
}

__attribute__((weak)) int __sanitizer_get_ownership(const volatile void *block);

/* While a sanitizer starts, it hands out blocks that it later denies. */
static size_t size_of(char *block) {
    const bool is_denied = *vf_ledger_state(block) == VF_BLOCK_REAL && __sanitizer_get_ownership &&
                           !__sanitizer_get_ownership(block);
    return is_denied ? 0 : vf_usable_size(block);
}

static void follow(trace *self, uintptr_t address) {
    size_t after = 0;
    for (size_t end = self->blocks.count; after < end;) {
        const size_t middle = after + (end - after) / 2;
        if ((uintptr_t)self->blocks.items[middle].start <= address)
            after = middle + 1;
        else
            end = middle;
    }
    vf_live_block *block = after ? &self->blocks.items[after - 1] : NULL;
    if (!block || block->is_reached) return;
    const size_t offset = address - (uintptr_t)block->start;
    if (offset > 0 && offset >= size_of(block->start)) return;
    block->is_reached = true;
    VF_PUSH(self->unread, block->start);
}

/* The kernel makes the copy, so that no memory checker objects to red zones, to padding that was
 * never written, or to what another thread is writing. */
static void read_words(trace *self, uintptr_t start, size_t size) {
    uintptr_t words[1024];
    const uintptr_t end = start + size, lowest = (uintptr_t)self->blocks.items[0].start;
    start += -start % sizeof *words;
    for (; start < end; start += sizeof words) {
        const size_t wanted = end - start < sizeof words ? end - start : sizeof words;
        const ssize_t count =
            process_vm_readv(self->process, &(struct iovec){words, wanted}, 1,
                             &(struct iovec){vf_handle_to_pointer(start), wanted}, 1, 0);
        if (count < 0 && errno == EFAULT) continue;
        if (count < 0) memcpy(words, vf_handle_to_pointer(start), wanted);
        for (size_t i = 0; i < (count < 0 ? wanted : (size_t)count) / sizeof *words; i++)
            if (words[i] >= lowest) follow(self, words[i]);
    }
}

static int read_globals(struct dl_phdr_info *object, size_t size, void *context) {
    (void)size;
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD && (segment->p_flags & PF_W))
            read_words(context, object->dlpi_addr + segment->p_vaddr, segment->p_memsz);
        if (segment->p_type == PT_TLS && object->dlpi_tls_data)
            read_words(context, (uintptr_t)object->dlpi_tls_data, segment->p_memsz);
    }
    return 0;
}

/* strtok keeps a pointer into the last text that it cut, which would hide a leak of that text. */
static void forget_last_token(void) {
    static char nothing[1];
    char *volatile none = strtok(nothing, " ");
    (void)none;
}

/* musl has no table of keys until the first one is made. */
static void read_thread_keys(trace *self) {
    pthread_key_t key;
    if (pthread_key_create(&key, NULL) == 0) pthread_key_delete(key);
    for (key = 0; key < PTHREAD_KEYS_MAX; key++) follow(self, (uintptr_t)pthread_getspecific(key));
}

vf_live_blocks vf_trace_blocks(void) {
    trace self = {.process = getpid()};
    for (const vf_ledger_leaf *leaf = vf_newest_leaf; leaf; leaf = leaf->older)
        list_leaf(leaf, &self.blocks);
    if (self.blocks.count == 0) return self.blocks;
    qsort(self.blocks.items, self.blocks.count, sizeof *self.blocks.items, by_address);

    forget_last_token();
    dl_iterate_phdr(read_globals, &self);
    read_thread_keys(&self);
    while (self.unread.count > 0) {
        char *block = self.unread.items[--self.unread.count];
        read_words(&self, (uintptr_t)block, size_of(block));
    }
    vf_heap_free(self.unread.items);
    return self.blocks;
}
