// The ready-made fakes under GoogleTest, with a handler that returns.
#include <gtest/gtest-spi.h>
#include <gtest/gtest.h>
#include <vfake/fakes/clock.h>
#include <vfake/fakes/power.h>
#include <vfake/fakes/random.h>
#include <vfake/fakes/stream.h>
#include <vfake/mock.h>

#include <cstdlib>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

class ReadyMade : public testing::Test {
  protected:
    void SetUp() override {
        vf_test_begin([](const char *report) { ADD_FAILURE() << report; });
    }
    void TearDown() override { vf_test_end(); }
};

TEST_F(ReadyMade, ClockAndRandom) {
    const vf_clock clock = vf_fake_clock_resource(vf_fake_clock_new(nullptr));
    const int64_t start = vf_clock_wall(clock);
    ASSERT_EQ(vf_clock_sleep(clock, VF_MINUTE), 0);
    EXPECT_EQ(vf_clock_wall(clock) - start, VF_MINUTE);

    vf_fake_random *dice = vf_fake_random_new(nullptr);
    int64_t roll = 0;
    vf_fake_random_script(dice, 6);
    ASSERT_EQ(vf_random_between(vf_fake_random_resource(dice), 1, 6, &roll), 0);
    EXPECT_EQ(roll, 6);
}

TEST_F(ReadyMade, APowerCutMayLoseAnUnsyncedFile) {
    vf_fake_fs *fake = vf_fake_fs_new(nullptr);
    vf_power_watch(fake);
    ASSERT_EQ(vf_fs_write_file(vf_fake_fs_resource(fake), "save", "1", 1), 0);
    std::set<int> results;
    VF_POWER_CUTS(cut, fake) {
        vf_stat status;
        results.insert(vf_fs_stat(vf_fake_fs_resource(cut->fake), "save", &status));
    }
    EXPECT_EQ(results, (std::set<int>{-ENOENT, 0}));
}

TEST_F(ReadyMade, AFileLeftOpenIsAFailure) {
    vf_fake_fs *fake = vf_fake_fs_new(nullptr);
    vf_file file;
    vf_fake_fs_put(fake, "left-open", "");
    vf_fake_fs_fail(fake, "open", EIO);
    ASSERT_EQ(vf_fs_open(vf_fake_fs_resource(fake), "left-open", VF_OPEN_READ, &file), -EIO);
    ASSERT_EQ(vf_fs_open(vf_fake_fs_resource(fake), "left-open", VF_OPEN_READ, &file), 0);
    EXPECT_NONFATAL_FAILURE(vf_test_end(), "left-open");
}

TEST_F(ReadyMade, AnUnfinishedScriptIsAFailure) {
    vf_fake_stream_expect(vf_fake_stream_new(nullptr), "ping");
    EXPECT_NONFATAL_FAILURE(vf_test_end(), "ping");
}

TEST_F(ReadyMade, ADeathTestAnswersOnlyForItself) {
    vf_fake_stream_expect(vf_fake_stream_new(nullptr), "ping");
    vf_record_failure(nullptr, "the parent's");
    EXPECT_EXIT(std::exit(3), testing::ExitedWithCode(3), "");
    EXPECT_DEATH((vf_record_failure(nullptr, "the child's"), std::exit(0)), "the child's");
    EXPECT_NONFATAL_FAILURE(vf_test_end(), "the parent's");
}

TEST_F(ReadyMade, APanicNeedsAHandlerThatJumps) {
    EXPECT_DEATH(vf_clock_wall(vf_clock{}), "the handler given to vf_test_begin returned");
}

TEST(OneHandler, MayThrow) {
    vf_test_begin([](const char *report) { throw std::runtime_error(report); });
    EXPECT_THROW(vf_clock_wall(vf_clock{}), std::runtime_error);
}

VF_MOCK_STATIC(void, beep);

TEST_F(ReadyMade, ACheckThatCannotThrowFailsAndGoesOn) {
    VF_ASSERT_CALLED(beep_mock, 1);
    EXPECT_NONFATAL_FAILURE(vf_test_end(), "VF_ASSERT_CALLED(beep_mock, 1) failed");
}

struct told_failure {
    const char *file;
    int line;
    std::string text;
};
static std::vector<told_failure> told;

static void tell(const char *file, int line, const char *text) {
    told.push_back({file, line, text});
}

static void stop() { throw 1; }

TEST(TwoHandlers, HearOfEachFailureWithItsPlace) {
    vf_test_begin(tell, stop);
    vf_record_failure("ab.c:1", "first\n\n  more");
    vf_record_failure("a:2", "second");
    vf_record_failure(nullptr, "no place: a.c:3: here");
    vf_record_failure("C:\\a12 b.c:4", "fourth");
    vf_record_failure("ab.c:5", "fifth");
    vf_test_end();
    std::string all;
    for (const told_failure &it : told)
        all += vf_format("%s|%d|%s|", it.file, it.line, it.text.c_str());
    EXPECT_EQ(all, "ab.c|1|first\n\n  more|a|2|second||0|no place: a.c:3: here|C:\\a12 "
                   "b.c|4|fourth|ab.c|5|fifth|");
    EXPECT_EQ(told.front().file, told.back().file);
}

TEST(TwoHandlers, MustBothBeGiven) {
    EXPECT_DEATH(vf_test_begin(tell, nullptr), "was given a null function");
    EXPECT_DEATH(vf_test_begin(nullptr, stop), "was given a null function");
}

static void panic_for_ever(void (*on_stop)()) {
    vf_test_begin(tell, on_stop);
    for (;;) try {
            vf_clock_wall(vf_clock{});
        } catch (int) {
        }
}

TEST(TwoHandlers, MustEndATestThatCannotGoOn) {
    EXPECT_DEATH(panic_for_ever(stop), "keeps catching the exception");
    EXPECT_DEATH(panic_for_ever([] {}), "its runner did not throw");
}

int main(int argc, char **argv) {
    testing::InitGoogleTest(&argc, argv);
    return RUN_ALL_TESTS();
}
