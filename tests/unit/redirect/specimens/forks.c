/* Sweeps of redirected code. The program ends by saying how many runs started from the beginning.
 */
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>

#include <vfake/fakes/fs.h>
#include <vfake/redirect.h>
#include <vfake/test.h>

static atomic_int *starts;

static void *map_memory(int sharing) {
    return mmap(NULL, sizeof *starts, PROT_READ | PROT_WRITE, sharing | MAP_ANONYMOUS, -1, 0);
}

int main(int argc, char **argv) {
    starts = map_memory(MAP_SHARED);
    const int status = vf_run_tests(argc, argv);
    printf("%d starts\n", *starts);
    return status;
}

VF_TEST_WITH((sweeps, .sweep = true, .variants = "private,shared_memory,real_files"), (vf_fs, fs)) {
    ++*starts;
    vf_redirect(.fs = strcmp(vf_variant(), "real_files") ? fs : (vf_fs){0});
    VF_ASSERT(map_memory(strcmp(vf_variant(), "shared_memory") ? MAP_PRIVATE : MAP_SHARED) !=
              MAP_FAILED);
    for (int i = 0; i < 3 && !vf_fault("step"); i++) continue;
}
