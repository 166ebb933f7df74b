#include <string.h>

#include <vfake/fakes/allocator.h>
#include <vfake/fakes/clock.h>
#include <vfake/fakes/fs.h>
#include <vfake/fakes/random.h>
#include <vfake/redirect.h>
#include <vfake/test.h>

VF_TEST_WITH((redirect, .variants = "on,off"), (vf_fs, fs), (vf_allocator, memory),
             (vf_clock, clock), (vf_random, random)) {
    if (strcmp(vf_variant(), "on") == 0)
        vf_redirect(.fs = fs, .allocator = memory, .clock = clock, .random = random);
    VF_ASSERT(fs.impl);
}
