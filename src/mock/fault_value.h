/* Which methods VF_FAULT_ALL's value is meant for. */
#ifndef VFAKE_MOCK_FAULT_VALUE_H
#define VFAKE_MOCK_FAULT_VALUE_H

#include "mock/history.h"

typedef struct vf_fault_value {
    vf_detail_operand result;
    const char *spelling;
    bool is_enum, is_constant_int;
    const char *enum_name; /* as the methods spell it, once it is settled; or NULL */
} vf_fault_value;

/* Finds the value's enum among the mock's results. Returns false, with the reason, for a bare
 * enumerator of C. */
bool vf_fault_value_settle(vf_fault_value *value, const vf_detail_mock_type *type,
                           vf_text *problem);

bool vf_fault_value_fits(const vf_fault_value *value, const vf_detail_signature *signature);

#endif
