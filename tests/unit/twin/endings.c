/* What a twin compares besides values: panics, disposal, children, errno and stray writes. */
#include <vfake/factory.h>
#include <vfake/test.h>
#include <vfake/twin.h>

#include <errno.h>
#include <string.h>

#include "support/failure.h"
#include "support/watch.h"

VF_SUITE("unit.twin.endings");

// clang-format off
#define PORT_METHODS                                                                      \
    (int, poll), (bool, has_data), (const char *, label), (port, child), (void, release, (port, it)), \
    (void, read, (char *, buffer, VF_BYTES(size)), (size_t, size)), (void, flush)
// clang-format on
VF_RESOURCE(port, PORT_METHODS);
VF_TWIN(port, PORT_METHODS);

typedef struct {
    port_impl impl;
    int result, error;
    vf_status panic;
    vf_handle next_child, step, disposed;
    ptrdiff_t stray; /* `read` also writes at this offset. */
    char *kept;
} line;

static line *line_of(port self) { return VF_PROVIDER(line, self); }

static int poll_once(port self) {
    const line *it = line_of(self);
    if (it->panic) vf_panic(it->panic, "line %d is down", it->result);
    if (it->error) errno = it->error;
    return it->result;
}

static bool has_data(port self) { return poll_once(self) > 0; }

static const char *label(port self) {
    static char shared[2];
    shared[0] = (char)('a' + poll_once(self));
    return line_of(self)->result < 0 ? NULL : shared;
}

static port child(port self) {
    return (port){line_of(self)->next_child += line_of(self)->step, self.impl};
}
static void release(port self, port it) { line_of(self)->disposed = it.handle; }

static void read_into(port self, char *buffer, size_t size) {
    memset(buffer, 'a', size);
    buffer[line_of(self)->stray] = '\0';
    line_of(self)->kept = buffer;
}

static void flush(port self) { *line_of(self)->kept = 'z'; }

static vf_status dispose(vf_resource self) {
    line_of((port){0, (const void *)self.impl})->disposed = self.handle;
    return VF_OK;
}

static bool is_disposed(vf_resource self) {
    return line_of((port){0, (const void *)self.impl})->disposed == self.handle;
}

static line *sides[2];
static port both;

static void make_twin(void) {
    for (int i = 0; i < 2; i++)
        sides[i] = VF_NEW(
            line,
            {{.dispose = dispose}, poll_once, has_data, label, child, release, read_into, flush},
            .next_child = 10, .step = 1);
    both = port_twin_new((port){1, &sides[0]->impl}, (port){1, &sides[1]->impl});
    errno = 0;
}

VF_BEFORE_EACH { make_twin(); }

static void poll_both(void) { port_poll(both); }

VF_TEST(a_twin_gives_its_sides) {
    VF_ASSERT_PROVIDER(port_twin_first(both), &sides[0]->impl);
    VF_ASSERT_PROVIDER(port_twin_second(both), &sides[1]->impl);
    VF_ASSERT_PANICS(VF_ERR_INVALID, port_twin_first(port_twin_first(both)));
}

/* ---- Panics ---- */

VF_TEST(the_caller_gets_the_firsts_panic_if_both_panic_alike) {
    sides[0]->panic = sides[1]->panic = VF_ERR_IN_USE;
    sides[1]->result = 2;
    VF_ASSERT_PANICS(VF_ERR_IN_USE, port_poll(both));
    VF_ASSERT_EQ(vf_last_error(), "line 0 is down");
}

static void expect_a_panic(void) { VF_ASSERT_PANICS(VF_ERR_IN_USE, port_poll(both)); }

VF_TEST(a_panic_of_one_side_is_a_difference, .variants = "none,another") {
    sides[0]->panic = VF_ERR_IN_USE;
    sides[1]->panic = strcmp(vf_variant(), "none") == 0 ? VF_OK : VF_ERR_INVALID;
    VF_ASSERT_CONTAINS(failure_of(expect_a_panic),
                       vf_format("actual:   %s\n    expected: VF_ERR_IN_USE: line 0 is down",
                                 sides[1]->panic ? "VF_ERR_INVALID: line 0 is down" : "no panic"));
}

/* ---- Being disposed ---- */

static void dispose_both(void) { port_dispose(both); }
static void take_the_handle(void) { port_extract_handle(both); }

VF_TEST(a_second_side_that_cannot_say_it_is_disposed_differs) {
    sides[0]->impl.base.is_disposed = is_disposed;
    const char *said = failure_of(dispose_both);
    VF_ASSERT_CONTAINS(said, "port #1 is disposed on the first side, but not on the second");
    VF_ASSERT_CONTAINS(said, ".base.is_disposed");
}

VF_TEST(a_first_side_that_cannot_say_so_is_not_compared) {
    sides[1]->impl.base.is_disposed = is_disposed;
    VF_ASSERT_OK(port_dispose(both));
}

VF_TEST(a_side_that_was_disposed_behind_the_twin_differs_when_asked) {
    sides[0]->impl.base.is_disposed = sides[1]->impl.base.is_disposed = is_disposed;
    sides[1]->disposed = 1;
    VF_ASSERT_CONTAINS(failure_of(take_the_handle),
                       "disposed on the second side, but not on the first");
}

/* ---- Children ---- */

static void take_two_children(void) { port_child(both), port_child(both); }

VF_TEST(a_child_that_only_one_side_gives_again_differs, .variants = "first,second") {
    const bool is_first = strcmp(vf_variant(), "first") == 0;
    sides[!is_first]->step = 0;
    VF_ASSERT_CONTAINS(
        failure_of(take_two_children),
        is_first ? "actual:   a new resource\n    expected: the same resource as before, port #2"
                 : "actual:   the same resource as before, port #2\n    expected: a new resource");
}

VF_TEST(a_handle_may_be_used_anew_once_it_is_disposed) {
    sides[0]->step = 0;
    const port old = port_child(both);
    VF_ASSERT_OK(port_dispose(old));
    VF_ASSERT(!port_equal(port_child(both), old));
}

VF_TEST(or_once_the_other_side_says_that_it_is_gone) {
    sides[0]->step = 0;
    sides[1]->impl.base.is_disposed = is_disposed;
    const port old = port_child(both);
    port_release(both, old);
    VF_ASSERT(!port_equal(port_child(both), old));
}

VF_TEST(one_side_may_have_other_children_in_another_twin) {
    sides[0]->step = 0;
    const port other = port_twin_new(port_twin_first(both), (port){2, &sides[1]->impl});
    VF_ASSERT(!port_equal(port_child(both), port_child(other)));
}

/* ---- Results and errno ---- */

static void ask_the_label(void) { port_label(both); }
static void ask_for_data(void) { port_has_data(both); }

VF_TEST(a_result_is_kept_before_the_other_side_runs) {
    sides[1]->result = 1;
    VF_ASSERT_CONTAINS(failure_of(ask_the_label), "actual:   \"b\"\n    expected: \"a\"");
}

static const struct {
    const char *name;
    void (*body)(void);
    int result, errors[2];
    bool differs;
} errors[] = {
    {"minus one with another error", poll_both, -1, {EAGAIN, EIO}, true},
    {"minus one with none", poll_both, -1, {EAGAIN, 0}, true},
    {"NULL with none", ask_the_label, -1, {ENOENT, 0}, true},
    {"false with another error", ask_for_data, 0, {EAGAIN, EIO}, true},
    {"false with none", ask_for_data, 0, {EAGAIN, 0}, false},
    {"a negative errno with none", poll_both, -ENOENT, {ENOENT, 0}, false},
    {"success", poll_both, 0, {EAGAIN, EIO}, false},
};

VF_TEST(errno_is_the_callers_unless_the_first_side_sets_it) {
    errno = EDOM;
    port_poll(both);
    VF_ASSERT_EQ(errno, EDOM);
}

static void poll_with_stale_errno(void) { errno = EAGAIN, port_poll(both); }

VF_TEST(a_stale_errno_hides_no_difference) {
    sides[0]->result = sides[1]->result = -1;
    sides[0]->error = EAGAIN;
    VF_ASSERT_CONTAINS(failure_of(poll_with_stale_errno), "actual:   as before the call");
}

VF_TEST_EACH(errno_counts_after_a_failure, errors) {
    for (int i = 0; i < 2; i++) sides[i]->result = row->result, sides[i]->error = row->errors[i];
    const char *said = failure_of(row->body);
    if (row->differs)
        VF_ASSERT_CONTAINS(said, "the call failed, and errno differs");
    else
        VF_ASSERT_EQ(said, NULL);
}

/* ---- Stray writes. ASan and valgrind report these themselves. ---- */

static char room[6];

static void read_four(void) { port_read(both, strcpy(room, "<...>") + 1, 3); }

VF_TEST(a_side_that_writes_outside_its_buffer_fails,
        .variants = "first past,second past,second before") {
    if (vf_heap_is_checked()) vf_skip("the checker ends the test");
    const bool is_past = strstr(vf_variant(), "past"), is_second = strstr(vf_variant(), "second");
    sides[is_second]->stray = is_past ? 3 : -1;
    VF_ASSERT_CONTAINS(failure_of(read_four),
                       vf_format("the %s side wrote %s the 3 bytes of buffer",
                                 is_second ? "second" : "first", is_past ? "past" : "before"));
    VF_ASSERT(room[0] == '<' && room[4] == '>');
}

static void write_after_the_call(void) {
    make_twin();
    read_four();
    port_flush(both);
}

VF_TEST(a_side_that_keeps_its_buffer_fails) {
    if (vf_heap_is_checked()) vf_skip("the checker ends the test");
    VF_ASSERT_CONTAINS(outcome_of(write_after_the_call)->report,
                       "wrote to buffer after port.read had returned");
}
