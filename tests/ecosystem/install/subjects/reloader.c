/* Loads, uses and unloads a plug-in again and again, each time at a new address, and prints by how
 * much the heap has grown. A second argument names a library to keep loaded throughout. */
#include <dlfcn.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

static void *load(const char *path) {
    void *library = dlopen(path, RTLD_NOW);
    if (library) return library;
    puts(dlerror());
    exit(1);
}

static void reload(const char *path, int times) {
    while (times--) {
        void *library = load(path), *symbol = dlsym(library, "plug_in_run");
        int (*run)(void) = NULL;
        memcpy(&run, &symbol, sizeof run);
        Dl_info place;
        if (run() != 0 || !dladdr(symbol, &place) || dlclose(library) != 0) exit(2);
        const int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE;
        if (mmap(place.dli_fbase, 1, PROT_NONE, flags, -1, 0) == MAP_FAILED) exit(3);
    }
}

int main(int argc, char **argv) {
    if (argc > 2) load(argv[2]);
    reload(argv[1], 50);
    const size_t before = mallinfo2().uordblks;
    reload(argv[1], 200);
    printf("grew by %zd\n", (ssize_t)(mallinfo2().uordblks - before));
    return 0;
}
