/* Assertions on resources. */
#include "check/assertion.h"

static vf_detail_stop fail_zeroed(const char *headline) {
    return vf_assertion_failf(
        headline, "the resource is zeroed; was it created, and was the status checked?");
}

static bool is_disposed(vf_resource resource) {
    vf_own_leave();
    const bool disposed = resource.impl->is_disposed && resource.impl->is_disposed(resource);
    vf_own_enter();
    return disposed;
}

vf_detail_stop vf_detail_same(const char *headline, vf_resource actual, vf_resource expected) {
    vf_assertion_begin(headline);
    if (!actual.impl && !expected.impl) return fail_zeroed(headline);
    const vf_value a = {.kind = VF_KIND_RESOURCE, .resource = actual},
                   b = {.kind = VF_KIND_RESOURCE, .resource = expected};
    if (vf_value_compare(&a, &b) == VF_ORDER_EQUAL) return vf_assertion_pass();

    vf_text details = {0};
    vf_explain_values(&details, &a, VF_EQUAL, &b);
    if (actual.impl != expected.impl) vf_text_add(&details, "their providers differ");
    return vf_assertion_fail(headline, &details);
}

vf_detail_stop vf_detail_handle(const char *headline, vf_resource actual, int passed, ...) {
    vf_assertion_begin(headline);
    va_list arguments;
    va_start(arguments, passed);
    vf_value expected = vf_value_take(passed, &arguments);
    va_end(arguments);
    if (!actual.impl) return fail_zeroed(headline);
    if (is_disposed(actual))
        return vf_assertion_failf(headline, "%s is disposed", vf_resource_description(actual).text);

    if (expected.kind == VF_KIND_POINTER || expected.kind == VF_KIND_TEXT)
        expected = (vf_value){.kind = VF_KIND_UNSIGNED,
                              .as_unsigned = vf_handle_from_pointer(expected.pointer)};
    const vf_value handle = {.kind = VF_KIND_UNSIGNED, .as_unsigned = actual.handle};
    if (vf_value_compare(&handle, &expected) == VF_ORDER_EQUAL) return vf_assertion_pass();

    vf_text details = {0};
    vf_explain_values(&details, &handle, VF_EQUAL, &expected);
    vf_text_printf(&details, "it is %s", vf_resource_description(actual).text);
    return vf_assertion_fail(headline, &details);
}

vf_detail_stop vf_detail_provided_by(const char *headline, vf_resource actual, const void *impl) {
    static const char *const sorts[] = {[VF_PROVIDER_CUSTOM] = "a hand-written provider",
                                        [VF_PROVIDER_POOL] = "a real pool",
                                        [VF_PROVIDER_MOCK] = "a mock"};
    vf_assertion_begin(headline);
    if (!actual.impl) return fail_zeroed(headline);
    if (actual.impl == impl) return vf_assertion_pass();
    return vf_assertion_failf(headline, "actual:   %s, of %s at %p\nexpected: the provider at %p",
                              vf_resource_description(actual).text,
                              sorts[vf_provider_sort_of(actual.impl)], (const void *)actual.impl,
                              impl);
}

vf_detail_stop vf_detail_disposed(const char *headline, vf_resource actual) {
    vf_assertion_begin(headline);
    if (!actual.impl) return fail_zeroed(headline);
    if (is_disposed(actual)) return vf_assertion_pass();
    return vf_assertion_failf(
        headline, "%s is live%s", vf_resource_description(actual).text,
        actual.impl->is_disposed
            ? ""
            : "; its provider can't say otherwise until you set .base.is_disposed");
}
