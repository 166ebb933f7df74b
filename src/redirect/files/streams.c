/* Streams on descriptors that libc cannot use by itself. */
#include <stdio_ext.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "redirect/entry/ledger.h"
#include "redirect/files/files.h"
#include "redirect/time/time.h"

#ifdef __GLIBC__
enum { APPENDING_STARTS_AT_THE_END = true };
#define HOLD_CANCELLATION_AS_STDIO_DOES (void)0
#else
enum { APPENDING_STARTS_AT_THE_END = false };
#define HOLD_CANCELLATION_AS_STDIO_DOES VF_HOLD_CANCELLATION
#endif

typedef struct {
    vf_entry entry;
    FILE *stream;
    int fd; /* This is -1 once the test has ended. */
} own_stream;

static vf_table streams;

static bool put_back_standard(const FILE *stream);

static own_stream *own_stream_of(const FILE *stream) {
    return (own_stream *)(void *)vf_registry_find(&streams, stream);
}

bool vf_stream_is_provided(const FILE *stream) { return own_stream_of(stream) != NULL; }

/* ---- The descriptor, as the vf_file that vf_file_stream needs ---- */

static int descriptor_of(vf_file self) {
    return ((own_stream *)vf_handle_to_pointer(self.handle))->fd;
}

static ptrdiff_t stdio_read(vf_file self, void *buffer, size_t size) {
    HOLD_CANCELLATION_AS_STDIO_DOES;
    return (ptrdiff_t)vf_reply_of(vf_reroute_read(descriptor_of(self), buffer, size));
}

static ptrdiff_t stdio_write(vf_file self, const void *bytes, size_t size) {
    HOLD_CANCELLATION_AS_STDIO_DOES;
    return (ptrdiff_t)vf_reply_of(vf_reroute_write(descriptor_of(self), bytes, size));
}

static int64_t stdio_seek(vf_file self, int64_t offset, vf_seek_origin origin) {
    static const int whence[] = {
        [VF_SEEK_SET] = SEEK_SET, [VF_SEEK_CUR] = SEEK_CUR, [VF_SEEK_END] = SEEK_END};
    return vf_reply_of(vf_reroute_lseek(descriptor_of(self), offset, whence[origin]));
}

static int stdio_close(vf_file file) {
    VF_HOLD_CANCELLATION;
    own_stream *self = vf_handle_to_pointer(file.handle);
    const int fd = self->fd;
    const bool is_stand_in = put_back_standard(self->stream);
    if (self->stream) vf_registry_remove(&streams, &self->entry);
    vf_heap_free(self);
    return (int)(is_stand_in ? vf_descriptor_uncover(fd) : vf_reply_of(vf_reroute_close(fd)));
}

/* ASan hides a stream's cookie from its own search, and would call it a leak at exit. */
static FILE *stream_that_may_stay_open(vf_file file, const char *mode) {
    VF_EXCUSE_NEW_BLOCKS;
    return vf_file_stream(file, mode);
}

/* The stream takes over the descriptor. */
static vf_reply new_stream(int fd, const char *mode) {
    static const vf_file_impl impl = {
        .read = stdio_read, .write = stdio_write, .seek = stdio_seek, .close = stdio_close};
    own_stream *self = vf_heap_allocate(sizeof *self);
    *self = (own_stream){.fd = fd};
    const vf_file file = vf_file_create_custom(vf_handle_from_pointer(self), &impl);
    self->stream = stream_that_may_stay_open(file, mode);
    if (!self->stream) return stdio_close(file), -ENOMEM;
    vf_registry_add(&streams, &self->entry, self->stream);
    return vf_reply_pointer(self->stream);
}

/* ---- stdin, stdout and stderr, once their descriptors stand for providers' files ----
 *
 * libc's own streams would go on using the kernel's descriptors. So each variable is pointed at a
 * stand-in, which is a stream of the redirect's. Code may have kept the old pointer, as std::cout
 * does. That stream is moved to a relay: a file in memory that is emptied into the provider before
 * the next call on any file, or that holds a copy of the input. */

#ifdef __GLIBC__

/* A relay keeps clear of the numbers that the code expects to get. */
enum { FIRST_RELAY = 200, RELAYED_AT_ONCE = 4096 };

typedef struct {
    _Atomic(FILE *) displaced;
    _Atomic(FILE *) stand_in;
    atomic_int relay; /* It is 0 if there is none. */
} standard_stream;

static standard_stream standard_streams[VF_STANDARD_COUNT];
static VF_THREAD_LOCAL bool is_relaying;

static FILE **variable_of(int fd) { return fd == 0 ? &stdin : fd == 1 ? &stdout : &stderr; }

/* Gives 0, 1 or 2 for a standard stream, by its old pointer or its stand-in, and otherwise -1. */
static int standard_descriptor_of(const FILE *stream) {
    for (int fd = 0; stream && fd < VF_STANDARD_COUNT; fd++)
        if (stream == *variable_of(fd) || stream == standard_streams[fd].displaced) return fd;
    return -1;
}

static FILE *stand_in_for(const FILE *stream) {
    const int fd = standard_descriptor_of(stream);
    return fd < 0 ? NULL : standard_streams[fd].stand_in;
}

static void collect_relay(int fd) {
    const standard_stream *self = &standard_streams[fd];
    FILE *displaced = self->displaced;
    if (!displaced || !self->relay) return;
    char bytes[RELAYED_AT_ONCE];
    int64_t done = 0;
    flockfile(displaced);
    for (int64_t count; (count = pread(self->relay, bytes, sizeof bytes, done)) > 0;
         done += count) {
        count = VF_QUIETLY(vf_serve_write(fd, bytes, (size_t)count));
        if (count > 0) continue;
        displaced->_flags |= _IO_ERR_SEEN;
        done++;
        break;
    }
    if (done > 0) (void)!ftruncate(self->relay, 0);
    funlockfile(displaced);
}

void vf_relays_collect_now(void) {
    if (is_relaying) return;
    VF_HOLD_CANCELLATION;
    is_relaying = true;
    collect_relay(STDOUT_FILENO);
    collect_relay(STDERR_FILENO);
    is_relaying = false;
}

/* Flushes the stream if it is an old pointer, or each of those for NULL, and empties the relays. */
static void flush_relays(const FILE *stream) {
    for (int fd = STDOUT_FILENO; fd < VF_STANDARD_COUNT; fd++) {
        const standard_stream *self = &standard_streams[fd];
        if (self->relay && (!stream || stream == self->displaced)) fflush(self->displaced);
    }
    vf_relays_collect();
}

/* The program takes a stand-in and the old pointer for one stream. */
static void flush_other_pointer(const FILE *stream) {
    const int fd = standard_descriptor_of(stream);
    const standard_stream *self = &standard_streams[fd > STDIN_FILENO ? fd : STDOUT_FILENO];
    if (fd > STDIN_FILENO && self->stand_in)
        fflush(stream == self->stand_in ? self->displaced : self->stand_in);
}

static vf_reply copy_input(const vf_opened *opened, int relay) {
    const vf_file file = vf_file_bypass(opened->file);
    char bytes[RELAYED_AT_ONCE];
    for (int64_t at = 0, count; (count = vf_file_pread(file, bytes, sizeof bytes, at)) > 0;
         at += count)
        if (write(relay, bytes, (size_t)count) < 0) break;
    return lseek(relay, vf_file_seek(file, 0, VF_SEEK_CUR), SEEK_SET);
}

static void start_relay(int fd) {
    standard_stream *self = &standard_streams[fd];
    FILE *displaced = self->displaced;
    if (displaced->_fileno != fd) return;
    const int memory = memfd_create("vfake", MFD_CLOEXEC);
    const int relay = fcntl(memory, F_DUPFD_CLOEXEC, FIRST_RELAY);
    close(memory);
    if (relay < 0) {
        vf_refuse_call("no descriptor is left for the standard stream");
        return;
    }
    if (fd == STDIN_FILENO) VF_WITH_FILE(opened, fd, VF_QUIETLY(copy_input(opened, relay)));
    fcntl(relay, F_SETFL, O_APPEND);
    displaced->_fileno = relay;
    self->relay = relay;
    vf_relay_count++;
}

static void end_relay(int fd) {
    standard_stream *self = &standard_streams[fd];
    if (!self->relay) return;
    FILE *displaced = self->displaced;
    displaced->_fileno = fd;
    if (fd == STDIN_FILENO) __fpurge(displaced), clearerr(displaced);
    close(atomic_exchange(&self->relay, 0));
    vf_relay_count--;
}

static void start_stand_in(int fd) {
    standard_stream *self = &standard_streams[fd];
    FILE **variable = variable_of(fd);
    const vf_reply stream = new_stream(fd, fd == STDIN_FILENO ? "r" : "w");
    if (stream < 0) return;
    self->stand_in = vf_handle_to_pointer((vf_handle)stream);
    if (fd == STDERR_FILENO) setvbuf(self->stand_in, NULL, _IONBF, 0);
    if (fd != STDIN_FILENO) fflush(*variable);
    self->displaced = *variable;
    *variable = self->stand_in;
}

void vf_standard_follow(int fd) {
    end_relay(fd);
    if (!vf_descriptor_is_provided(fd)) return;
    if (!standard_streams[fd].displaced) start_stand_in(fd);
    if (standard_streams[fd].displaced) start_relay(fd);
}

/* If the stream is a stand-in, this gives its variable the old pointer again, and gives true. */
static bool put_back_standard(const FILE *stream) {
    for (int fd = 0; stream && fd < VF_STANDARD_COUNT; fd++) {
        standard_stream *self = &standard_streams[fd];
        if (stream != self->stand_in) continue;
        flush_relays(self->displaced);
        end_relay(fd);
        *variable_of(fd) = atomic_exchange(&self->displaced, NULL);
        self->stand_in = NULL;
        return true;
    }
    return false;
}

#else

static int standard_descriptor_of(const FILE *stream) { return (void)stream, -1; }

static FILE *stand_in_for(const FILE *stream) { return (void)stream, NULL; }

void vf_relays_collect_now(void) {}

static void flush_relays(const FILE *stream) { (void)stream; }

static void flush_other_pointer(const FILE *stream) { (void)stream; }

void vf_standard_follow(int fd) { (void)fd; }

static bool put_back_standard(const FILE *stream) { return (void)stream, false; }

#endif

/* ---- Opening and closing ---- */

/* Gives the flags of open for a mode of fopen, or -EINVAL. */
static int flags_of_mode(const char *mode) {
    if (!*mode || !strchr("rwa", *mode)) return -EINVAL;
    const size_t letters = strcspn(mode, ",");
    return (memchr(mode, '+', letters) ? O_RDWR
            : *mode == 'r'             ? O_RDONLY
                                       : O_WRONLY) |
           (*mode == 'r' ? 0 : O_CREAT | (*mode == 'w' ? O_TRUNC : O_APPEND)) |
           (memchr(mode, 'x', letters) ? O_EXCL : 0) | (memchr(mode, 'e', letters) ? O_CLOEXEC : 0);
}

static void find_start(int fd, int flags) {
    if (APPENDING_STARTS_AT_THE_END && (flags & O_APPEND) && !(flags & O_RDWR))
        VF_WITH_FILE(opened, fd, vf_peek_position(opened, VF_SEEK_END));
}

static vf_reply open_with_mode(const char *path, const char *mode) {
    const int flags = flags_of_mode(mode);
    const vf_reply fd = flags < 0 ? flags : vf_serve_open(path, flags, 0666);
    if (fd >= 0) find_start((int)fd, flags);
    return fd;
}

vf_reply vf_serve_fopen(const char *path, const char *mode) {
    vf_reply fd = open_with_mode(path, mode);
    /* Code keeps such a stream to freopen it later, which only the redirect's streams allow. */
    if (fd == VF_PASS && path && strcmp(path, "/dev/null") == 0 && vf_files_are_redirected())
        fd = vf_reply_of(open(path, flags_of_mode(mode), 0666));
    if (fd != VF_PASS || *mode != 'w' || !vf_real_files_have_other_times())
        return fd < 0 ? fd : new_stream((int)fd, mode);
    FILE *real = fopen(path, mode);
    if (!real) return -errno;
    vf_note_real_change(fileno(real), NULL);
    return vf_reply_pointer(real);
}

/* The file has no name that anyone could see, so the provider need not have a /tmp. */
vf_reply vf_serve_tmpfile(void) {
    const vf_fs fs = vf_redirected()->to.fs;
    if (!fs.impl) return VF_PASS;
    if (vf_files_are_gone()) return -ENOENT;
    char in_tmp[] = "/tmp/tmpfXXXXXX";
    const bool has_tmp = vf_peek_at_path(fs, "/tmp", true, &(vf_stat){0}) == 0;
    char *path = has_tmp ? in_tmp : in_tmp + strlen("/tmp/");
    const vf_reply fd = vf_serve_mkstemp(path);
    if (fd < 0) return fd;
    VF_WITH_PATH(found, AT_FDCWD, path, VF_TO_CHANGE,
                 VF_QUIETLY(vf_fs_unlink(vf_fs_bypass(fs), found.text)));
    return vf_serve_fdopen((int)fd, "w+");
}

FILE *vf_stream_for_wide_call(FILE *stream) {
    static FILE *libcs_null;
    if (vf_call_is_own() || !vf_stream_is_provided(stream)) return stream;
    VF_HOLD_CANCELLATION;
    vf_own_enter();
    const int fd = own_stream_of(stream)->fd;
    struct stat status, null;
    const bool is_null = !vf_descriptor_is_provided(fd) && fstat(fd, &status) == 0 &&
                         stat("/dev/null", &null) == 0 && status.st_rdev == null.st_rdev;
    vf_lock_library();
    if (is_null && !libcs_null) libcs_null = fopen("/dev/null", "r+e");
    FILE *chosen = is_null && libcs_null ? libcs_null : stream;
    vf_unlock_library();
    vf_own_leave();
    if (is_null && !__fwritable(stream)) getc(stream); /* This sets the stream's end of file. */
    return chosen;
}

static vf_reply adopt_file(vf_opened *opened, int fd, int flags) {
    const int access = vf_access_mode(opened->flags);
    if (flags < 0 || (access != O_RDWR && access != vf_access_mode(flags))) return -EINVAL;
    opened->flags |= flags & O_APPEND;
    find_start(fd, flags);
    return 0;
}

vf_reply vf_serve_fdopen(int fd, const char *mode) {
    const vf_reply error =
        vf_descriptor_is_random(fd)
            ? 0
            : VF_WITH_FILE(opened, fd, adopt_file(opened, fd, flags_of_mode(mode)));
    return error ? error : new_stream(fd, mode);
}

vf_reply vf_serve_fflush(FILE *stream) {
    flush_other_pointer(stream);
    flush_relays(stream);
    vf_note_real_flush(stream);
    return VF_PASS;
}

vf_reply vf_serve_fclose(FILE *stream) {
    FILE *stand_in = stand_in_for(stream);
    if (stand_in) return vf_reply_of(fclose(stand_in));
    if (!own_stream_of(stream)) vf_descriptors_drop_spares();
    vf_note_real_flush(stream);
    return VF_PASS;
}

vf_reply vf_serve_fileno(FILE *stream) {
    if (stand_in_for(stream)) return standard_descriptor_of(stream);
    const own_stream *self = own_stream_of(stream);
    return !self ? VF_PASS : self->fd < 0 ? -EBADF : self->fd;
}

/* A stream that was left open stays valid, since a library may still point at it, but every call on
 * it fails. One on a real device goes on working. */
void vf_streams_end(void) {
    for (vf_entry *entry = vf_table_next(&streams, NULL), *next; entry; entry = next) {
        next = vf_table_next(&streams, entry);
        own_stream *self = (own_stream *)(void *)entry;
        if (!stand_in_for(self->stream) && vf_descriptor_is_provided(self->fd)) {
            __fpurge(self->stream);
            self->fd = -1;
        }
    }
#ifdef __GLIBC__
    for (int fd = 0; fd < VF_STANDARD_COUNT; fd++)
        if (standard_streams[fd].stand_in) VF_QUIETLY(fclose(standard_streams[fd].stand_in));
#endif
}

/* ---- freopen ---- */

/* No function changes a stream's mode. In glibc and in musl, a FILE begins with these flags. */
static void set_stream_access(FILE *stream, int flags) {
    enum { NO_READS = 4, NO_WRITES = 8 };
    unsigned *bits = (unsigned *)(void *)stream;
    const int access = vf_access_mode(flags);
    *bits = (*bits & ~(unsigned)(NO_READS | NO_WRITES)) | (access == O_WRONLY ? NO_READS : 0U) |
            (access == O_RDONLY ? NO_WRITES : 0U);
}

static vf_reply copy_path(const vf_opened *opened, char *out) {
    vf_path path;
    const vf_reply error = vf_path_of_opened(&path, opened);
    if (!error) strcpy(out, path.text);
    return error;
}

/* Opens the file under the number `fd`, or under a new one if that is -1. With no path, it opens
 * the file of `fd` again. */
static vf_reply open_as(int fd, const char *path, const char *mode) {
    char own_path[VF_PATH_SIZE];
    vf_reply made = path ? 0 : VF_WITH_FILE(opened, fd, copy_path(opened, own_path));
    if (made) return made == VF_PASS ? -EBADF : made;
    if (!path) path = own_path;
    const int flags = flags_of_mode(mode);
    made = open_with_mode(path, mode);
    if (made == VF_PASS) made = vf_reply_of(open(path, flags, 0666));
    if (made < 0 || fd < 0 || made == fd) return made;
    const vf_reply answer = VF_QUIETLY(vf_serve_dup3((int)made, fd, flags & O_CLOEXEC));
    VF_QUIETLY(vf_reroute_close((int)made));
    return answer;
}

static vf_reply start_afresh(FILE *stream, const char *mode) {
    VF_QUIETLY(fseek(stream, 0, SEEK_CUR));
    set_stream_access(stream, flags_of_mode(mode));
    clearerr(stream);
    return vf_reply_pointer(stream);
}

static void empty_stream(FILE *stream) {
    fflush(stream);
    flush_relays(NULL);
    __fpurge(stream);
}

/* A failure to open a path leaves the stream without a file, as glibc's does. */
static vf_reply reopen_own(own_stream *self, const char *path, const char *mode) {
    empty_stream(self->stream);
    const vf_reply fd = open_as(self->fd, path, mode);
    if (fd < 0 && !path) return fd;
    if (fd < 0) VF_QUIETLY(vf_reroute_close(self->fd));
    self->fd = fd < 0 ? -1 : (int)fd;
    return fd < 0 ? fd : start_afresh(self->stream, mode);
}

/* A failure leaves the stream as it was, because the runner may need it. */
static vf_reply reopen_standard(FILE *stream, const char *path, const char *mode) {
    FILE *before = stand_in_for(stream);
    empty_stream(before ? before : stream);
    const vf_reply fd = open_as(standard_descriptor_of(stream), path, mode);
    FILE *stand_in = stand_in_for(stream);
    return fd < 0 ? fd : start_afresh(stand_in ? stand_in : stream, mode);
}

vf_reply vf_serve_freopen(const char *path, const char *mode, FILE *stream) {
    if (stand_in_for(stream)) return reopen_standard(stream, path, mode);
    own_stream *own = own_stream_of(stream);
    if (own) return reopen_own(own, path, mode);
    const bool only_reads = *mode == 'r' && !strchr(mode, '+');
    if (!path) return only_reads ? VF_PASS : vf_refuse_real_change(fileno(stream));
    if (!vf_files_are_redirected())
        return only_reads ? VF_PASS : vf_guard_real_change(AT_FDCWD, path);
    if (strcmp(path, "/dev/null") == 0) return VF_PASS;
    return standard_descriptor_of(stream) >= 0
               ? reopen_standard(stream, path, mode)
               : vf_refuse_call("a stream that libc opened cannot move to a redirected file; "
                                "close it, and call fopen");
}
