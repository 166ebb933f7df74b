/* Randomness. files/transfer.c sends the reads of /dev/urandom here. */
#include <vfake/check/fault.h>

#include "redirect/redirect.h"

enum { MOST_ENTROPY = 256 };

vf_reply vf_serve_getrandom(void *buffer, size_t size, unsigned flags) {
    (void)flags;
    const vf_random random = vf_redirected()->to.random;
    if (!random.impl) return VF_PASS;
    const int error = vf_random_bytes(random, buffer, size);
    return error ? error : (vf_reply)size;
}

vf_reply vf_serve_getentropy(void *buffer, size_t size) {
    const vf_reply count = size > MOST_ENTROPY ? VF_PASS : vf_serve_getrandom(buffer, size, 0);
    return count < 0 ? count : 0;
}

/* The arc4random functions cannot report a failure, so they are no fault points. */
static vf_reply without_faults(int error, vf_reply value) {
    vf_faults_resume();
    return error ? vf_refuse_call("the provider failed, and this function cannot") : value;
}

vf_reply vf_serve_arc4random_buf(void *buffer, size_t size) {
    const vf_random random = vf_redirected()->to.random;
    if (!random.impl) return VF_PASS;
    vf_faults_pause();
    return without_faults(vf_random_bytes(random, buffer, size), 0);
}

vf_reply vf_serve_arc4random(void) {
    uint32_t bits = 0;
    const vf_reply error = vf_serve_arc4random_buf(&bits, sizeof bits);
    return error ? error : bits;
}

vf_reply vf_serve_arc4random_uniform(uint32_t limit) {
    const vf_random random = vf_redirected()->to.random;
    if (!random.impl || limit < 2) return VF_PASS;
    int64_t number = 0;
    vf_faults_pause();
    const int error = vf_random_between(random, 0, limit - 1, &number);
    return without_faults(error, number);
}
