#include "mock/fault_value.h"

static bool is_result_type(const vf_detail_type *result, const vf_detail_operand *value) {
    const vf_detail_kind kind = vf_kind_of(result);
    if (vf_kind_is_address(kind))
        return vf_kind_is_address(vf_kind_of(&value->type)) &&
               (kind == value->type.kind || !vf_pointer_at(value->at));
    return kind == value->type.kind && result->size == value->type.size;
}

#define NAME_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_0123456789"

static bool is_one_name(const char *spelling) {
    spelling += strspn(spelling, "( ");
    const char *end = spelling + strspn(spelling, NAME_CHARACTERS);
    return *spelling > '9' && !end[strspn(end, ") ")];
}

static bool types_begin_alike(const char *a, const char *b) {
    return vf_are_same_token(vf_type_word(a + strspn(a, "( ")), vf_type_word(b));
}

static bool is_standard_integer(const char *spelling) {
    static const char *const names[] = {"int",     "unsigned", "signed",   "long",      "short",
                                        "char",    "size_t",   "ssize_t",  "ptrdiff_t", "int8_t",
                                        "uint8_t", "int16_t",  "uint16_t", "int32_t",   "uint32_t",
                                        "int64_t", "uint64_t"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (types_begin_alike(spelling, names[i])) return true;
    return false;
}

static const vf_detail_type *result_of(const vf_detail_signature *signature) {
    return &signature->parameters[signature->parameter_count].type;
}

/* The type of the methods that an enum's value is meant for: the one that it is cast to, or else
 * the only one that may be an enum. NULL if there is none, or there are several. */
static const char *enum_meant(const vf_detail_mock_type *type, const vf_detail_operand *value,
                              const char *spelling) {
    const char *cast = strpbrk(spelling, "(<"), *found = NULL;
    bool is_only = true;
    for (size_t i = 0; i < type->signature_count; i++) {
        const vf_detail_type *result = result_of(&type->signatures[i]);
        if (!is_result_type(result, value) || is_standard_integer(result->name)) continue;
        if (cast && types_begin_alike(cast + 1, result->name)) return result->name;
        is_only &= !found || types_begin_alike(found, result->name);
        found = result->name;
    }
    return is_only ? found : NULL;
}

bool vf_fault_value_settle(vf_fault_value *value, const vf_detail_mock_type *type,
                           vf_text *problem) {
    if (value->is_enum) value->enum_name = enum_meant(type, &value->result, value->spelling);
    if (!value->is_constant_int || !is_one_name(value->spelling)) return true;
    vf_text_printf(
        problem,
        "C gives the enumerator %s the type int; cast it to the type that the methods return",
        value->spelling);
    return false;
}

bool vf_fault_value_fits(const vf_fault_value *value, const vf_detail_signature *signature) {
    const vf_detail_type *result = result_of(signature);
    if (!is_result_type(result, &value->result)) return false;
    if (value->is_enum)
        return value->enum_name && types_begin_alike(value->enum_name, result->name);
    return !vf_kind_is_integer(vf_kind_of(result)) || !types_begin_alike("vf_status", result->name);
}
