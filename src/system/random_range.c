/* Apart from the real provider, so that it links where there is no entropy. */
#include <vfake/random.h>

bool vf_bits_to_range(uint64_t bits, int64_t low, int64_t high, int64_t *result) {
    const uint64_t span = (uint64_t)high - (uint64_t)low + 1; /* 0 stands for 2^64 */
    const uint64_t offset = span ? bits % span : bits;
    if (bits - offset > 0 - span) return false; /* the last run of `span` values is incomplete */
    *result = (int64_t)((uint64_t)low + offset);
    return true;
}
