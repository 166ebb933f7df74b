/* fs-replay, with each step going through libc: the real provider calls libc, and the redirect
 * sends that on to the fake. */
#include <vfake/check/scope.h>
#include <vfake/fakes/fs.h>
#include <vfake/redirect.h>

static void free_factory(void *factory) { vf_factory_free(factory); }

static vf_fs through_libc(vf_fake_fs *fake) {
    static const char folder[] = "/only/in/the/fake/";
    vf_fake_fs_put(fake, folder, "");
    vf_redirect(.fs = vf_fake_fs_resource(fake));
    vf_factory *factory = vf_factory_new(NULL);
    vf_defer(free_factory, factory);
    vf_fs fs = {0};
    if (vf_system_fs_open(factory, folder, &fs) != 0) vf_fail("libc does not reach the fake");
    return fs;
}

#define vf_fake_fs_resource through_libc
#include "contract/fs/replay/main.c" // NOLINT(bugprone-suspicious-include)
