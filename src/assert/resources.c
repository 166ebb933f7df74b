/* Assertions on resources. */
#include <vfake/detail/assert.h>

#include "assert/verdict.h"
#include "value/difference.h"

#define ZEROED_RESOURCE "the resource is zeroed; was it created, and was the status checked?"

static bool provider_says_disposed(vf_resource resource) {
    return resource.impl->is_disposed && resource.impl->is_disposed(resource);
}

bool vf_detail_assert_same(const vf_detail_site *site, vf_resource actual, vf_resource expected) {
    vf_note_check(site->place);
    const vf_value a = {.kind = VF_DETAIL_KIND_RESOURCE, .resource = actual},
                   b = {.kind = VF_DETAIL_KIND_RESOURCE, .resource = expected};
    vf_text problem = {0};
    if (!actual.impl && !expected.impl) {
        vf_text_add(&problem, ZEROED_RESOURCE);
    } else if (vf_value_compare(&a, &b) != VF_ORDER_EQUAL) {
        vf_explain_values(&problem, &a, VF_DETAIL_IS_EQUAL, &b);
        if (actual.impl != expected.impl) vf_text_add(&problem, "their providers differ");
    }
    return VF_VERDICT(site, &problem);
}

bool vf_detail_assert_handle(const vf_detail_site *site, vf_resource actual,
                             vf_detail_operand handle) {
    vf_note_check(site->place);
    vf_value expected = vf_value_read(&handle.type, handle.at);
    if (vf_kind_is_address(expected.kind))
        expected = (vf_value){.kind = VF_DETAIL_KIND_UNSIGNED,
                              .as_unsigned = vf_handle_from_pointer(expected.pointer)};
    const vf_value own = {.kind = VF_DETAIL_KIND_UNSIGNED, .as_unsigned = actual.handle};
    vf_text problem = {0};
    if (!actual.impl) {
        vf_text_add(&problem, ZEROED_RESOURCE);
    } else if (provider_says_disposed(actual)) {
        vf_text_printf(&problem, "%s is disposed", vf_resource_description(actual).text);
    } else if (vf_value_compare(&own, &expected) != VF_ORDER_EQUAL) {
        vf_explain_values(&problem, &own, VF_DETAIL_IS_EQUAL, &expected);
        vf_text_printf(&problem, "it is %s", vf_resource_description(actual).text);
    }
    return VF_VERDICT(site, &problem);
}

bool vf_detail_assert_provider(const vf_detail_site *site, vf_resource actual, const void *impl) {
    static const char *const sorts[] = {[VF_PROVIDER_CUSTOM] = "a hand-written provider",
                                        [VF_PROVIDER_POOL] = "a real pool",
                                        [VF_PROVIDER_MOCK] = "a mock"};
    vf_note_check(site->place);
    vf_text problem = {0};
    if (!actual.impl)
        vf_text_add(&problem, ZEROED_RESOURCE);
    else if (actual.impl != impl)
        vf_text_printf(&problem, "actual:   %s, of %s at %p\nexpected: the provider at %p",
                       vf_resource_description(actual).text,
                       sorts[vf_provider_sort_of(actual.impl)], (const void *)actual.impl, impl);
    return VF_VERDICT(site, &problem);
}

bool vf_detail_assert_disposed(const vf_detail_site *site, vf_resource actual) {
    vf_note_check(site->place);
    vf_text problem = {0};
    if (!actual.impl)
        vf_text_add(&problem, ZEROED_RESOURCE);
    else if (!provider_says_disposed(actual))
        vf_text_printf(&problem, "%s is live%s", vf_resource_description(actual).text,
                       actual.impl->is_disposed
                           ? ""
                           : "; its provider can't say otherwise until you set .base.is_disposed");
    return VF_VERDICT(site, &problem);
}
