/* Records and results are mostly small, and a call to memcpy would cost more than the copy. */
#ifndef VFAKE_MOCK_COPY_H
#define VFAKE_MOCK_COPY_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum { VF_PIECE = 16 };

static inline bool vf_is_word(size_t size) { return size == 4 || size == 8; }

static inline bool vf_is_few_pieces(size_t size) {
    return size >= VF_PIECE && size <= 3 * (size_t)VF_PIECE;
}

static inline void vf_copy_word(char *to, const char *from, size_t size) {
    if (size == 4)
        __builtin_memcpy(to, from, 4);
    else
        __builtin_memcpy(to, from, 8);
}

static inline void vf_copy_pieces(char *to, const char *from, size_t size) {
    const size_t last = size - VF_PIECE, middle = last < VF_PIECE ? last : VF_PIECE;
    __builtin_memcpy(to, from, VF_PIECE);
    __builtin_memcpy(to + middle, from + middle, VF_PIECE);
    __builtin_memcpy(to + last, from + last, VF_PIECE);
}

static inline void vf_copy_small(char *to, const char *from, size_t size) {
    if (vf_is_word(size))
        vf_copy_word(to, from, size);
    else if (vf_is_few_pieces(size))
        vf_copy_pieces(to, from, size);
    else
        memcpy(to, from, size);
}

#endif
