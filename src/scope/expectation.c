#include <vfake/check/expectation.h>

#include <vfake/check/fault.h>
#include <vfake/check/scope.h>
#include <vfake/check/text.h>

bool vf_report_unmet(vf_unmet kind, const char *site, const char *format, ...) {
    if (vf_test_cut_short() || (kind == VF_UNMET_EXPECTATION && vf_faulted())) return false;
    vf_text message = {0};
    va_list arguments;
    va_start(arguments, format);
    vf_text_vprintf(&message, format, arguments);
    va_end(arguments);
    vf_record_failure(site, "%s", vf_text_chars(&message));
    vf_text_free(&message);
    return true;
}
