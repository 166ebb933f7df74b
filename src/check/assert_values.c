/* Assertions on conditions, numbers and statuses. */
#include <math.h>

#include "check/assertion.h"

vf_detail_stop vf_detail_true(const char *headline, bool condition) {
    vf_assertion_begin(headline);
    return condition ? vf_assertion_pass() : vf_assertion_fail(headline, &(vf_text){0});
}

vf_detail_stop vf_detail_compare(const char *headline, int relation_and_tags, ...) {
    vf_assertion_begin(headline);
    const vf_relation relation =
        (vf_relation)(relation_and_tags >> 16 & ~VF_DETAIL_HAS_BYTE_POINTER);
    va_list arguments;
    va_start(arguments, relation_and_tags);
    const vf_value actual = vf_value_take(relation_and_tags >> 8 & 0xFF, &arguments);
    const vf_value expected = actual.kind == VF_KIND_OPAQUE
                                  ? actual
                                  : vf_value_take(relation_and_tags & 0xFF, &arguments);
    va_end(arguments);
    if ((relation_and_tags >> 16 & VF_DETAIL_HAS_BYTE_POINTER) &&
        vf_are_text_and_pointer(&actual, &expected))
        return vf_assertion_failf(headline, VF_TEXT_AND_POINTER);
    if (vf_relation_holds(relation, vf_value_compare(&actual, &expected)))
        return vf_assertion_pass();

    vf_text details = {0};
    vf_explain_values(&details, &actual, relation, &expected);
    return vf_assertion_fail(headline, &details);
}

static void add_real(vf_text *details, const char *before, long double number) {
    const size_t size = number == (float)number    ? sizeof(float)
                        : number == (double)number ? sizeof(double)
                                                   : sizeof number;
    vf_text_add(details, before);
    vf_value_print(
        details,
        &(vf_value){.kind = VF_KIND_REAL, .real_size = (unsigned char)size, .real = number});
}

vf_detail_stop vf_detail_near(const char *headline, long double actual, long double expected,
                              long double tolerance) {
    vf_assertion_begin(headline);
    if (vf_is_near(actual, expected, tolerance)) return vf_assertion_pass();

    vf_text details = {0};
    add_real(&details, "actual:   ", actual);
    add_real(&details, "\nexpected: ", expected);
    add_real(&details, " +/- ", tolerance);
    if (isnan(actual) || isnan(expected))
        vf_text_add(&details, "\nNaN is near nothing");
    else if (tolerance >= 0)
        vf_text_printf(&details, "\noff by:   %Lg", fabsl(actual - expected));
    else
        vf_text_add(&details, "\nthe tolerance must be 0 or more");
    return vf_assertion_fail(headline, &details);
}

vf_detail_stop vf_detail_status(const char *headline, vf_status actual, vf_status expected) {
    vf_assertion_begin(headline);
    if (actual == expected) return vf_assertion_pass();
    const char *sentence = actual == VF_OK ? "" : vf_last_error();
    return vf_assertion_failf(headline, "actual:   %s%s%s\nexpected: %s", vf_status_name(actual),
                              *sentence ? ": " : "", sentence, vf_status_name(expected));
}
