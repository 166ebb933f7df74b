#ifndef VFAKE_MOCK_MATCH_TEXT_H
#define VFAKE_MOCK_MATCH_TEXT_H

#include "mock/condition.h"

/* The sort that VF_EQ and its kin become when they are given text, and that of VF_BYTES_EQ. Their
 * matchers hold `bytes`. */
extern const vf_detail_sort vf_related_text, vf_equal_bytes;

#define VF_WIDE_MATCHER VF_WIDE_LITERAL "; use VF_BYTES_EQ or VF_WHERE"

/* The text or the bytes that a bound matcher holds. */
static inline vf_value vf_text_of_matcher(const vf_matcher *matcher) {
    return (vf_value){.kind = VF_DETAIL_KIND_TEXT,
                      .is_bytes = true,
                      .text = matcher->as.bytes.data,
                      .text_limit = (uint32_t)matcher->as.bytes.size};
}

#endif
