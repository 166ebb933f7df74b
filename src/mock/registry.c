/* What exists: the mocks that the program declares, those that are alive, and the handles that
 * each has disposed. */
#include "mock/engine.h"

/* This list is complete once `main` has begun, and needs no lock. */
static const vf_detail_mock_type *newest_declared_mock;

/* ---- What a function's name and the build tell of a wrap ---- */

/* With _FORTIFY_SOURCE, glibc's headers send some calls of these to other functions, such as
 * __read_chk and __open_2. Their addresses show nothing of it. */
static const char fortified_functions[] =
    " asprintf bcopy bzero confstr dprintf explicit_bzero fgets fgets_unlocked fgetws fprintf fread"
    " fread_unlocked fwprintf getcwd getdomainname getgroups gethostname getlogin_r gets getwd"
    " inet_ntop inet_pton mbsnrtowcs mbsrtowcs mbstowcs mempcpy mq_open open open64 openat openat64"
    " poll ppoll pread pread64 printf ptsname_r read readlink readlinkat realpath recv recvfrom"
    " siglongjmp snprintf sprintf stpcpy stpncpy strcat strcpy strlcat strlcpy strncat strncpy "
    "swprintf"
    " syslog ttyname_r vasprintf vdprintf vfprintf vfwprintf vprintf vsnprintf vsprintf vswprintf"
    " vsyslog vwprintf wcpcpy wcpncpy wcrtomb wcscat wcscpy wcsncat wcsncpy wcsnrtombs wcsrtombs"
    " wcstombs wctomb wmemcpy wmemmove wmemset wprintf ";

static const char functions_that_never_return[] = " _Exit __assert_fail __assert_func _exit abort "
                                                  "err errx exit pthread_exit quick_exit siglongjmp"
                                                  " thrd_exit verr verrx ";

bool vf_is_name_listed(const char *list, const char *name) {
    const size_t length = strlen(name);
    for (const char *at = list; (at = strstr(at + 1, name));)
        if (at[-1] == ' ' && at[length] == ' ') return true;
    return false;
}

bool vf_is_known_never_to_return(const char *function) {
    return vf_is_name_listed(functions_that_never_return, function);
}

static bool wrap_is_sound(const vf_detail_mock_type *type, vf_text *problem) {
    /* The volatile keeps a compiler from deciding that two functions' addresses must differ. */
    const volatile vf_detail_wrap *wrap = type->wrap;
    const char *name = type->signatures->name;
    const vf_detail_function wrapper = wrap->wrapper, as_linked = wrap->as_linked;
    if (wrapper != as_linked) {
        vf_text_printf(problem, "%s: calls of %s don't reach its wrap\n", type->place, name);
        if (wrap->has_large_files)
            vf_text_printf(
                problem,
                "_FILE_OFFSET_BITS=64 or _TIME_BITS may have renamed it, as to %s64: wrap that "
                "name, or build with -U_FILE_OFFSET_BITS (Meson sets it by default)\n",
                name);
        vf_text_printf(
            problem,
            "if %s is defined in this file, or compiled with -flto, the linker never sees those "
            "calls: compile it apart, with -fno-lto\n"
            "if a header gives it another name, which `nm -u` shows, wrap that name\n",
            name);
        return false;
    }
    if (!wrap->is_fortified || !vf_is_name_listed(fortified_functions, name)) return true;
    vf_text_printf(
        problem,
        "%s: _FORTIFY_SOURCE sends some calls of %s past its wrap; build the test and the "
        "code under test with -U_FORTIFY_SOURCE\n",
        type->place, name);
    return false;
}

/* A test can read a wrap's `count` unseen, so every test is taken to use every wrap. */
static void check_wraps(void) {
    vf_text problem = {0};
    const vf_detail_mock_type *type = newest_declared_mock;
    while (type && (!type->wrap || wrap_is_sound(type, &problem))) type = type->next;
    if (type) vf_report_failure(&problem);
}

/* ---- Declarations ---- */

static vf_catalog mocked_resources;

void vf_detail_mock_register(vf_detail_mock_type *type) {
    type->next = newest_declared_mock;
    newest_declared_mock = type;
    if (type->thunks) vf_catalog_add(&mocked_resources, type->name, type->source, type);
    if (!type->wrap) return;
    type->never_returns |= vf_is_known_never_to_return(type->signatures->name);
    vf_watchers.check_wraps = check_wraps;
}

const vf_detail_mock_type *vf_mock_type_find(const char *name, const char *source) {
    const vf_detail_mock_type *found = vf_catalog_find(&mocked_resources, name, source);
    return found && strcmp(found->name, name) == 0 ? found : NULL;
}

/* ---- The live mocks ---- */

vf_link vf_test_mocks = {&vf_test_mocks, &vf_test_mocks};
vf_link vf_outside_mocks = {&vf_outside_mocks, &vf_outside_mocks};

vf_mock *vf_next_mock(const vf_mock *after) {
    vf_link *next = after ? after->link.next : vf_outside_mocks.next;
    if (next == &vf_outside_mocks) next = vf_test_mocks.next;
    return next == &vf_test_mocks ? NULL : VF_CONTAINER(vf_mock, link, next);
}

vf_method *vf_next_method(const vf_method *after) {
    const vf_mock *mock = after ? after->mock : vf_next_mock(NULL);
    for (size_t i = after ? (size_t)(after->member - mock->members) + 1 : 0; mock; i = 0) {
        for (; i < mock->member_count; i++)
            if (mock->members[i].method) return mock->members[i].method;
        mock = vf_next_mock(mock);
    }
    return NULL;
}

static vf_table live_extensions;

void vf_extend_mock(vf_mock *mock, vf_extension *extension, const vf_extension_ops *ops,
                    const void *vtable) {
    extension->ops = ops;
    extension->mock = mock;
    mock->extension = extension;
    vf_table_add(&live_extensions, &extension->entry, vf_key_of_address(vtable));
}

void vf_extension_free(vf_extension *extension) {
    vf_table_remove(&live_extensions, &extension->entry);
    vf_text_free(&extension->escape);
    vf_heap_free(extension);
    if (live_extensions.count) return;
    vf_table_free(&live_extensions);
    live_extensions = (vf_table){0};
}

vf_extension *vf_extension_at(const void *vtable, const vf_extension_ops *ops) {
    vf_extension *found =
        (vf_extension *)vf_table_find(&live_extensions, vf_key_of_address(vtable), NULL);
    return found && found->ops == ops ? found : NULL;
}

bool vf_has_extensions(void) { return live_extensions.count != 0; }

bool vf_spy_stands_for(vf_resource outer, vf_resource inner) {
    const vf_extension *spy =
        (const vf_extension *)vf_table_find(&live_extensions, vf_key_of_address(outer.impl), NULL);
    if (!spy || !spy->ops->inner_of) return false;
    outer = spy->ops->inner_of(spy->mock, outer.handle);
    return (outer.handle == inner.handle && outer.impl == inner.impl) ||
           vf_spy_stands_for(outer, inner);
}

/* ---- Disposed handles ---- */

typedef struct {
    vf_entry entry;
    vf_handle handle;
    unsigned test; /* the mock's `tests_begun`, or 0 if it stays disposed for later tests */
} disposed_handle;

static disposed_handle *listed_disposal(const vf_mock *mock, vf_handle handle) {
    const size_t hash = (size_t)vf_hash_number(handle);
    for (vf_entry *entry = NULL; (entry = vf_table_find(&mock->disposed, hash, entry));) {
        disposed_handle *it = (disposed_handle *)entry;
        if (it->handle == handle && (!it->test || it->test == mock->tests_begun)) return it;
    }
    return NULL;
}

void vf_unlist_as_disposed(vf_mock *mock, vf_handle handle) {
    disposed_handle *listed = listed_disposal(mock, handle);
    if (!listed) return;
    vf_table_remove(&mock->disposed, &listed->entry);
    vf_heap_free(listed);
}

bool vf_is_disposed_handle(const vf_mock *mock, vf_handle handle) {
    if (listed_disposal(mock, handle)) return true;
    const vf_resource inner = vf_inner_resource(mock, handle);
    if (!inner.impl || !inner.impl->is_disposed) return false;
    const int saved_errno = vf_engine_pause();
    const bool is_disposed = inner.impl->is_disposed(inner);
    vf_engine_resume(saved_errno);
    return is_disposed;
}

static void replay_disposal(void *mock, const void *handle, size_t size) {
    (void)size;
    vf_engine_enter();
    vf_list_as_disposed(mock, *(const vf_handle *)handle);
    vf_engine_leave();
}

bool vf_list_as_disposed(vf_mock *mock, vf_handle handle) {
    if (listed_disposal(mock, handle)) return false;
    disposed_handle *added = vf_heap_allocate(sizeof *added);
    added->handle = handle;
    added->test = vf_current.outcome ? mock->tests_begun : 0;
    vf_table_add(&mock->disposed, &added->entry, (size_t)vf_hash_number(handle));
    mock->checks_handles = true;
    vf_death_log(mock->born, replay_disposal, mock, &handle, sizeof handle);
    return true;
}
