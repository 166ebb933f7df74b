/* What mocks do inside a death test counts in the test. */
#include <signal.h>
#include <stdlib.h>

#include "camera.h"
#include "verdict.h"

VF_SUITE("unit.mock.death");

typedef struct {
    const char *text;
} entry;
VF_STRUCT(entry, text);

VF_MOCK_STATIC(int, get);
VF_MOCK_STATIC(void, log_all, (const entry *, entries, VF_COUNTED(count)), (int, count),
               (const char *, tag, VF_STRING));

static void log_and_die(void) {
    log_all((entry[]){{vf_format("one")}, {NULL}, {vf_format("three")}}, 3, vf_format("tag"));
    raise(SIGKILL);
}

VF_TEST(calls_are_recorded_with_their_copies) {
    VF_LENIENT(get_mock);
    get();
    VF_ASSERT_DIES(SIGKILL, "", log_and_die());
    VF_ASSERT_IN_ORDER(VF_CALLS(get_mock),
                       VF_CALLS(log_all_mock,
                                .entries = VF_EQ_AS(entry, {"one"}, {NULL}, {"three"}),
                                .tag = VF_EQ("tag")));
}

static int get_nine(void) { return 9; }

VF_TEST(stubs_and_expectations_are_used_up) {
    VF_EXPECT(get_mock, .does = get_nine);
    VF_STUB(get_mock, .after = 2, .times = 1, .returns = 5);
    VF_STUB(get_mock, VF_RETURNS_EACH(1, 2));
    VF_ASSERT_EXITS(10, "", exit(get() + get()));
    VF_ASSERT_EQ(get(), 5);
    VF_ASSERT_EQ(get(), 2);
    VF_ASSERT_EQ(VF_RETURNED(get_mock, 0), 9);
    VF_ASSERT_EQ(VF_RETURNED(get_mock, 1), 1);
}

static int get_twice_over(void) { return 10 * get(); }

VF_TEST(a_call_inside_a_call_keeps_its_own_result) {
    VF_STUB(get_mock, .times = 1, .does = get_twice_over);
    VF_STUB(get_mock, .returns = 2);
    VF_ASSERT_EXITS(20, "", _Exit(get()));
    VF_ASSERT(VF_RETURNED(get_mock, 0) == 20 && VF_RETURNED(get_mock, 1) == 2);
}

VF_TEST(a_disposal_counts_through_two_levels) {
    MOCK_CAMERA;
    VF_ASSERT_EXITS(0, "", {
        VF_ASSERT_EXITS(0, "", _Exit((int)camera_dispose(cam)));
        _Exit(0);
    });
    VF_ASSERT_DISPOSED(cam);
    VF_ASSERT_CALLED(mock->dispose, 1);
}

static void use_a_mock_of_its_own(void) {
    MOCK_CAMERA;
    VF_STUB(mock->save, .times = 1);
    VF_STUB(get_mock, .returns = 3);
    _Exit(camera_save(cam, "a") + get());
}

VF_TEST(what_the_child_made_ends_with_it) {
    VF_ASSERT_EXITS(3, "", use_a_mock_of_its_own());
    VF_ASSERT_CALLED(get_mock, 1);
}

static void log_after_other_calls(void) {
    MOCK_CAMERA;
    camera_send(cam, "other bytes", 11);
    log_all(NULL, 0, vf_format("tag"));
    raise(SIGKILL);
}

VF_TEST(a_copy_needs_nothing_of_the_childs_memory) {
    VF_ASSERT_DIES(SIGKILL, "", log_after_other_calls());
    VF_ASSERT_EQ(VF_CALL(log_all_mock, 0).tag, "tag");
}

#if VF_DETAIL_HAS_FORK
#define UNMET "was made inside a death test, which ended before it was met"

FAILS(an_expectation_made_there_must_be_met_there, "VF_EXPECT(get_mock, .times = 2) " UNMET,
      VF_ASSERT_DIES(SIGKILL, "", {
          VF_EXPECT(get_mock, .times = 2);
          get();
          raise(SIGKILL);
      }))

FAILS(so_must_a_counted_stub, UNMET, VF_ASSERT_EXITS(1, "", {
          VF_STUB(get_mock, .times = 1);
          _Exit(1);
      }))

PASSES(a_nested_death_may_meet_it, VF_ASSERT_EXITS(1, "", {
           VF_EXPECT(get_mock);
           VF_ASSERT_EXITS(0, "", _Exit(get()));
           _Exit(1);
       }))
#endif
