// Calls that leave, and tests that fail. Destructors must run, and the other tests must go on.
#include <vfake/fakes/allocator.h>
#include <vfake/gtest.h>

#include <cstdlib>
#include <thread>
#include <unistd.h>

#include "board.h"
extern "C" {
#include "support/shell.h"
}

VF_MOCK_WRAP_NORETURN(exit, (int, status));

namespace {

// It calls a mock as it goes, as a C++ wrapper of a C resource does.
struct lamp {
    ~lamp() {
        delay(0);
        std::puts("the lamp went out");
    }
};

void blink_with_lamp() {
    const lamp lit;
    blink_forever();
}

template <class F> void for_ever_catching(F step) {
    for (;;) try {
            step();
        } catch (const std::exception &) {
        }
}

} // namespace

TEST(Leaving, RunsDestructorsOnBothSidesOfCCode) {
    VF_STUB(delay_mock, .after = 2, .leaves = true);
    VF_ASSERT_LEAVES(for_ever_catching(blink_with_lamp));
    VF_ASSERT_IN_ORDER(VF_CALLS(delay_mock, .ms = VF_EQ(500)),
                       VF_CALLS(delay_mock, .ms = VF_EQ(0)));
    EXPECT_EQ(delay_mock.count, 4u);
}

TEST(Leaving, NestsAndPassesCallables) {
    VF_STUB(
        delay_mock, .when.ms = VF_EQ(500), .does = [] {
            const lamp lit;
            VF_ASSERT_LEAVES(fatal(1));
            fatal(2);
        });
    VF_ASSERT_LEAVES(blink_forever(), "with %d", 2);
    EXPECT_EQ(fatal_mock.count, 2u);
    EXPECT_EQ(VF_LAST_CALL(delay_mock).ms, 0);
}

TEST(Leaving, JumpsWhereNoExceptionCanPass) {
    VF_STUB(delay_mock, .leaves = true);
    VF_ASSERT_LEAVES(blink_forever_without_unwind_tables());
    VF_ASSERT_LEAVES([]() noexcept { blink_forever(); }());
    VF_ASSERT_LEAVES(std::exit(3));
    VF_ASSERT_CALLED(exit_mock, 1, .status = VF_EQ(3));
    EXPECT_EQ(std::uncaught_exceptions(), 0);
    EXPECT_FALSE(std::current_exception());
}

TEST(Leaving, LetsOtherExceptionsBeCaught) {
    VF_ASSERT_LEAVES({
        EXPECT_THROW(throw 1, int);
        fatal(1);
    });
}

TEST(Skipping, ExcusesExpectations) {
    VF_EXPECT(delay_mock);
    GTEST_SKIP();
}

TEST(Dying, WorksInBothStyles) {
    VF_EXPECT(delay_mock);
    for (const char *style : {"fast", "threadsafe"}) {
        testing::GTEST_FLAG(death_test_style) = style;
        EXPECT_DEATH(camera_frames(camera{}), "panic: VF_ERR_INVALID");
    }
    testing::GTEST_FLAG(death_test_style) = "fast";
    EXPECT_EXIT((VF_STUB(exit_mock, .forwards = true), exit(3)), testing::ExitedWithCode(3), "");
    delay(1);
}

// ---- Each of these must fail, as failures.txt shows. The last test runs them. ----

#define FAILING(name) TEST(DISABLED_Failing, name)
#define GOES_NO_FURTHER std::puts("WRONG: the test went on")

FAILING(UnmetAndUnexpected) {
    VF_EXPECT(delay_mock, .when.ms = VF_EQ(1));
    delay(2);
}

FAILING(LeakAndUnusedStub) {
    vf_allocator_allocate(vf_fake_allocator_resource(vf_fake_allocator_new(nullptr)), 1);
    VF_STUB(delay_mock, .times = 1);
}

FAILING(Check) {
    const lamp lit;
    const item bolt{7, "bolt", "steel", nullptr, {1, 2, 3}, {}};
    VF_LENIENT(store_mock);
    store(&bolt, LINK_UP);
    VF_ASSERT_CALLED(store_mock, 1, .state = VF_EQ(LINK_DOWN));
    GOES_NO_FURTHER;
}

FAILING(MisusedMatchers) {
    const lamp lit;
    const vf_matcher with_nul = VF_FIELD(struct item, label, VF_EQ(std::string("a\0b", 3)));
    const auto takes_a_real = [](double) { return true; };
    VF_STUB(store_mock, .when.state = VF_WHERE(takes_a_real), .when.item = with_nul);
    GOES_NO_FURTHER;
}

FAILING(PredicateOfAnotherSize) {
    VF_STUB(delay_mock, .when.ms = VF_WHERE([](signed char) { return true; }));
    GOES_NO_FURTHER;
}

FAILING(PredicateOnAPointer) {
    VF_STUB(delay_mock, .when.ms = VF_WHERE([](const void *) { return true; }));
    GOES_NO_FURTHER;
}

FAILING(CheckInACallable) {
    const auto check = [] {
        const lamp lit;
        (void)VF_CALL(fatal_mock, 0);
        GOES_NO_FURTHER;
    };
    VF_STUB(delay_mock, .when.ms = VF_EQ(500), .leaves = true, .does = check);
    VF_ASSERT_LEAVES(blink_forever_without_unwind_tables());
}

FAILING(CheckInADestructor) {
    struct checker {
        ~checker() { VF_ASSERT_CALLED(delay_mock, 1); }
    } const checking;
}

FAILING(CheckOnAnotherThread) {
    std::thread([] { VF_ASSERT_CALLED(delay_mock, 1); }).join();
}

FAILING(ThrowingPredicate) {
    VF_STUB(delay_mock, .when.ms = VF_WHERE([](int) -> bool { throw 1; }));
    delay(1);
    std::thread([] { delay(2); }).join();
}

FAILING(ThrowingCleanUp) {
    vf_defer([](void *) { const lamp lit; }, nullptr);
    vf_defer([](void *) { throw 1; }, nullptr);
}

FAILING(NothingLeaves) { VF_ASSERT_LEAVES(delay(1), "after %d", 1); }

FAILING(SwallowedLeaving) {
    VF_STUB(delay_mock, .leaves = true);
    VF_ASSERT_LEAVES(for (;;) try { delay(1); } catch (...){});
}

FAILING(LeavingFromADestructor) {
    const lamp lit;
    VF_STUB(delay_mock, .leaves = true);
}

FAILING(FatalCall) {
    const lamp lit;
    fatal(1);
    GOES_NO_FURTHER;
}

FAILING(StuckLoop) {
    vf_limit_history(100000);
    for_ever_catching(blink_with_lamp);
}

FAILING(UnreadablePointer) {
    const lamp lit;
    store(reinterpret_cast<const item *>(0x100), {}); // NOLINT(performance-no-int-to-ptr)
    GOES_NO_FURTHER;
}

class DISABLED_FailingSetUp : public testing::Test {
    void SetUp() override { camera_frames(camera{}); }
    void TearDown() override { camera_move_to(camera_create_custom(1, &mock->impl), {}); }
    camera_mock *mock = camera_mock_new();
};

TEST_F(DISABLED_FailingSetUp, Panic) { GOES_NO_FURTHER; }

TEST(Failures, NameWhatIsRefused) {
    const shell_result result =
        shell("/proc/%d/exe --gtest_also_run_disabled_tests --gtest_filter='Refusals.*'", getpid());
    EXPECT_NE(std::string(result.output).find("is_ready() is forbidden"), std::string::npos);
    EXPECT_NE(std::string(result.output).find("the call passed NULL"), std::string::npos);
    EXPECT_NE(std::string(result.output).find("2 FAILED TESTS"), std::string::npos);
}

TEST(Failures, AreEachTheirOwnTests) {
    const shell_result result =
        shell("/proc/%d/exe --gtest_also_run_disabled_tests --gtest_filter='DISABLED_*' "
              "--gtest_print_time=0 --gtest_color=no 2>/dev/null | "
              "grep -E '^[^ ]|t fit|catch' | cut -c1-120",
              getpid());
    assert_golden(result.output, "tests/ecosystem/cpp_mocks/failures.txt");
}
