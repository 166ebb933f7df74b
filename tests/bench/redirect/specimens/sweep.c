#include <stdlib.h>

#include <vfake/fakes/fs.h>
#include <vfake/redirect.h>
#include <vfake/test.h>

#include "../commits.h"

VF_TEST_WITH((commits, .sweep = true), (vf_fs, fs)) {
    vf_redirect(.fs = fs);
    VF_ASSERT(make_commits("db", getenv("TENTH") ? SWEPT_COMMITS / 10 : SWEPT_COMMITS) ||
              vf_faulted());
}
