/* What only mocks of functions need: wraps, mocks that hide a function of libc, and variadic
 * functions. */
#include <errno.h>

#include "mock/engine.h"
#include "port/code.h"

bool vf_detail_call_wrap(vf_detail_mocked *member, void *call, vf_detail_forward *to) {
    if (!vf_test_is_running() || vf_call_is_runners()) return vf_bypass_mock(member, to);
    return vf_detail_call_function(member, call, to);
}

/* ---- Mocks that hide a function of libc ---- */

/* The loader, libc and the C++ runtime need these before the first test and after the last. */
static const char allocator_functions[] =
    " aligned_alloc calloc free malloc memalign posix_memalign realloc ";

/* A program gets these from an archive, or needs them to find the others. */
static const char functions_out_of_reach[] = " at_quick_exit dladdr dlsym pthread_atfork ";

/* The search for a hidden function may itself call a mock, such as that of free. Such a call gets
 * zeroes. */
static VF_THREAD_LOCAL bool is_looking_for_libc;

static vf_detail_function look_for_libc(vf_detail_function mock, const char *name) {
    if (!VF_DETAIL_HAS_FORK) return NULL;
    is_looking_for_libc = true;
    const vf_detail_function found = vf_libc_function_behind(mock, name);
    is_looking_for_libc = false;
    return found;
}

/* The search's result is kept in the cover. If it found nothing, the mock's own address is kept. */
static vf_detail_function hidden_function(const vf_detail_mock_type *type) {
    if (!VF_DETAIL_HAS_FORK) return NULL;
    vf_detail_cover *cover = type->cover;
    vf_detail_function hidden = __atomic_load_n(&cover->hidden, __ATOMIC_RELAXED);
    if (!hidden && !is_looking_for_libc) {
        hidden = look_for_libc(cover->mock, type->signatures->name);
        __atomic_store_n(&cover->hidden, hidden ? hidden : cover->mock, __ATOMIC_RELAXED);
    }
    return hidden == cover->mock ? NULL : hidden;
}

/* This is for a mock that was called from inside vfake and seems to hide nothing. Either a signal
 * handler or a provider made the call, or the search can't find libc's functions in this build. */
static void refuse_if_out_of_reach(const vf_detail_mock_type *type) {
    static bool is_refusing;
    if (is_refusing) return;
    is_refusing = true;
    const char *name = type->signatures->name;
    if (!look_for_libc(NULL, "exit") || vf_is_name_listed(functions_out_of_reach, name)) {
        static const char advice[] = ", and in this build it can't get past the mock; use "
                                     "VF_MOCK_WRAP and link with -Wl,--wrap=";
        const char *const parts[] = {type->place, ": vfake needs libc's own ", name, advice, name,
                                     "\n"};
        for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) fputs(parts[i], stderr);
        _Exit(2);
    }
    is_refusing = false;
}

static bool is_needed_outside_tests(const vf_detail_mocked *member) {
    const char *name = member->function->signatures->name;
    if (vf_is_known_never_to_return(name)) return !vf_can_leave();
    return vf_is_name_listed(allocator_functions, name) &&
           !(member->method && member->method->stubs.oldest);
}

vf_detail_function vf_detail_call_for_libc(const vf_detail_mocked *member) {
    const bool is_in_test = vf_test_is_running();
    if (is_in_test && !vf_call_is_own() && !vf_recognise_runners_call) return NULL;
    const vf_detail_function hidden = hidden_function(member->function);
    if (hidden)
        return vf_call_is_runners() || (!is_in_test && is_needed_outside_tests(member)) ? hidden
                                                                                        : NULL;
    if (vf_call_is_own() && !is_in_test && !is_looking_for_libc)
        refuse_if_out_of_reach(member->function);
    return NULL;
}

bool vf_detail_call_public(vf_detail_mocked *member, void *call, vf_detail_forward *to) {
    if (!vf_call_is_own() && !vf_recognise_runners_call && vf_test_is_running())
        return vf_detail_call_function(member, call, to);
    const vf_detail_function libc = vf_detail_call_for_libc(member);
    if (!libc) return !is_looking_for_libc && vf_detail_call_function(member, call, to);
    *to = (vf_detail_forward){.function = libc};
    return true;
}

/* ---- Turning variadic arguments into fixed parameters ---- */

/* This holds a text that is too long for the thunk's room. A call that leaves never frees its text,
 * so the test's end frees those that are left. */
typedef struct {
    vf_link link;
    vf_detail_text_head head;
    char text[];
} long_text;

static vf_link long_texts = {&long_texts, &long_texts};

VF_TEST_STATE(bool, frees_long_texts);

static void free_long_text(long_text *text) {
    vf_list_remove(&text->link);
    vf_heap_free(text);
}

static void free_long_texts(void *unused) {
    (void)unused;
    vf_lock_library();
    while (!vf_list_is_empty(&long_texts))
        free_long_text(VF_CONTAINER(long_text, link, long_texts.next));
    *frees_long_texts() = false;
    vf_unlock_library();
}

static char *new_long_text(size_t size) {
    long_text *added = vf_heap_allocate(sizeof *added + size);
    vf_list_init(&added->link);
    if (vf_call_is_own() || !vf_current.outcome) return added->text;
    vf_lock_library();
    if (!*frees_long_texts()) vf_at_teardown(free_long_texts, NULL);
    *frees_long_texts() = true;
    vf_list_append(&long_texts, &added->link);
    vf_unlock_library();
    return added->text;
}

static vf_detail_text_head *head_of_formatted(const vf_detail_formatted *formatted) {
    return (vf_detail_text_head *)(void *)formatted->text - 1;
}

/* Makes a format that prints a text with NULs, given that text and 0. Only %c prints a NUL. To use
 * the one 0 several times, the format must number its arguments, which only POSIX allows. */
static char *new_onward_format(const char *text, size_t length) {
    const size_t first = strlen(text);
    const bool has_several = memchr(text + first + 1, 0, length - first - 1) != NULL;
    vf_text format = {0};
    vf_text_add(&format, has_several ? "%1$.0s" : "%.0s");
    for (const char *at = text; at < text + length; at++) {
        if (*at == '%') vf_text_add(&format, "%");
        if (*at)
            vf_text_add_bytes(&format, at, 1);
        else
            vf_text_add(&format, has_several ? "%2$c" : "%c");
    }
    char *kept = memcpy(new_long_text(format.count + 1), format.items, format.count + 1);
    vf_text_free(&format);
    return kept;
}

const char *vf_detail_onward_format(const char *text) {
    const char *onward = text ? vf_detail_head_of_text(text)->onward : NULL;
    if (!VF_DETAIL_HAS_FORK && onward && onward[1] == '1')
        vf_record_failure(
            NULL, "this platform's printf can't be handed a text with several NULs: stub the call");
    return onward ? onward : text ? "%s" : NULL;
}

__attribute__((cold)) static void report_failed_format(const vf_detail_mocked *member,
                                                       const char *format) {
    const vf_detail_mock_type *type = member->function;
    if (vf_call_is_own() || (type->wrap && !vf_current.outcome)) return;
    vf_record_failure(type->place, "%s cannot format \"%s\": %s", type->signatures->name, format,
                      strerror(errno));
}

VF_DETAIL_PRINTF(3, 0)
void vf_detail_format_begin(vf_detail_formatted *out, const vf_detail_mocked *member,
                            const char *format, va_list arguments) {
    out->text = format ? out->room : NULL;
    if (!format) return;
    const int saved_errno = errno;
    va_list again;
    va_copy(again, arguments);
    const int printed = vf_vsnprintf(out->room, sizeof out->room, format, arguments);
    const size_t length = printed < 0 ? 0 : (size_t)printed;
    if (printed < 0) {
        out->room[0] = '\0';
        report_failed_format(member, format);
    }
    if (length >= sizeof out->room) {
        out->text = new_long_text(length + 1);
        errno = saved_errno; /* The format may have %m. */
        vf_vsnprintf(out->text, length + 1, format, again);
    }
    va_end(again);
    const bool needs_onward = member->function->wrap && memchr(out->text, 0, length);
    *head_of_formatted(out) =
        (vf_detail_text_head){length, needs_onward ? new_onward_format(out->text, length) : NULL};
    errno = saved_errno;
}

static void release_long_text(char *text) {
    vf_lock_library();
    free_long_text(VF_CONTAINER(long_text, text, text));
    vf_unlock_library();
}

void vf_detail_format_end(const vf_detail_formatted *formatted) {
    if (!formatted->text) return;
    if (head_of_formatted(formatted)->onward)
        release_long_text(head_of_formatted(formatted)->onward);
    if (formatted->text != formatted->room) release_long_text(formatted->text);
}

/* This reads arguments that the caller may not have passed. They are only saved registers and words
 * of the caller's stack, which the real function will not look at either. */
__attribute__((no_sanitize("address"))) vf_detail_tail vf_detail_read_tail(va_list arguments) {
    vf_detail_tail tail;
    va_list reals;
    va_copy(reals, arguments);
    for (size_t i = 0; i < sizeof tail.words / sizeof *tail.words; i++)
        tail.words[i] = va_arg(arguments, void *);
    for (size_t i = 0; i < sizeof tail.reals / sizeof *tail.reals; i++)
        tail.reals[i] = va_arg(reals, double);
    va_end(reals);
    return tail;
}
