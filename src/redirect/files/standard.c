/* stdin, stdout and stderr, once their descriptors stand for providers' files.
 *
 * libc's own streams would go on using the kernel's descriptors. So each variable is pointed at a
 * stand-in, which goes through the redirect. Code may have kept the old pointer, as std::cout does.
 * That stream is moved to a relay: a file in memory that is emptied into the provider before the
 * next call on any file, or that holds a copy of the input. */
#include <stdio_ext.h>
#include <sys/mman.h>
#include <unistd.h>

#include "redirect/files/streams.h"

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

atomic_int vf_relay_count;

static FILE **variable_of(int fd) { return fd == 0 ? &stdin : fd == 1 ? &stdout : &stderr; }

int vf_standard_descriptor_of(const FILE *stream) {
    for (int fd = 0; stream && fd < VF_STANDARD_COUNT; fd++)
        if (stream == *variable_of(fd) || stream == standard_streams[fd].displaced) return fd;
    return -1;
}

FILE *vf_stand_in_for(const FILE *stream) {
    const int fd = vf_standard_descriptor_of(stream);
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

void vf_relays_flush(const FILE *stream) {
    for (int fd = STDOUT_FILENO; fd < VF_STANDARD_COUNT; fd++) {
        const standard_stream *self = &standard_streams[fd];
        if (self->relay && (!stream || stream == self->displaced)) fflush(self->displaced);
    }
    vf_relays_collect();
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
    const vf_reply stream = vf_stdio_new(fd, fd == STDIN_FILENO ? "r" : "w");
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

bool vf_standard_put_back(const FILE *stream) {
    for (int fd = 0; stream && fd < VF_STANDARD_COUNT; fd++) {
        standard_stream *self = &standard_streams[fd];
        if (stream != self->stand_in) continue;
        vf_relays_flush(self->displaced);
        end_relay(fd);
        *variable_of(fd) = atomic_exchange(&self->displaced, NULL);
        self->stand_in = NULL;
        return true;
    }
    return false;
}

void vf_standard_end(void) {
    for (int fd = 0; fd < VF_STANDARD_COUNT; fd++) {
        if (standard_streams[fd].stand_in) VF_QUIETLY(fclose(standard_streams[fd].stand_in));
    }
}

#else

/* musl's standard streams are constants, so no provider's file becomes a standard descriptor. */
atomic_int vf_relay_count;

int vf_standard_descriptor_of(const FILE *stream) { return (void)stream, -1; }

FILE *vf_stand_in_for(const FILE *stream) { return (void)stream, NULL; }

void vf_relays_collect_now(void) {}

void vf_relays_flush(const FILE *stream) { (void)stream; }

void vf_standard_follow(int fd) { (void)fd; }

bool vf_standard_put_back(const FILE *stream) { return (void)stream, false; }

void vf_standard_end(void) {}

#endif
