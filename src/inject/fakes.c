/* Parameters that are ready-made fakes, or paths in the fake file system. */
#include <vfake/check/fault.h>
#include <vfake/data.h>
#include <vfake/fakes/allocator.h>
#include <vfake/fakes/clock.h>
#include <vfake/fakes/fs.h>
#include <vfake/fakes/random.h>
#include <vfake/fakes/stream.h>

#include <string.h>

#include "inject/inject.h"

#define GET_FOR(request, type) (*(type *)vf_get_for(request, #type, sizeof(type)))

/* Controls made now would steer a fake that nothing uses. */
static void refuse_if_replaced(const vf_injection *request, const char *resource) {
    if (vf_instance_of(resource))
        VF_REFUSE(request->wanted.site,
                  "cannot provide %s: this test has its own %s; supply the %s too",
                  request->wanted.type.name, resource, request->wanted.type.name);
}

#define READY_MADE(name, options)                                                         \
    static void provide_fake_##name(const vf_injection *request) {                        \
        refuse_if_replaced(request, "vf_" #name);                                         \
        *(vf_fake_##name **)request->value = vf_fake_##name##_new(options);               \
    }                                                                                     \
    static void provide_##name(const vf_injection *request) {                             \
        vf_fake_##name **fake = vf_get_for(request, "vf_fake_" #name " *", sizeof *fake); \
        *(vf_##name *)request->value = vf_fake_##name##_resource(*fake);                  \
    }

READY_MADE(fs, &(vf_fake_fs_options){.clock = GET_FOR(request, vf_clock)})
READY_MADE(clock, NULL)
READY_MADE(allocator, NULL)
READY_MADE(stream, NULL)
READY_MADE(random, NULL)

static bool must_exist(const char *name) {
    return strstr(name, "existing") && !strstr(name, "nonexisting") &&
           !strstr(name, "non_existing") && !strstr(name, "not_existing");
}

/* Returns the fake's direct access, or the file system that the test supplied in its place. */
static vf_fs files_for(const vf_injection *request) {
    const vf_fs fs = vf_instance_of("vf_fake_fs*") ? (vf_fs){0} : GET_FOR(request, vf_fs);
    const vf_injection *fake = vf_instance_of("vf_fake_fs*");
    return fake ? vf_fake_fs_direct(*(vf_fake_fs **)fake->value) : fs;
}

static const char *provide_path(const vf_injection *request, vf_detail_name_form form) {
    const char *path = vf_detail_any_name(request->wanted.site, form);
    const bool exists = must_exist(request->name);
    const char *words =
        exists && form == VF_DETAIL_FILE_PATH ? vf_detail_any_words(request->wanted.site, 3) : NULL;
    const vf_fs fs = files_for(request);
    vf_faults_pause();
    int error = vf_fs_make_parents(fs, path);
    if (!error && exists)
        error = words ? vf_fs_write_file(fs, path, words, strlen(words)) : vf_fs_mkdir(fs, path);
    vf_faults_resume();
    if (error)
        VF_REFUSE(request->wanted.site, "cannot make %s in the test's file system: %s", path,
                  strerror(-error));
    return path;
}

static void provide_file(const vf_injection *request) {
    *(const char **)request->value = provide_path(request, VF_DETAIL_FILE_PATH);
}

static void provide_dir(const vf_injection *request) {
    *(const char **)request->value = provide_path(request, VF_DETAIL_FOLDER_PATH);
}

static const struct {
    const char *type;
    void (*provide)(const vf_injection *request);
    vf_provision provision;
} built_in[] = {
#define ROWS(name)                                                    \
    {"vf_" #name, provide_##name, VF_SINGLE_INSTANCE}, {              \
        "vf_fake_" #name "*", provide_fake_##name, VF_SINGLE_INSTANCE \
    }
    ROWS(fs),
    ROWS(clock),
    {"vf_test_file", provide_file, VF_FRESH_VALUE},
    {"vf_test_dir", provide_dir, VF_FRESH_VALUE},
    ROWS(allocator),
    ROWS(stream),
    ROWS(random),
#undef ROWS
};

vf_provision vf_provide_ready_made(const vf_injection *request) {
    for (size_t i = 0; i < sizeof built_in / sizeof *built_in; i++) {
        if (strcmp(built_in[i].type, request->key) != 0) continue;
        built_in[i].provide(request);
        return built_in[i].provision;
    }
    return VF_UNKNOWN_TYPE;
}
