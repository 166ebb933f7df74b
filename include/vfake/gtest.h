/* Include this in any one file of a GoogleTest program, and each of its tests is a vfake test too.
 * C++17. It brings in <gtest/gtest.h> and <vfake/mock.h>.
 *
 * The vfake test begins before the fixture is constructed, and ends after it is destroyed. What a
 * mock or a fake finds wrong fails that test, at its own file and line. A failed check, vf_fail or
 * a panic also ends it, by an exception that GoogleTest catches.
 *
 * Each VF_TEST and VF_CONTRACT in the program's C files becomes one of GoogleTest's tests, and
 * still runs in a process of its own. */
#ifndef VFAKE_GTEST_H
#define VFAKE_GTEST_H

#include <gtest/gtest.h>
#include <vfake/mock.h>

VF_DETAIL_INSIST_ON_PADDING

/* GoogleTest 1.12 changed how a flag is read. */
#ifdef GTEST_FLAG_GET
#define VF_DETAIL_GTEST_FLAG(owner, name) GTEST_FLAG_GET(name)
#else
#define VF_DETAIL_GTEST_FLAG(owner, name) owner::GTEST_FLAG(name)
#endif

namespace vf_detail_cpp {

inline bool is_in_death_test() {
#if GTEST_HAS_DEATH_TEST
    return testing::internal::InDeathTestChild() ||
           !VF_DETAIL_GTEST_FLAG(testing::internal, internal_run_death_test).empty();
#else
    return false;
#endif
}

/* GoogleTest's flag ends with the descriptor of a pipe, on which 'L' says that the child lived. */
inline void deny_death() {
#if GTEST_HAS_DEATH_TEST && VF_DETAIL_HAS_FORK
    const std::string flag = VF_DETAIL_GTEST_FLAG(testing::internal, internal_run_death_test);
    testing::internal::posix::Write(std::stoi(flag.substr(flag.rfind('|') + 1)), "L", 1);
#endif
}

/* GoogleTest asks the predicate as soon as the child has ended. */
template <class Predicate> auto settling_death(Predicate predicate) {
    return [predicate](int status) mutable {
        vf_detail_gtest_settle_death();
        return predicate(status);
    };
}

/* A program that is started anew for one death test passes over the earlier ones, and asks no
 * predicate about them. */
struct death_settler {
    ~death_settler() { vf_detail_gtest_settle_death(); }
};

/* The failure is fatal so that a test whose SetUp was stopped does not run. */
inline void report_to_gtest(const char *file, int line, const char *text) {
    const testing::TestInfo *test = testing::UnitTest::GetInstance()->current_test_info();
    if (!*file && test) file = test->file(), line = test->line();
    GTEST_MESSAGE_AT_(file, line, text, testing::TestPartResult::kFatalFailure);
}

/* This listens from the start, since the user's environments may be set up before vfake's. */
class gtest_program_listener : public testing::EmptyTestEventListener {
    void OnEnvironmentsSetUpStart(const testing::UnitTest &) override {
        vf_detail_gtest_report_by(report_to_gtest);
    }
    void OnEnvironmentsTearDownEnd(const testing::UnitTest &) override {
        vf_detail_gtest_report_by(nullptr);
    }
};

inline const bool hears_program =
    (testing::UnitTest::GetInstance()->listeners().Append(new gtest_program_listener), true);

class gtest_listener : public testing::EmptyTestEventListener {
  public:
    static void begin() {
        has_stopped = false;
        vf_test_begin(report_to_gtest, stop);
    }

  private:
    void OnTestSuiteStart(const testing::TestSuite &) override { vf_detail_gtest_begin_suite(); }

    void OnTestSuiteEnd(const testing::TestSuite &) override { vf_detail_gtest_end_suite(); }

    void OnTestStart(const testing::TestInfo &) override {
        begin();
        vf_detail_gtest_expect_test_object();
    }

    void OnTestPartResult(const testing::TestPartResult &part) override {
        if (part.fatally_failed() || part.skipped()) vf_detail_cut_test_short();
    }

    void OnTestEnd(const testing::TestInfo &test) override {
        vf_detail_gtest_settle_death();
        if (test.result()->Skipped() || test.result()->HasFatalFailure())
            vf_detail_cut_test_short();
        if (test.result()->Failed()) vf_detail_note_runners_failure();
        vf_test_end();
    }

    /* GoogleTest takes an AssertionException in silence. It is a std::exception, though, which the
     * code under test may catch and go on from. */
    static void stop() {
#ifdef __cpp_exceptions
        if (!VF_DETAIL_GTEST_FLAG(testing, catch_exceptions) || is_in_death_test()) return;
        if (has_stopped) throw check_failed{};
        has_stopped = true;
        throw testing::AssertionException(
            {testing::TestPartResult::kFatalFailure, "", -1, "vfake has ended the test"});
#endif
    }

    static inline bool has_stopped;
};

/* The last listener is the first to hear that a test ends, so this one is added after the printers.
 * A death test that runs the program anew tells no listener, and stops in the middle of its test.
 */
class gtest_environment : public testing::Environment {
    void SetUp() override {
        if (is_in_death_test()) {
            gtest_listener::begin();
            vf_detail_cut_test_short();
            vf_detail_gtest_fail_death_by(deny_death);
        } else if (!is_listening) {
            testing::UnitTest::GetInstance()->listeners().Append(new gtest_listener);
        }
        is_listening = true;
    }

    bool is_listening = false;
};

inline testing::Environment *const gtest_set_up =
    testing::AddGlobalTestEnvironment(new gtest_environment);

/* A VF_TEST from one of the program's C files. */
class hosted_test : public testing::Test {
  public:
    static void offer(size_t number, const char *suite, const char *name, const char *file,
                      int line) {
        testing::RegisterTest(suite, name, nullptr, nullptr, file, line,
                              [number]() -> testing::Test * { return new hosted_test(number); });
    }

  private:
    explicit hosted_test(size_t number) : number_(number) {}

    void TestBody() override { vf_detail_run_hosted_test(number_, report); }

    static void report(bool has_failed, const char *text) {
        if (!has_failed) GTEST_SKIP() << text;
        const testing::TestInfo *test = testing::UnitTest::GetInstance()->current_test_info();
        GTEST_MESSAGE_AT_(test->file(), test->line(), text,
                          testing::TestPartResult::kNonFatalFailure);
    }

    const size_t number_;
};

inline const bool hosts_tests = (vf_detail_host_tests(hosted_test::offer), true);

/* GoogleTest calls libc from its static constructors too. */
__attribute__((constructor(102))) static void start_before_gtest() { vf_detail_gtest_start(); }

} // namespace vf_detail_cpp

/* EXPECT_DEATH and its kin are built on these two. */
#if GTEST_HAS_DEATH_TEST
#undef ASSERT_EXIT
#undef EXPECT_EXIT
#define ASSERT_EXIT(statement, predicate, matcher) \
    VF_DETAIL_GTEST_EXIT(statement, predicate, matcher, GTEST_FATAL_FAILURE_)
#define EXPECT_EXIT(statement, predicate, matcher) \
    VF_DETAIL_GTEST_EXIT(statement, predicate, matcher, GTEST_NONFATAL_FAILURE_)
// clang-format off
#define VF_DETAIL_GTEST_EXIT(statement, predicate, matcher, fail)                                  \
    switch (::vf_detail_cpp::death_settler VF_DETAIL_CAT(vf_death_, VF_DETAIL_COUNTER); 0)         \
    default:                                                                                       \
        GTEST_DEATH_TEST_(statement, ::vf_detail_cpp::settling_death(predicate),                   \
                          (vf_detail_gtest_expect_death(), matcher), fail)
// clang-format on
#endif

#endif
