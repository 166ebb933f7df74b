/* Gives each test of the including file a fresh file system. */
#ifndef VFAKE_TESTS_POWER_FIXTURE_H
#define VFAKE_TESTS_POWER_FIXTURE_H

#include <vfake/test.h>

#include "states.h"

static vf_fake_fs *fake;
static vf_fs fs;

VF_BEFORE_EACH {
    fake = vf_fake_fs_new(NULL);
    fs = vf_fake_fs_resource(fake);
}

static void start_with(const char *path, const char *text) {
    vf_fake_fs_put(fake, path, text);
    vf_power_watch(fake);
}

#endif
