/* Open files, and the descriptors that stand for them. Each such number is also a real descriptor
 * on which the kernel allows nothing, so it never clashes with a real file's. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <vfake/check/expectation.h>

#include "redirect/files/files.h"

/* ---- Open files ---- */

static vf_link open_files = {&open_files, &open_files};

vf_opened *vf_opened_new(vf_fs fs, vf_file file, int flags) {
    vf_opened *opened = vf_heap_allocate(sizeof *opened);
    *opened = (vf_opened){
        .fs = fs, .file = file, .users = 1, .flags = flags, .provider_appends = flags & O_APPEND};
    vf_lock_library();
    vf_list_append(&open_files, &opened->link);
    vf_unlock_library();
    return opened;
}

vf_reply vf_names_seek(vf_names *names, int64_t position) {
    if (position < 0) return -EINVAL;
    if (position == 0) names->names.count = 0;
    names->next = (size_t)position;
    return position;
}

static void free_opened(vf_opened *opened) {
    if (opened->listed.names.items) vf_text_free(&opened->listed.names);
    vf_heap_free(opened);
}

vf_reply vf_opened_release(vf_opened *opened, vf_reply answer) {
    vf_lock_library();
    const bool is_last = --opened->users == 0;
    if (is_last) vf_list_remove(&opened->link);
    vf_unlock_library();
    if (!is_last) return answer;
    if (vf_lock_count) vf_unlock_file(opened, true);
    const vf_file file = opened->file;
    free_opened(opened);
    const int error = vf_file_close(file);
    return answer ? answer : error;
}

/* A file is disposed already if it outlived its round of a loop over power cuts. */
static void close_all_files(void) {
    for (vf_link *link = open_files.next; link != &open_files;) {
        vf_opened *opened = VF_CONTAINER(vf_opened, link, link);
        link = link->next;
        vf_file_dispose(opened->file);
        free_opened(opened);
    }
    vf_list_init(&open_files);
}

/* ---- Descriptors ---- */

enum { SPARE_LIMIT = 64 };

typedef struct {
    vf_opened *opened;
    bool is_random, closes_on_exec, is_excused;
    bool covers_real; /* It is 0, 1 or 2, and the runner and the sanitizers still have the real one.
                       */
} descriptor;

static VF_ARRAY(descriptor) descriptors;
atomic_int vf_relay_count;

/* These numbers were closed but are still reserved, which saves two system calls for each file. */
static uint64_t spare_numbers;

static uint64_t spare_bit(int fd) {
    return fd >= VF_STANDARD_COUNT && fd < SPARE_LIMIT ? UINT64_C(1) << fd : 0;
}

static void drop_spares(void) {
    for (; spare_numbers; spare_numbers &= spare_numbers - 1) close(__builtin_ctzll(spare_numbers));
}

void vf_descriptors_drop_spares(void) {
    vf_lock_library();
    drop_spares();
    vf_unlock_library();
}

static bool is_standard(vf_reply fd) { return fd >= 0 && fd < VF_STANDARD_COUNT; }

/* Gives the answer of a call that has made a descriptor. Hold no lock. */
static vf_reply with_its_stream(vf_reply fd) {
    if (is_standard(fd)) vf_upward->follow_standard((int)fd);
    return fd;
}

/* Refuses a provider's file as a standard descriptor, if stdio could not follow it there. */
static vf_reply check_number(int fd) {
    return is_standard(fd) && !VF_HAS_STAND_INS
               ? vf_refuse_call("on musl, a redirected file cannot become descriptor 0, 1 or 2")
               : fd;
}

/* The same for a descriptor that the kernel has just given, or -1. */
static vf_reply keep_number(int fd) {
    const vf_reply answer = fd < 0 ? -errno : check_number(fd);
    if (fd >= 0 && answer < 0) close(fd);
    return answer;
}

static descriptor find_descriptor(int fd) {
    return fd >= 0 && (size_t)fd < descriptors.count ? descriptors.items[fd] : (descriptor){0};
}

static descriptor look_up(int fd) {
    vf_lock_library();
    const descriptor found = find_descriptor(fd);
    vf_unlock_library();
    return found;
}

/* Gives the file that the number stood for, whose use the caller must release without the lock. */
static vf_opened *assign(int fd, descriptor value) {
    while (descriptors.count <= (size_t)fd) VF_PUSH(descriptors, (descriptor){0});
    vf_opened *before = descriptors.items[fd].opened;
    descriptors.items[fd] = value;
    spare_numbers &= ~spare_bit(fd);
    return before;
}

static vf_reply reserve_number(void) {
    if (spare_numbers) return __builtin_ctzll(spare_numbers);
    return keep_number(open("/dev/null", O_PATH | O_CLOEXEC));
}

vf_reply vf_descriptors_check_room(void) {
    vf_lock_library();
    vf_reply fd = 0;
    if (!spare_numbers && (fd = vf_reply_of(open("/dev/null", O_PATH | O_CLOEXEC))) >= 0) {
        spare_numbers = spare_bit((int)fd);
        if (!spare_numbers) close((int)fd);
    }
    vf_unlock_library();
    return fd < 0 ? fd : 0;
}

vf_reply vf_descriptor_new(vf_opened *opened, bool closes_on_exec) {
    vf_lock_library();
    const vf_reply fd = reserve_number();
    if (fd >= 0) assign((int)fd, (descriptor){opened, .closes_on_exec = closes_on_exec});
    vf_unlock_library();
    return fd >= 0 ? with_its_stream(fd) : vf_opened_release(opened, fd);
}

vf_reply vf_descriptor_new_random(const char *device, int flags) {
    const int fd = open(device, flags & ~O_CREAT);
    if (fd < 0) return -errno;
    vf_lock_library();
    assign(fd, (descriptor){.is_random = true});
    vf_unlock_library();
    return fd;
}

bool vf_descriptor_is_random(int fd) { return look_up(fd).is_random; }

bool vf_descriptor_is_provided(int fd) { return look_up(fd).opened != NULL; }

void vf_descriptor_excuse(int fd) {
    if (vf_lock_depth > 0) return;
    vf_lock_library();
    if (find_descriptor(fd).opened) descriptors.items[fd].is_excused = true;
    vf_unlock_library();
}

static vf_reply pass_unless_spare(int fd) {
    return spare_numbers & spare_bit(fd) ? -EBADF : VF_PASS;
}

/* A signal handler that interrupted the library can only mean a real descriptor, such as a pipe. */
vf_reply vf_descriptor_hold(int fd, bool may_be_path, vf_opened **out) {
    if (fd < 0 || vf_lock_depth > 0 || (vf_origin_now() & VF_INTERRUPTING)) return VF_PASS;
    vf_relays_collect();
    vf_lock_library();
    vf_opened *opened = find_descriptor(fd).opened;
    const vf_reply answer = !opened                                    ? pass_unless_spare(fd)
                            : (opened->flags & O_PATH) && !may_be_path ? -EBADF
                                                                       : 0;
    if (answer == 0) *out = vf_opened_share(opened);
    vf_unlock_library();
    return answer;
}

static vf_reply release_descriptors_file(vf_opened *opened) {
    if (vf_lock_count && !(opened->flags & O_PATH)) vf_unlock_file(opened, false);
    return vf_opened_release(opened, 0);
}

static vf_reply close_descriptor(int fd, bool keeps_real) {
    vf_relays_collect();
    vf_lock_library();
    const descriptor found = find_descriptor(fd);
    const vf_reply answer = pass_unless_spare(fd);
    if (found.opened || found.is_random) assign(fd, (descriptor){0});
    if (found.opened) spare_numbers |= spare_bit(fd);
    if (found.opened && !spare_bit(fd) && !(keeps_real && found.covers_real)) close(fd);
    /* The number that comes free may be lower than the spare ones. */
    if (found.opened ? is_standard(fd) : answer == VF_PASS) drop_spares();
    vf_unlock_library();
    if (!found.opened) return answer;
    with_its_stream(fd);
    return release_descriptors_file(found.opened);
}

/* These give the rest of the path, or NULL if it does not start so or is NULL. */
static const char *past_text(const char *path, const char *text) {
    return path && strncmp(path, text, strlen(text)) == 0 ? path + strlen(text) : NULL;
}

static const char *past_number(const char *path, long *out) {
    char *end = NULL;
    if (path && *path >= '0' && *path <= '9') *out = strtol(path, &end, 10);
    return end;
}

const char *vf_within_own_process(const char *path) {
    const char *name = past_text(path, "/proc/");
    long id = 0;
    const char *rest = past_number(name, &id);
    if (rest && id != getpid() && id != vf_thread_id()) return NULL;
    if (!rest) rest = past_text(name, "self");
    if (!rest) rest = past_text(name, "thread-self");
    const char *in_thread = past_number(past_text(rest, "/task/"), &id);
    return in_thread ? in_thread : rest;
}

int vf_number_in_descriptor_path(const char *path) {
    if (!path || *path != '/' || !strstr(path, "/fd/")) return -1;
    const char *rest = vf_within_own_process(path);
    long number = -1;
    rest = past_number(past_text(rest ? rest : past_text(path, "/dev"), "/fd/"), &number);
    return rest && !*rest && number == (int)number ? (int)number : -1;
}

int vf_descriptor_named(const char *path) {
    const int fd = vf_number_in_descriptor_path(path);
    return fd >= 0 && vf_descriptor_is_provided(fd) ? fd : -1;
}

vf_reply vf_serve_close(int fd) { return close_descriptor(fd, false); }

vf_reply vf_descriptor_uncover(int fd) {
    return vf_descriptor_is_provided(fd) ? close_descriptor(fd, true) : 0;
}

vf_reply vf_serve_close_range(unsigned first, unsigned last, int flags) {
    enum { ONLY_ON_EXEC = 4 };
    if (flags & ONLY_ON_EXEC) return VF_PASS;
    vf_lock_library();
    const size_t count = descriptors.count;
    vf_unlock_library();
    for (unsigned fd = first; fd <= last && fd < count; fd++) vf_serve_close((int)fd);
    vf_descriptors_drop_spares();
    return VF_PASS;
}

/* The kernel duplicates the real descriptor, and so chooses the number and checks the arguments. */
static vf_reply duplicate_real(descriptor *copy, int fd, int to_fd, bool is_exact, int flags) {
    copy->covers_real = copy->is_excused = false;
    if (!is_exact) {
        const int made = fcntl(fd, flags ? F_DUPFD_CLOEXEC : F_DUPFD, to_fd);
        return copy->opened ? keep_number(made) : vf_reply_of(made);
    }
    if (!copy->opened || !is_standard(to_fd) || fd == to_fd)
        return vf_reply_of(dup3(fd, to_fd, flags));
    if (check_number(to_fd) < 0) return -ENOSYS;
    const descriptor old = find_descriptor(to_fd);
    copy->covers_real = old.opened ? old.covers_real : fcntl(to_fd, F_GETFD) >= 0;
    return copy->covers_real ? to_fd : vf_reply_of(dup3(fd, to_fd, flags));
}

/* Only glibc can list its streams. Hold no lock, since fflush takes the list's first. */
__attribute__((weak)) void _IO_list_lock(void), _IO_list_unlock(void);
__attribute__((weak)) FILE *_IO_iter_begin(void), *_IO_iter_next(FILE *stream);

static bool is_under_real_stream(int fd) {
    if (!_IO_iter_begin || fd < VF_STANDARD_COUNT) return false;
    _IO_list_lock();
    FILE *stream = _IO_iter_begin();
    while (stream && fileno(stream) != fd) stream = _IO_iter_next(stream);
    _IO_list_unlock();
    return stream != NULL;
}

static vf_reply duplicate(int fd, int to_fd, bool is_exact, int flags) {
    if (is_exact && vf_descriptor_is_provided(fd) && is_under_real_stream(to_fd))
        return vf_refuse_call("a stream that libc opened cannot move to a redirected file; "
                              "open that stream under the redirect");
    vf_relays_collect();
    vf_lock_library();
    descriptor copy = find_descriptor(fd);
    vf_opened *replaced = NULL;
    drop_spares();
    const vf_reply answer = duplicate_real(&copy, fd, to_fd, is_exact, flags);
    copy.closes_on_exec = flags & O_CLOEXEC;
    if (answer >= 0 && copy.opened) vf_opened_share(copy.opened);
    if (answer >= 0) replaced = assign((int)answer, copy);
    vf_unlock_library();
    if (replaced) release_descriptors_file(replaced);
    return with_its_stream(answer);
}

vf_reply vf_serve_dup(int fd) { return duplicate(fd, 0, false, 0); }

vf_reply vf_serve_dup3(int fd, int to_fd, int flags) { return duplicate(fd, to_fd, true, flags); }

vf_reply vf_serve_dup2(int fd, int to_fd) {
    return fd == to_fd ? VF_WITH_FILE_OR_PATH(opened, fd, fd) : duplicate(fd, to_fd, true, 0);
}

vf_reply vf_descriptor_control(int fd, int command, int argument) {
    if (command == F_DUPFD || command == F_DUPFD_CLOEXEC)
        return duplicate(fd, argument, false, command == F_DUPFD ? 0 : O_CLOEXEC);
    vf_lock_library();
    const descriptor found = find_descriptor(fd);
    vf_reply answer = pass_unless_spare(fd);
    if (found.opened) answer = command == F_GETFD && found.closes_on_exec ? FD_CLOEXEC : 0;
    if (found.opened && command == F_SETFD)
        descriptors.items[fd].closes_on_exec = argument & FD_CLOEXEC;
    vf_unlock_library();
    return answer;
}

/* ---- The end of the test ---- */

enum { MOST_DESCRIPTORS_NAMED = 10 };

static void describe_open_descriptor(vf_text *report, int fd, const vf_opened *opened) {
    const vf_impl *provider = &opened->file.impl->base;
    const bool is_gone =
        provider->is_disposed && provider->is_disposed(vf_file_as_resource(opened->file));
    const char *name = is_gone ? "" : vf_file_name(opened->file);
    vf_text_add(report, "the file ");
    vf_text_add_quoted(report, name, strlen(name));
    vf_text_printf(report, ", opened for %s, was left open as descriptor %d\n",
                   vf_access_mode(opened->flags) == O_RDONLY ? "reading" : "writing", fd);
}

static void report_open_descriptors(int count) {
    vf_text report = {0};
    size_t leaks = 0;
    for (int fd = 0; fd < count; fd++) {
        vf_opened *opened = NULL;
        if (look_up(fd).is_excused || vf_descriptor_hold(fd, true, &opened) != 0) continue;
        if (leaks++ < MOST_DESCRIPTORS_NAMED) describe_open_descriptor(&report, fd, opened);
        vf_opened_release(opened, 0);
    }
    if (leaks > MOST_DESCRIPTORS_NAMED)
        vf_text_printf(&report, "and %zu more\n", leaks - MOST_DESCRIPTORS_NAMED);
    if (leaks > 0) vf_report_unmet(VF_UNMET_RELEASE, NULL, "%s", report.items);
    vf_text_free(&report);
}

/* Confined code may still write to a number that was left open, so no real file may get it. */
void vf_descriptors_end(void) {
    report_open_descriptors((int)descriptors.count);
    vf_lock_library();
    for (int fd = 0; (size_t)fd < descriptors.count; fd++)
        if (descriptors.items[fd].opened && (fd <= STDERR_FILENO || !vf_may_have_survivors))
            close(fd);
    descriptors.count = 0;
    drop_spares();
    vf_unlock_library();
    close_all_files();
}
