/* Exit handlers and destructors that outlive a redirect, and the paths that they may hold. */
#include "redirect/survivors.h"

#include <string.h>

#include <vfake/check/containers.h>

#include "check/lock.h"
#include "redirect/entry/aliases.h"

/* ---- Paths. Only their hashes are kept. ---- */

static vf_table changed_paths;

static size_t hash_of_path(const char *path) {
    size_t length = strlen(path);
    while (length > 1 && path[length - 1] == '/') length--;
    const size_t start = strncmp(path, "./", 2) == 0 && length > 2 ? 2 : 0;
    return (size_t)vf_hash_bytes(path + start, length - start);
}

void vf_note_changed_path(const char *path) {
    if (strcmp(path, ".") == 0) return;
    const size_t hash = hash_of_path(path);
    vf_lock_library();
    if (!vf_table_find(&changed_paths, hash, NULL))
        vf_table_add(&changed_paths, vf_heap_allocate(sizeof(vf_entry)), hash);
    vf_unlock_library();
}

bool vf_path_is_guarded(const char *path) {
    if (!(vf_origin_now() & VF_CLEANING_UP)) return false;
    vf_lock_library();
    const bool is_guarded = vf_table_find(&changed_paths, hash_of_path(path), NULL) != NULL;
    vf_unlock_library();
    return is_guarded;
}

static bool is_in_destructors;

/* gcov's own destructor has priority 100, and so runs after this one. */
__attribute__((destructor(101))) static void note_destructors(void) { is_in_destructors = true; }

bool vf_is_coverage_data(const char *path) {
    const bool is_exiting = is_in_destructors || (vf_origin_now() & VF_CLEANING_UP);
    const char *extension = is_exiting && path ? strrchr(path, '.') : NULL;
    return extension && (strcmp(extension, ".gcda") == 0 || strcmp(extension, ".profraw") == 0);
}

void vf_explain_confinement(void) {
    static atomic_flag has_explained = ATOMIC_FLAG_INIT;
    if (vf_origin_now() & VF_INTERRUPTING) return;
    if (atomic_flag_test_and_set(&has_explained)) return;
    fprintf(stderr,
            "vfake: code that outlived a redirect of files called %s, and was kept off the real "
            "disk\n%s",
            vf_function_served,
            vf_origin_now() & VF_CLEANING_UP ? ""
                                             : "    stop each thread before its test ends; if "
                                               "later tests need one on the real disk, "
                                               "start it before vf_redirect\n");
}

/* ---- Handlers. Handlers run last first, so one that is registered between `leave` and `enter`
 * runs between `enter` and `leave`. No record of it is needed. ---- */

static VF_THREAD_LOCAL struct { unsigned depth, origin, mark; } before_handlers;

static void enter_handler(unsigned origin) {
    if (before_handlers.depth++ == 0) {
        before_handlers.origin = vf_origin_now();
        before_handlers.mark = vf_lift_mark();
    }
    vf_keep_watching();
    vf_origin_bits |= origin;
}

static void leave_handler(void *unused) {
    (void)unused;
    if (before_handlers.depth == 0 || --before_handlers.depth > 0) return;
    vf_origin_bits = before_handlers.origin;
    vf_own_depth = before_handlers.mark;
}

static void enter_confined_handler(void *unused) {
    (void)unused;
    enter_handler(VF_BEGAN_REDIRECTED | VF_CONFINED | VF_CLEANING_UP);
}

typedef int registrar(void (*handler)(void *context), void *context, void *library);

/* The handlers that were there at the last vf_guard_exit are guarded already. */
static atomic_bool has_unguarded_handlers = true;

/* vfake's atexit marks its call as its own, so the mark says nothing about the handler. */
static int add_handler(registrar *add, registrar *add_beside, void (*handler)(void *context),
                       void *context, void *library) {
    has_unguarded_handlers = true;
    if (!(vf_origin_to_pass_on() & VF_CONFINED)) return add(handler, context, library);
    if (add_beside(leave_handler, NULL, library) != 0) return -1;
    const int error = add(handler, context, library);
    return add_beside(enter_confined_handler, NULL, library) | error;
}

#define REGISTRAR(name) VF_CALL_ORIGINAL(name, registrar)

VF_ORIGINAL(__cxa_atexit, "__cxa_atexit");
VF_ALIAS(int, __cxa_atexit, (void (*handler)(void *), void *context, void *library),
         add_handler(REGISTRAR(__cxa_atexit), REGISTRAR(__cxa_atexit), handler, context, library));

#ifdef __GLIBC__
/* A static link fails on the name above. Only such a link uses this symbol of glibc's, and the
 * linker then prints the text. */
__asm__(".pushsection .gnu.warning.__libc_setup_tls\n"
        ".string \"vfake: the redirect is not in effect if this program is linked statically; "
        "link it without -static\"\n.popsection");

VF_ORIGINAL(on_exit, "on_exit");
VF_ALIAS(int, on_exit, (void (*handler)(void *), void *context),
         add_handler(REGISTRAR(on_exit), REGISTRAR(__cxa_atexit), handler, context, NULL));

VF_ORIGINAL(__cxa_thread_atexit_impl, "__cxa_thread_atexit_impl");
VF_ALIAS(int, __cxa_thread_atexit_impl, (void (*handler)(void *), void *context, void *library),
         add_handler(REGISTRAR(__cxa_thread_atexit_impl), REGISTRAR(__cxa_thread_atexit_impl),
                     handler, context, library));
#define QUICK_EXIT_SYMBOL "__cxa_at_quick_exit"
#else
#define QUICK_EXIT_SYMBOL "at_quick_exit"
#endif

/* glibc takes the library second, and musl takes the handler alone. */
VF_ORIGINAL(at_quick_exit, QUICK_EXIT_SYMBOL);

static int vf_alias_at_quick_exit(void (*handler)(void *), void *library) {
    registrar *add = REGISTRAR(at_quick_exit);
    return add_handler(add, add, handler, library, library);
}
VF_EXPORT(QUICK_EXIT_SYMBOL, vf_alias_at_quick_exit);

static void enter_older_handlers(void *unused) {
    (void)unused;
    vf_keep_watching();
    vf_lift_mark();
    vf_origin_bits |= VF_CLEANING_UP;
}

void vf_guard_exit(void) {
    if (changed_paths.count > 0 && atomic_exchange(&has_unguarded_handlers, false))
        REGISTRAR(__cxa_atexit)(enter_older_handlers, NULL, NULL);
}

VF_ORIGINAL(dlclose, "dlclose");

/* Unloading a library runs its destructors, as an exit does. */
static int vf_alias_dlclose(void *library) {
    const bool guards = changed_paths.count > 0 && vf_redirection_chosen()->to.fs.impl == NULL;
    if (guards) enter_handler(VF_CLEANING_UP);
    const int result = VF_CALL_ORIGINAL(dlclose, vf_alias_dlclose)(library);
    if (guards) leave_handler(NULL);
    return result;
}
VF_EXPORT("dlclose", vf_alias_dlclose);
