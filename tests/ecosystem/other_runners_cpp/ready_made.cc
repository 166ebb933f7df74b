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

int main(int argc, char **argv) {
    testing::InitGoogleTest(&argc, argv);
    return RUN_ALL_TESTS();
}
