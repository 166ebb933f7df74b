/* Handlers, destructors and streams that outlive a redirect. */
#include <dlfcn.h>
#include <link.h>
#include <string.h>
#include <sys/mman.h>

#include "redirect/entry/ledger.h"
#include "redirect/files/files.h"

static bool is_in_destructors;

/* gcov's own destructor has priority 100, and so runs after this one. */
__attribute__((destructor(101))) static void note_destructors(void) { is_in_destructors = true; }

bool vf_is_coverage_data(const char *path) {
    const bool is_exiting = is_in_destructors || (vf_origin_now() & VF_CLEANING_UP);
    const char *extension = is_exiting && path ? strrchr(path, '.') : NULL;
    return extension && (strcmp(extension, ".gcda") == 0 || strcmp(extension, ".profraw") == 0);
}

/* ---- Handlers. Handlers run last first, so one that is registered between `leave` and `enter`
 * runs between `enter` and `leave`. No record of it is needed. ---- */

static VF_THREAD_LOCAL struct { unsigned depth, origin, own_depth, pauses; } before_handlers;

static void enter_handler(unsigned origin) {
    if (before_handlers.depth++ == 0) {
        before_handlers.origin = vf_origin_now();
        before_handlers.own_depth = vf_own_suspend();
        before_handlers.pauses = origin & VF_CONFINED ? vf_swap_own_pauses(0) : 0;
    }
    vf_keep_watching();
    vf_origin_bits |= origin;
}

static void leave_handler(void *unused) {
    (void)unused;
    if (before_handlers.depth == 0 || --before_handlers.depth > 0) return;
    if (before_handlers.pauses) vf_swap_own_pauses(before_handlers.pauses);
    vf_origin_bits = before_handlers.origin;
    vf_own_depth = before_handlers.own_depth;
}

static void enter_confined_handler(void *unused) {
    (void)unused;
    enter_handler(VF_BEGAN_REDIRECTED | VF_CONFINED | VF_CLEANING_UP);
}

/* A sanitizer registers handlers before it is ready for the instrumented half of this. */
static bool must_confine(void) {
    return vf_redirect_is_on && (vf_origin_to_pass_on() & VF_CONFINED);
}

typedef int registrar(void (*handler)(void *context), void *context, void *library);

/* The handlers that were there at the last vf_guard_exit are guarded already. */
static atomic_bool has_unguarded_handlers = true;

/* Every atexit arrives as vfake's own call, so vf_call_is_own says nothing about the handler. */
static int add_handler(registrar *add, registrar *add_beside, void (*handler)(void *context),
                       void *context, void *library) {
    has_unguarded_handlers = true;
    if (!must_confine()) return add(handler, context, library);
    if (add_beside(leave_handler, NULL, library) != 0) return -1;
    const int error = add(handler, context, library);
    return add_beside(enter_confined_handler, NULL, library) | error;
}

#define REGISTRAR(name) VF_CALL_ORIGINAL(name, registrar)

VF_ORIGINAL(__cxa_atexit, "__cxa_atexit");
VF_ALIAS(int, __cxa_atexit, (void (*handler)(void *), void *context, void *library),
         add_handler(REGISTRAR(__cxa_atexit), REGISTRAR(__cxa_atexit), handler, context, library));

/* The port's atexit is weak, and gives way to that of clang's ThreadSanitizer, which would pass the
 * function above by. */
int vf_at_exit(void (*handler)(void));
VF_ALIAS(int, atexit, (void (*handler)(void)), vf_at_exit(handler));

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
    vf_own_suspend();
    vf_origin_bits |= VF_CLEANING_UP;
}

void vf_guard_exit(void) {
    if (vf_paths_are_guarded() && atomic_exchange(&has_unguarded_handlers, false))
        REGISTRAR(__cxa_atexit)(enter_older_handlers, NULL, NULL);
}

static void enter_confinement(void) { enter_confined_handler(NULL); }

static void leave_confinement(void) { leave_handler(NULL); }

/* ---- Libraries. Nothing registers their destructors: the loader finds a list of them through the
 * dynamic section, and runs it last first. A wrapper of dlopen would change where that searches, so
 * new libraries are looked for whenever the redirect changes. ---- */

typedef struct {
    uintptr_t base, dynamic;
    vf_range sealed; /* The loader has made the pages that end in this range read-only. */
} loaded_library;

typedef VF_ARRAY(loaded_library) library_list;

static int list_library(struct dl_phdr_info *object, size_t size, void *list) {
    (void)size;
    loaded_library library = {.base = object->dlpi_addr};
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        const uintptr_t start = library.base + segment->p_vaddr;
        if (segment->p_type == PT_DYNAMIC && (segment->p_flags & PF_W)) library.dynamic = start;
        if (segment->p_type == PT_GNU_RELRO)
            library.sealed = vf_range_at(vf_handle_to_pointer(start), segment->p_memsz);
    }
    if (library.dynamic) VF_PUSH(*(library_list *)list, library);
    return 0;
}

static int count_loads(struct dl_phdr_info *object, size_t size, void *count) {
    return (void)size, *(size_t *)count = (size_t)(object->dlpi_adds + object->dlpi_subs), 1;
}

static ElfW(Dyn) * find_entry(const loaded_library *library, int tag) {
    ElfW(Dyn) *entry = vf_handle_to_pointer(library->dynamic);
    while (entry->d_tag != DT_NULL && entry->d_tag != tag) entry++;
    return entry->d_tag == tag ? entry : NULL;
}

static void set_entry(const loaded_library *library, ElfW(Dyn) * entry, uintptr_t value) {
    const size_t size = (size_t)sysconf(_SC_PAGESIZE);
    const uintptr_t start = (uintptr_t)&entry->d_un / size * size;
    const bool is_sealed =
        start + size > library->sealed.start && start + size <= library->sealed.end;
    if (is_sealed && mprotect(vf_handle_to_pointer(start), size, PROT_READ | PROT_WRITE) != 0)
        return;
    entry->d_un.d_ptr = value;
    if (is_sealed) mprotect(vf_handle_to_pointer(start), size, PROT_READ);
}

static void do_nothing(void) {}

/* dladdr waits for another thread that is still loading the library. */
static void confine_destructors(const loaded_library *library) {
    static VF_ARRAY(uintptr_t *) lists;
    if (!dladdr(vf_handle_to_pointer(library->dynamic), &(Dl_info){0})) return;
    ElfW(Dyn) *array = find_entry(library, DT_FINI_ARRAY), *last = find_entry(library, DT_FINI);
    ElfW(Dyn) *size = find_entry(library, DT_FINI_ARRAYSZ);
    if (!array || !size) return;
    const size_t count = size->d_un.d_val / sizeof(uintptr_t) + 3;
    uintptr_t *list = vf_heap_allocate(count * sizeof *list);
    list[0] = (uintptr_t)leave_confinement;
    list[1] = last ? library->base + last->d_un.d_ptr : (uintptr_t)do_nothing;
    memcpy(list + 2, vf_handle_to_pointer(library->base + array->d_un.d_ptr), size->d_un.d_val);
    list[count - 1] = (uintptr_t)enter_confinement;
    set_entry(library, array, (uintptr_t)list - library->base);
    set_entry(library, size, count * sizeof *list);
    if (last) set_entry(library, last, (uintptr_t)do_nothing - library->base);
    vf_lock_library();
    VF_PUSH(lists, list); /* A leak checker can't follow the entry, which is an offset. */
    vf_unlock_library();
}

void vf_follow_libraries(void) {
    static library_list known;
    static atomic_size_t known_loads; /* It is one more than the count, which may be 0. */
    size_t loads = 0;
    dl_iterate_phdr(count_loads, &loads);
    if (atomic_exchange(&known_loads, loads + 1) == loads + 1) return;
    vf_own_enter();
    library_list now = {0}, added = {0};
    dl_iterate_phdr(list_library, &now);
    vf_lock_library();
    for (size_t i = 0; vf_redirection_now->to.fs.impl && i < now.count; i++) {
        size_t at = 0;
        while (at < known.count && known.items[at].dynamic != now.items[i].dynamic) at++;
        if (at == known.count) VF_PUSH(added, now.items[i]);
    }
    vf_heap_free(known.items);
    known = now;
    vf_unlock_library();
    for (size_t i = 0; i < added.count; i++) confine_destructors(&added.items[i]);
    vf_heap_free(added.items);
    vf_own_leave();
}

/* What is listed now need not be listed again in each test's process. */
__attribute__((constructor)) static void list_first_libraries(void) { vf_follow_libraries(); }

VF_ORIGINAL(dlclose, "dlclose");

/* Unloading a library runs its destructors, as an exit does. */
static int vf_alias_dlclose(void *library) {
    const bool guards = vf_paths_are_guarded() && vf_redirection_chosen()->to.fs.impl == NULL;
    if (vf_test_redirects) vf_follow_libraries();
    if (guards) enter_handler(VF_CLEANING_UP);
    const int result = VF_CALL_ORIGINAL(dlclose, vf_alias_dlclose)(library);
    if (guards) leave_handler(NULL);
    if (vf_test_redirects) vf_follow_libraries();
    return result;
}
VF_EXPORT("dlclose", vf_alias_dlclose);

/* ---- Handlers of fork. Those for the parent and the child run first to last. ---- */

#ifdef __GLIBC__
#define FORK_SYMBOL "__register_atfork"
#else
#define FORK_SYMBOL "pthread_atfork"
#endif

VF_ORIGINAL(atfork, FORK_SYMBOL);

static int vf_alias_atfork(vf_any_function before, vf_any_function in_parent,
                           vf_any_function in_child, void *library) {
    __typeof__(vf_alias_atfork) *add = VF_CALL_ORIGINAL(atfork, vf_alias_atfork);
    const bool confines = !vf_call_is_own() && must_confine();
    if (confines && add(leave_confinement, enter_confinement, enter_confinement, library) != 0)
        return ENOMEM;
    const int error = add(before, in_parent, in_child, library);
    return confines && add(enter_confinement, leave_confinement, leave_confinement, library)
               ? ENOMEM
               : error;
}
VF_EXPORT(FORK_SYMBOL, vf_alias_atfork);

/* ---- A stream with functions of the program's own is flushed at exit. ---- */

typedef struct {
    void *cookie;
    cookie_io_functions_t functions;
} confined_stream;

static ssize_t read_confined(void *stream, char *buffer, size_t size) {
    const confined_stream *self = stream;
    return self->functions.read(self->cookie, buffer, size);
}

static ssize_t write_confined(void *stream, const char *bytes, size_t size) {
    const confined_stream *self = stream;
    enter_confined_handler(NULL);
    const ssize_t count = self->functions.write(self->cookie, bytes, size);
    leave_handler(NULL);
    return count;
}

static int seek_confined(void *stream, off_t *offset, int whence) {
    const confined_stream *self = stream;
    return self->functions.seek(self->cookie, offset, whence);
}

static int close_confined(void *stream) {
    const confined_stream self = *(const confined_stream *)stream;
    vf_pass_free(stream);
    enter_confined_handler(NULL);
    const int result = self.functions.close ? self.functions.close(self.cookie) : 0;
    leave_handler(NULL);
    return result;
}

VF_ORIGINAL(fopencookie, "fopencookie");

static FILE *vf_alias_fopencookie(void *cookie, const char *mode, cookie_io_functions_t functions) {
    __typeof__(vf_alias_fopencookie) *open_stream =
        VF_CALL_ORIGINAL(fopencookie, vf_alias_fopencookie);
    if (vf_call_is_own() || !functions.write || !must_confine())
        return open_stream(cookie, mode, functions);
    confined_stream *self = vf_pass_malloc(sizeof *self);
    if (!self) return NULL;
    *self = (confined_stream){cookie, functions};
    FILE *stream =
        open_stream(self, mode,
                    (cookie_io_functions_t){functions.read ? read_confined : NULL, write_confined,
                                            functions.seek ? seek_confined : NULL, close_confined});
    if (!stream) vf_pass_free(self);
    return stream;
}
VF_EXPORT("fopencookie", vf_alias_fopencookie);
