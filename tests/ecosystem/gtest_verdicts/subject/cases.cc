// A test's name says what its verdict must be.
#include <vfake/fakes/clock.h>
#include <vfake/fakes/fs.h>
#include <vfake/gtest.h>
#include <vfake/redirect.h>

#include <cstdlib>
#include <ctime>
#include <memory>
#include <sys/wait.h>
#include <unistd.h>
#include <utility>
#include <vector>

VF_MOCK_FUNCTION(void, motor, (int, speed));
VF_MOCK_FUNCTION(int, is_ready);
VF_MOCK_FUNCTION(pid_t, waitpid, (pid_t, child), (int *, status), (int, options));

static const int ready_at_start = is_ready();

TEST(Libc, StaticConstructorsCallPasses) {
    EXPECT_EQ(ready_at_start + int(is_ready_mock.count), 0);
}

TEST(Libc, UnmetClockExpectationFails) {
    VF_EXPECT(vf_spy_on_libc()->clock_gettime, .forwards = true);
}

TEST(Libc, TailCallToTheClockPasses) {
    static timespec now;
    VF_EXPECT(vf_spy_on_libc()->clock_gettime, .forwards = true);
    clock_gettime(CLOCK_MONOTONIC, &now);
}

TEST(Libc, UnmetFreeExpectationFails) { VF_EXPECT(vf_spy_on_libc()->free, .forwards = true); }

TEST(Libc, OneFreePasses) {
    void *volatile block = malloc(1);
    VF_EXPECT(vf_spy_on_libc()->free, .forwards = true);
    free(block);
}

TEST(Libc, CheckWithNoMemoryFails) {
    VF_STUB(vf_spy_on_libc()->malloc, .returns = nullptr);
    EXPECT_EQ(1, 2);
}

TEST(Libc, DeathUnderARedirectPasses) {
    const vf_fs fs = vf_fake_fs_resource(vf_fake_fs_new(nullptr));
    const vf_clock clock = vf_fake_clock_resource(vf_fake_clock_new(nullptr));
    vf_redirect(.fs = fs, .clock = clock);
    sleep(86400);
    EXPECT_DEATH((fputs("last words", stderr), abort()), "last words");
}

static void panic() {
    motor(100);
    abort();
}

static void wait_for_ever() {
    while (!is_ready()) continue;
}

TEST(Death, CallsCountPasses) {
    VF_EXPECT(motor_mock, .when.speed = VF_EQ(100));
    EXPECT_DEATH(panic(), "");
    EXPECT_EQ(motor_mock.count, 1U);
}

static bool calls_at_exit;

static struct Global {
    ~Global() {
        if (calls_at_exit) is_ready();
    }
} global;

TEST(Death, ErrnoAndAGlobalsDestructorPasses) {
    errno = EDOM;
    EXPECT_EXIT((calls_at_exit = true, exit(errno)), testing::ExitedWithCode(EDOM), "");
}

TEST(Death, TheTestsOwnExitHandlerFails) {
    static const pid_t test = getpid();
    atexit([] {
        if (calls_at_exit && getpid() != test) is_ready();
    });
    EXPECT_EXIT((calls_at_exit = true, exit(0)), testing::ExitedWithCode(0), "");
}

TEST(Death, ForbiddenCallFails) {
    VF_EXPECT(motor_mock, .times = 0);
    EXPECT_DEATH(panic(), "");
}

TEST(Death, UnmetExpectationInsideFails) { EXPECT_DEATH((VF_EXPECT(motor_mock), abort()), ""); }

TEST(Leaving, SkippedByAnExceptionFails) { EXPECT_THROW(VF_ASSERT_LEAVES(throw 1), int); }

TEST(Death, ForbiddenCallInANewProgramFails) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    VF_EXPECT(motor_mock, .times = 0);
    EXPECT_DEATH(panic(), "");
}

TEST(Death, NeverCalledDespiteACallInANewProgramFails) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    EXPECT_DEATH(panic(), "");
    VF_ASSERT_CALLED(motor_mock, 0);
}

TEST(Death, UnchangedFakeDespiteAChangeInANewProgramFails) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    const vf_fs fs = vf_fake_fs_resource(vf_fake_fs_new(nullptr));
    EXPECT_DEATH((vf_fs_mkdir(fs, "/made"), abort()), "");
    vf_stat status;
    EXPECT_EQ(vf_fs_stat(fs, "/made", &status), -ENOENT);
}

TEST(Death, MocksOutsideTheStatementOfANewProgramPasses) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    EXPECT_DEATH(abort(), "");
    const vf_fs fs = vf_fake_fs_resource(vf_fake_fs_new(nullptr));
    vf_file file;
    ASSERT_EQ(vf_fs_open(fs, "/open", VF_OPEN_WRITE | VF_OPEN_CREATE, &file), 0);
    const vf_clock clock = vf_fake_clock_resource(vf_fake_clock_new(nullptr));
    vf_redirect(.fs = fs, .clock = clock);
    motor(1);
    EXPECT_EXIT(exit(3), testing::ExitedWithCode(3), "");
    vf_file_close(file);
    VF_ASSERT_CALLED(motor_mock, 1);
}

TEST(Death, StuckLoopFails) {
    VF_STUB(is_ready_mock, .returns = 0);
    vf_limit_history(1 << 16);
    EXPECT_DEATH(wait_for_ever(), "");
}

struct Suite : testing::Test {
    static void SetUpTestSuite() {
        VF_STUB(
            is_ready_mock, .does = [answer = std::string(40, 'x')] { return int(answer.size()); });
        VF_STUB(motor_mock);
        VF_STUB(motor_mock, .when.speed = VF_EQ(0), .times = 0);
        motor(1);
    }
};

TEST_F(Suite, FirstPasses) {
    EXPECT_EQ(motor_mock.count, 0U);
    EXPECT_EQ(is_ready(), 40);
    VF_STUB(
        is_ready_mock, .does = [] { return 2; });
    EXPECT_EQ(is_ready(), 2);
}

TEST_F(Suite, SecondPasses) { EXPECT_EQ(is_ready(), 40); }

TEST_F(Suite, ProhibitionFails) { motor(0); }

struct Counter : testing::Test {
    static void SetUpTestSuite() {
        VF_STUB(
            is_ready_mock, .does = [calls = 0]() mutable { return ++calls; });
    }
};

TEST_F(Counter, FirstPasses) { EXPECT_EQ(is_ready(), 1); }

TEST_F(Counter, SecondPasses) { EXPECT_EQ(is_ready(), 1); }

struct StateOnTheHeap : testing::Test {
    static void SetUpTestSuite() {
        VF_STUB(
            is_ready_mock, .does = [calls = std::vector<int>(1)]() mutable { return ++calls[0]; });
    }
};

TEST_F(StateOnTheHeap, FirstPasses) { EXPECT_EQ(is_ready(), 1); }

TEST_F(StateOnTheHeap, SecondPasses) { EXPECT_EQ(is_ready(), 1); }

struct MutablePredicate : testing::Test {
    static void SetUpTestSuite() {
        VF_STUB(motor_mock);
        VF_STUB(motor_mock, .when.speed = VF_WHERE([seen = false](int) mutable {
                                return !std::exchange(seen, true);
                            }),
                .times = 0);
    }
};

TEST_F(MutablePredicate, FirstFails) { motor(1); }

TEST_F(MutablePredicate, SecondFails) { motor(1); }

struct MoveOnly : testing::Test {
    static void SetUpTestSuite() {
        VF_STUB(
            motor_mock, .does = [calls = std::make_unique<int>()](int) { ++*calls; });
    }
};

TEST_F(MoveOnly, FirstPasses) { motor(1); }

TEST_F(MoveOnly, SecondFails) { motor(1); }

TEST(NextSuite, NoProhibitionPasses) { motor(0); }

TEST(NextSuite, HasNoStubAndFails) { is_ready(); }
