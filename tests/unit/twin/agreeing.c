/* What the caller of a twin gets when its sides agree. */
#include <vfake/test.h>

#include <errno.h>
#include <math.h>
#include <pthread.h>
#include <unistd.h>

#include "store.h"

VF_SUITE("unit.twin.agreeing");

VF_TEST(each_call_reaches_both_and_gives_the_firsts_answer) {
    const store both = drifting_in("");
    store_put(both, "hello");
    VF_ASSERT_EQ(errno, 1);
    VF_ASSERT_EQ(fake->text, "hello");
    VF_ASSERT(store_text(both) == real->text);
    VF_ASSERT_EQ(store_stamp(both), 1);
    VF_ASSERT_EQ(store_rough(both), 1);
    VF_ASSERT_EQ(store_name(both), "one");
    VF_ASSERT(isnan(store_ratio(both)));
    VF_ASSERT_EQ(real->calls, 5);
    VF_ASSERT_EQ(fake->calls, 5);
}

VF_TEST(a_comparison_counts_as_an_assertion) { store_summarise(drifting_in("")); }

VF_TEST(outputs_are_written_once) {
    const store both = drifting_in("");
    char buffer[] = "......";
    int numbers[] = {10, 20, 30};
    VF_ASSERT_EQ(store_get(both, buffer, 5), 3);
    VF_ASSERT_EQ(buffer, "abc...");
    store_add_length(both, numbers, 2);
    store_add_length(both, NULL, 0);
    VF_ASSERT_ARRAY_EQ(numbers, 3, VF_ITEMS(int, 13, 23, 30));
}

VF_TEST(structs_agree_by_member_or_by_being_left_alone) {
    const store both = drifting_in("");
    summary out;
    VF_ASSERT(store_describe(both, &out));
    VF_ASSERT(out.label == real->text);
    store_put(both, "");
    out.label = vf_handle_to_pointer(8);
    VF_ASSERT(!store_describe(both, &out));
}

VF_TEST(resources_come_back_as_twins_and_go_in_as_each_sides_own) {
    const store both = drifting_in("");
    cursor more[2];
    VF_ASSERT_EQ(store_open(both, 0, &more[0]), 0);
    VF_ASSERT_EQ(store_open(both, 2, &more[1]), 0);
    VF_ASSERT_EQ(cursor_next(more[1]), 'c');
    VF_ASSERT_SAME(store_begin(both), more[0]);
    VF_ASSERT_EQ(store_owns(both, more[1], more, 2), 3);

    VF_ASSERT_EQ(store_open(both, 9, &more[1]), -1);
    VF_ASSERT_EQ(cursor_next(more[1]), 'c');
    store_close(both, &more[1]);
    VF_ASSERT_EQ(more[1].impl, NULL);
}

VF_TEST(a_failed_call_leaves_rubbish_in_an_output_alone) {
    cursor out = {7, vf_handle_to_pointer(8)};
    VF_ASSERT_EQ(store_open(drifting_in(""), 9, &out), -1);
    VF_ASSERT(out.handle == 7 && out.impl == vf_handle_to_pointer(8));
}

VF_TEST(disposal_goes_to_both) {
    const store both = drifting_in("");
    VF_ASSERT_OK(store_dispose(both));
    VF_ASSERT(real->disposals == 1 && fake->disposals == 1);
    VF_ASSERT_DISPOSED(both);
}

static int visits;

static int visit(char character) { return visits++ + (character == 'a'); }

VF_TEST(a_function_can_make_the_call_instead) {
    visits = 0;
    VF_ASSERT_EQ(store_each(drifting_in(""), visit), 201);
    VF_ASSERT_EQ(visits, 1);
}

VF_TEST(const_and_null_pointers_need_no_mark) {
    store_scribble(drifting_in(""), NULL, "x");
    VF_ASSERT_EQ(fake->calls, 1);
}

VF_TEST(a_twin_can_be_a_side_of_another) {
    test_store *third = test_store_new(3, "");
    const store all = twin_of_stores(drifting_in(""), store_of(third));
    VF_ASSERT_EQ(cursor_next(store_begin(all)), 'a');
    VF_ASSERT(real->calls == 1 && fake->calls == 1 && third->calls == 1);
}

VF_TEST(it_needs_two_resources) {
    const store one = store_of(test_store_new(1, ""));
    VF_ASSERT_PANICS(VF_ERR_INVALID, twin_of_stores(one, (store){0}));
    VF_ASSERT_PANICS(VF_ERR_INVALID, twin_of_stores(one, one));
}

static void *count_often(void *both) {
    for (int i = 0; i < 100; i++) store_count_up(*(store *)both);
    return NULL;
}

static void count_on_threads(store both, size_t count) {
    pthread_t threads[4];
    for (size_t i = 0; i < count; i++)
        VF_ASSERT_EQ(pthread_create(&threads[i], NULL, count_often, &both), 0);
    for (size_t i = 0; i < count; i++) pthread_join(threads[i], NULL);
}

VF_TEST(both_sides_see_threads_in_one_order) {
    const store both = drifting_in("");
    count_on_threads(both, 4);
    VF_ASSERT_EQ(store_count_up(both), 401);
}

static void *await_count(void *both) { return store_await(*(store *)both) ? both : NULL; }

VF_TEST(a_method_that_blocks_lets_others_in) {
    store both = drifting_in("");
    pthread_t waiter;
    VF_ASSERT_EQ(pthread_create(&waiter, NULL, await_count, &both), 0);
    usleep(20000);
    store_count_up(both);
    VF_ASSERT_EQ(pthread_join(waiter, NULL), 0);
}

VF_TEST(a_panic_in_a_provider_holds_no_thread_up) {
    const store both = drifting_in("");
    real->impl.stamp = fake->impl.stamp = NULL;
    VF_ASSERT_PANICS(VF_ERR_UNIMPLEMENTED, store_stamp(both));
    count_on_threads(both, 1);
    VF_ASSERT_EQ(store_count_up(both), 101);
}
