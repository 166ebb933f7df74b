#ifndef VFAKE_MOCK_MATCH_TEXT_H
#define VFAKE_MOCK_MATCH_TEXT_H

#include "mock/condition.h"

/* The sort that VF_EQ and its kin become when they are given text, and that of VF_BYTES_EQ. Their
 * matchers hold `bytes`. */
extern const vf_detail_sort vf_related_text, vf_equal_bytes;

#endif
