/* A signal that arrives in the middle of a mock's call. Reading a guarded page raises it. */
#include <signal.h>
#include <sys/mman.h>

#include "camera.h"
#include "support/growth.h"
#include "verdict.h"

VF_SUITE("unit.mock.interrupted");

VF_MOCK_STATIC(void, print, (const char *, text, VF_STRING));
VF_MOCK_STATIC(int, sense);

static char *guarded;
static camera cam;
static void (*call_in_handler)(void);
static volatile int answer;

static void call_a_function(void) { answer = sense(); }
static void call_a_method(void) { answer = camera_zoom(cam, 0, 0); }
static void dispose(void) { answer = (int)camera_dispose(cam); }

static void on_fault(int number) {
    (void)number;
    mprotect(guarded, 1, PROT_READ);
    call_in_handler();
}

static void print_the_guarded_page(void) {
    camera_mock *mock = camera_mock_new();
    cam = camera_create_custom(1, &mock->impl);
    VF_STUB(sense_mock, .returns = 5);
    VF_STUB(mock->zoom, .returns = 5);
    guarded = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    struct sigaction before;
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = on_fault}, &before);
    answer = -1;
    print(guarded);
    sigaction(SIGSEGV, &before, NULL);
    munmap(guarded, 1);
    vf_remark("failed at once: %d, disposed: %d", vf_test_failed(),
              cam.impl->base.is_disposed(camera_as_resource(cam)));
}

static const struct {
    const char *name;
    void (*call)(void);
    const char *mock;
} calls[] = {{"a_function", call_a_function, "sense"},
             {"a_method", call_a_method, "camera"},
             {"dispose", dispose, "camera"}};

VF_TEST_EACH(its_call_gets_zeroes_and_is_reported, calls) {
    if (is_under_a_checker()) vf_skip("a checker has its own handler");
    call_in_handler = row->call;
    const char *report = outcome_of(print_the_guarded_page)->report;
    VF_ASSERT_CONTAINS(report,
                       vf_format("a signal handler called the mock of %s while", row->mock));
    VF_ASSERT_CONTAINS(report, "failed at once: 1, disposed: 0");
    VF_ASSERT_EQ(answer, 0);
}
