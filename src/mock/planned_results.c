/* A failure plan's options end with its macro, as a stub's do, so the same reading serves both. */
#include <vfake/fakes/failure.h>

#include "mock/engine.h"

vf_detail_result vf_detail_lasting_result(vf_detail_result result, const char *spelling) {
    if (vf_literal_use_in(spelling, VF_IN_VALUE) == VF_LITERAL_KEPT)
        vf_panic(VF_ERR_INVALID,
                 "VF_RESULT(%s): a compound literal ends with this statement, but the plan would "
                 "keep its address; use VF_NEW or a static object",
                 spelling);
    return result;
}
