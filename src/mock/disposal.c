#include "mock/disposal.h"

typedef struct {
    vf_entry entry;
    vf_handle handle;
} disposed_handle;

static bool is_listed_as_disposed(const vf_mock *mock, vf_handle handle) {
    const size_t hash = (size_t)vf_hash_number(handle);
    for (const vf_entry *entry = NULL; (entry = vf_table_find(&mock->disposed, hash, entry));)
        if (((const disposed_handle *)entry)->handle == handle) return true;
    return false;
}

bool vf_is_disposed_handle(const vf_mock *mock, vf_handle handle) {
    if (is_listed_as_disposed(mock, handle)) return true;
    if (!mock->inner || !mock->inner->is_disposed) return false;
    const int saved_errno = vf_engine_pause();
    const bool is_disposed = mock->inner->is_disposed((vf_resource){handle, mock->inner});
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
    if (is_listed_as_disposed(mock, handle)) return false;
    disposed_handle *added = vf_heap_allocate(sizeof *added);
    added->handle = handle;
    vf_table_add(&mock->disposed, &added->entry, (size_t)vf_hash_number(handle));
    mock->checks_handles = true;
    vf_death_log(mock->born, replay_disposal, mock, &handle, sizeof handle);
    return true;
}
