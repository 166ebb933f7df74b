/* Parameters that are ready-made fakes, or paths in the fake file system. */
#include <vfake/data.h>
#include <vfake/fakes/allocator.h>
#include <vfake/fakes/clock.h>
#include <vfake/fakes/fs.h>
#include <vfake/fakes/random.h>
#include <vfake/fakes/stream.h>

#include <string.h>

#include "runner/inject.h"

#define GET(request, type) (*(type *)vf_get_for(request, #type, sizeof(type)))

#define READY_MADE(name, options)                                                         \
    static void provide_fake_##name(const vf_request *request, void *value) {             \
        (void)request;                                                                    \
        *(vf_fake_##name **)value = vf_fake_##name##_new(options);                        \
    }                                                                                     \
    static void provide_##name(const vf_request *request, void *value) {                  \
        vf_fake_##name **fake = vf_get_for(request, "vf_fake_" #name " *", sizeof *fake); \
        *(vf_##name *)value = vf_fake_##name##_resource(*fake);                           \
    }

READY_MADE(fs, &(vf_fake_fs_options){.clock = GET(request, vf_clock)})
READY_MADE(clock, NULL)
READY_MADE(allocator, NULL)
READY_MADE(stream, NULL)
READY_MADE(random, NULL)

static bool must_exist(const char *name) {
    return name && strstr(name, "existing") && !strstr(name, "nonexisting") &&
           !strstr(name, "non_existing") && !strstr(name, "not_existing");
}

/* A generated path has one folder and one name. */
static char *provide_path(const vf_request *request, vf_name_form form, vf_fake_fs **fake) {
    char *path = vf_detail_any_name(request->site, form), *name = path;
    *fake = GET(request, vf_fake_fs *);
    while (*name++ != '/') continue;
    const char first = *name;
    *name = '\0';
    vf_fake_fs_put(*fake, path, "");
    *name = first;
    return path;
}

static void provide_file(const vf_request *request, void *value) {
    vf_fake_fs *fake = NULL;
    const char *path = *(char **)value = provide_path(request, VF_NAME_FILE, &fake);
    if (must_exist(request->name))
        vf_fake_fs_put(fake, path, vf_detail_any_words(request->site, 3));
}

static void provide_dir(const vf_request *request, void *value) {
    vf_fake_fs *fake = NULL;
    const char *path = *(char **)value = provide_path(request, VF_NAME_FOLDER, &fake);
    if (must_exist(request->name)) vf_fs_mkdir(vf_fake_fs_direct(fake), path);
}

static const struct {
    const char *type;
    void (*provide)(const vf_request *request, void *value);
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

vf_provision vf_provide_ready_made(const vf_request *request, const char *type, void *value) {
    for (size_t i = 0; i < sizeof built_in / sizeof *built_in; i++) {
        if (strcmp(built_in[i].type, type) != 0) continue;
        built_in[i].provide(request, value);
        return built_in[i].provision;
    }
    return VF_UNKNOWN_TYPE;
}
