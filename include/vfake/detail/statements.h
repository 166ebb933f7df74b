/* What the assertions that run a statement expand to. The statement may hold another of them, so
 * the arguments before it are kept under names made unique by `id`. */
#ifndef VFAKE_DETAIL_STATEMENTS_H
#define VFAKE_DETAIL_STATEMENTS_H

#include <setjmp.h>
#include <stdio.h>

#include <vfake/check/scope.h>
#include <vfake/detail/assert.h>
#include <vfake/detail/platform.h>

/* gcc warns of every local that lives across a setjmp, at the local's own line, though only those
 * that the statement changes are at risk. No narrower pragma reaches that line. */
#if !defined(__clang__)
#pragma GCC diagnostic ignored "-Wclobbered"
#endif

// clang-format off
#define VF_DETAIL_CHECK_STATEMENT(t, n, call) VF_DETAIL_SITE(t, n); call

/* The text is copied, since the statement may change it and a temporary would be gone. */
#define VF_DETAIL_KEPT_TEXT(x) vf_detail_kept_text(VF_DETAIL_TEXT(x), 0)

/* The arguments from the statement on, with `call` in the statement's place. */
#define VF_DETAIL_REPLACE_FIRST(call, ...) \
    VF_DETAIL_IF_NO_MORE(VF_DETAIL_SECOND(__VA_ARGS__, VF_DETAIL_NO_MORE), VF_DETAIL_CALL_ALONE, VF_DETAIL_CALL_AND_NOTE)(call, __VA_ARGS__)
#define VF_DETAIL_CALL_ALONE(call, statement) call
#define VF_DETAIL_CALL_AND_NOTE(call, statement, ...) call, __VA_ARGS__

/* The cleanup notices a return, a break or a goto out of the statement. */
#define VF_DETAIL_BEFORE_STATEMENT(id, text) \
    __attribute__((cleanup(vf_detail_abandon_assertion))) vf_detail_pending *vf_pending_##id = vf_detail_open_assertion(VF_HERE, text)
#define VF_DETAIL_AFTER_STATEMENT(id, text, call, ...) \
    vf_detail_close_assertion(&vf_pending_##id); VF_DETAIL_JUDGE_STATEMENT(text, call, __VA_ARGS__)
#define VF_DETAIL_JUDGE_STATEMENT(text, call, ...) \
    VF_DETAIL_ASSERTION(1, VF_DETAIL_CHECK_STATEMENT, text, VF_DETAIL_REPLACE_FIRST(call, __VA_ARGS__))

#define VF_DETAIL_PANICS(...) VF_DETAIL_PANICS_(__VA_ARGS__)
#define VF_DETAIL_PANICS_(id, text, status, ...)                                                   \
    do {                                                                                           \
        const long long vf_status_##id = VF_DETAIL_STATUS(status);                                 \
        VF_DETAIL_BEFORE_STATEMENT(id, text);                                                      \
        if (setjmp(*vf_detail_expect_panic()) == 0) (void)(VF_DETAIL_FIRST(__VA_ARGS__));          \
        VF_DETAIL_AFTER_STATEMENT(id, text, vf_detail_assert_panicked(&vf_site_, vf_status_##id), __VA_ARGS__); \
    } while (0)

#define VF_DETAIL_ENDS_PROCESS(...) VF_DETAIL_ENDS_PROCESS_(__VA_ARGS__)
#define VF_DETAIL_ENDS_PROCESS_(id, text, death, code, message, ...)                            \
    do {                                                                                           \
        const long long vf_code_##id = VF_DETAIL_INTEGER(code);                                    \
        const char *const vf_message_##id = VF_DETAIL_KEPT_TEXT(message);                          \
        if (vf_detail_death_fork()) {                                                              \
            __attribute__((cleanup(vf_detail_death_survived), unused)) char vf_alive_##id = 0;     \
            VF_DETAIL_FIRST(__VA_ARGS__);                                                          \
        }                                                                                          \
        VF_DETAIL_JUDGE_STATEMENT(text, vf_detail_assert_died(&vf_site_, death, vf_code_##id, vf_message_##id), __VA_ARGS__); \
    } while (0)

#define VF_DETAIL_PRINTS(...) VF_DETAIL_PRINTS_(__VA_ARGS__)
#define VF_DETAIL_PRINTS_(id, text, stream, expected, ...)                                         \
    do {                                                                                           \
        FILE *const vf_stream_##id = (stream);                                                     \
        const char *const vf_expected_##id = vf_detail_kept_text(VF_DETAIL_CHARS(expected));       \
        const struct vf_capture *const vf_capture_##id = vf_detail_capture_begin(vf_stream_##id);  \
        VF_DETAIL_BEFORE_STATEMENT(id, text);                                                      \
        VF_DETAIL_FIRST(__VA_ARGS__);                                                              \
        VF_DETAIL_AFTER_STATEMENT(id, text,                                                        \
            vf_detail_assert_same_text(&vf_site_, vf_detail_capture_end(VF_HERE, vf_capture_##id), vf_expected_##id), __VA_ARGS__); \
    } while (0)
// clang-format on

/* A copy that lasts until the test ends, or NULL for NULL. A NUL inside it is shown as \0. */
const char *vf_detail_kept_text(const char *text, vf_detail_extent extent);

jmp_buf *vf_detail_expect_panic(void);
bool vf_detail_assert_panicked(const vf_detail_site *site, long long status);

typedef enum VF_DETAIL_ENUM32 vf_detail_death {
    VF_DETAIL_BY_SIGNAL,
    VF_DETAIL_BY_EXIT
} vf_detail_death;

bool vf_detail_death_fork(void) VF_DETAIL_NEEDS_POSIX;
VF_DETAIL_NORETURN void vf_detail_death_survived(void *unused);
bool vf_detail_assert_died(const vf_detail_site *site, vf_detail_death death, long long code,
                           const char *message);

const struct vf_capture *vf_detail_capture_begin(FILE *stream) VF_DETAIL_NEEDS_OS;

/* Ends that capture, or with NULL the innermost. */
const char *vf_detail_capture_end(const char *place, const struct vf_capture *capture);

#endif
