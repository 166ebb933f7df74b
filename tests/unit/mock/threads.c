#include <pthread.h>
#include <time.h>

#include "camera.h"
#include "support/failure.h"

VF_SUITE("unit.mock.threads");

enum { THREADS = 4, CALLS = 5000, ONE_OFFS = 1000 };

typedef struct {
    camera cam;
    pthread_t thread;
    int number;
    long total;
} worker;

static void *zoom_often(void *context) {
    worker *self = context;
    for (uint64_t i = 0; i < CALLS; i++) {
        self->total += camera_zoom(self->cam, self->number, i);
        camera_send(self->cam, "data", 4);
    }
    return NULL;
}

static bool calls_the_mock(const void *argument, void *cam) {
    camera_follow(*(camera *)cam, *(camera *)cam);
    return *(const int *)argument >= 0;
}

VF_TEST(no_call_is_lost_and_no_stub_answers_too_often) {
    camera_mock *mock = camera_mock_new();
    camera cam = camera_create_custom(1, &mock->impl);
    VF_STUB(mock->zoom, .returns = 0);
    for (int i = 0; i < ONE_OFFS; i++)
        VF_STUB(mock->zoom, .when.level = VF_WHERE(calls_the_mock, &cam), .times = 1, .returns = 1);
    worker workers[THREADS];
    for (int i = 0; i < THREADS; i++) {
        workers[i] = (worker){.cam = cam, .number = i};
        VF_ASSERT_EQ(pthread_create(&workers[i].thread, NULL, zoom_often, &workers[i]), 0);
    }
    VF_ASSERT_CALLED_WITHIN(mock->zoom, 10, 20, .level = VF_WHERE(calls_the_mock, &cam));
    VF_ASSERT_LT(VF_CALL(mock->zoom, 9).level, THREADS);
    VF_ASSERT_CALLED_WITHIN(mock->send, THREADS * CALLS, 20, .data = VF_EQ("data"));

    long total = 0;
    for (int i = 0; i < THREADS; i++) {
        pthread_join(workers[i].thread, NULL);
        total += workers[i].total;
        VF_ASSERT_CALLED(mock->zoom, CALLS, .level = VF_EQ(i));
    }
    VF_ASSERT_EQ(total, ONE_OFFS);
}

static void *save_once(void *cam) {
    camera_save(*(camera *)cam, "from a thread");
    return NULL;
}

static int wait_for_another_thread(camera self, const char *path) {
    (void)path;
    pthread_t thread;
    return pthread_create(&thread, NULL, save_once, &self) || pthread_join(thread, NULL);
}

VF_TEST(does_holds_no_lock) {
    MOCK_CAMERA;
    VF_STUB(mock->save, .times = 2);
    VF_STUB(mock->load, .does = wait_for_another_thread);
    VF_ASSERT_EQ(camera_load(cam, ""), 0);
    VF_ASSERT_EQ(camera_load(cam, ""), 0);
}

VF_MOCK_FUNCTION(void, ring);

static void *ring_soon(void *unused) {
    nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    ring();
    return unused;
}

static void *ring_later(void *unused) {
    nanosleep(&(struct timespec){.tv_nsec = 50000000}, NULL);
    return ring_soon(unused);
}

VF_TEST(a_wait_lasts_until_the_call_comes) {
    pthread_t thread;
    VF_ASSERT_EQ(pthread_create(&thread, NULL, ring_later, NULL), 0);
    VF_ASSERT_CALLED_WITHIN(ring_mock, 1, 20);
    pthread_join(thread, NULL);
}

static void wait_for_three_rings(void) { VF_ASSERT_CALLED_WITHIN(ring_mock, 3, 0.02); }

VF_TEST(a_call_during_a_wait_counts_once) {
    pthread_t thread;
    ring();
    VF_ASSERT_EQ(pthread_create(&thread, NULL, ring_soon, NULL), 0);
    const char *report = failure_of(wait_for_three_rings);
    pthread_join(thread, NULL);
    VF_ASSERT_CONTAINS(report, "still waiting");
}
