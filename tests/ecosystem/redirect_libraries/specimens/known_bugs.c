/* These sweeps fail, on bugs in json-c 0.16 and libconfuse 3.3. */
#include <confuse.h>
#include <json-c/json.h>
#include <stdlib.h>
#include <unistd.h>

#include <vfake/fakes/allocator.h>
#include <vfake/fakes/fs.h>
#include <vfake/redirect.h>
#include <vfake/test.h>

/* A sweep does not fork a run that has a real descriptor open. */
VF_BEFORE_EACH {
    if (getenv("RERUN")) VF_ASSERT_EQ(pipe((int[2]){0}), 0);
}

VF_TEST_WITH((json_c, .sweep = true), (vf_fs, fs), (vf_fake_fs *, fake), (vf_allocator, memory)) {
    vf_fake_fs_put(fake, "app.json", "{\"name\":\"bolt\",\"sizes\":[1,2]}");
    vf_redirect(.fs = fs, .allocator = memory);
    json_object *loaded = json_object_from_file("app.json");
    VF_ASSERT(loaded || vf_faulted());
    vf_faults_pause();
    if (loaded)
        VF_ASSERT_EQ(json_object_to_json_string_ext(loaded, 0),
                     "{\"name\":\"bolt\",\"sizes\":[1,2]}");
    json_object_put(loaded);
}

VF_TEST_WITH((libconfuse, .sweep = true), (vf_fs, fs), (vf_fake_fs *, fake),
             (vf_allocator, memory)) {
    cfg_opt_t host[] = {CFG_INT("port", 80, CFGF_NONE), CFG_END()};
    cfg_opt_t options[] = {CFG_SEC("host", host, CFGF_MULTI | CFGF_TITLE), CFG_END()};
    vf_fake_fs_put(fake, "app.conf", "host alpha { port = 81 }\n");
    vf_redirect(.fs = fs, .allocator = memory);
    cfg_t *config = cfg_init(options, CFGF_NONE);
    VF_ASSERT((config && cfg_parse(config, "app.conf") == CFG_SUCCESS) || vf_faulted());
    if (config) cfg_free(config);
}
