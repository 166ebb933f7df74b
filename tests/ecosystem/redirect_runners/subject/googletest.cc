// These tests run in this order, and all but one pass.
#include <vfake/fakes/allocator.h>
#include <vfake/fakes/fs.h>
#include <vfake/gtest.h>
#include <vfake/redirect.h>

#include <memory>
#include <string>
#include <unistd.h>

VF_MOCK_FUNCTION(size_t, length);

static vf_fs new_disk() { return vf_fake_fs_resource(vf_fake_fs_new(nullptr)); }

TEST(Captures, AreDestroyedUnderTheRedirect) {
    VF_STUB(length_mock, .returns = 0);
    vf_redirect(.fs = new_disk());
    const std::shared_ptr<const char> file("precious", unlink);
    VF_STUB(
        length_mock, .does = [file] { return strlen(file.get()); });
    EXPECT_EQ(length(), 8U);
}

TEST(Captures, AreNoLeaks) {
    VF_STUB(length_mock, .returns = 0);
    vf_redirect(.allocator = vf_fake_allocator_resource(vf_fake_allocator_new(nullptr)));
    VF_STUB(
        length_mock, .does = [text = std::string(100, 'x')] { return text.size(); });
    EXPECT_EQ(length(), 100U);
}

extern "C" void record_a_call(const char *path), replay_a_call(const char *path);

TEST(Tapes, HaveRealPaths) {
    vf_redirect(.fs = new_disk());
    record_a_call("passed.tape");
}

TEST(Tapes, OfAFailedTestAreNotSaved) {
    record_a_call("precious");
    EXPECT_TRUE(false);
}

struct SuitesRedirect : testing::Test {
    static void SetUpTestSuite() { vf_redirect(.fs = new_disk()); }
};

TEST_F(SuitesRedirect, GivesWayToATests) {
    vf_redirect(.random = vf_system_random());
    EXPECT_EQ(access("precious", F_OK), 0);
}

TEST_F(SuitesRedirect, ComesBack) { EXPECT_EQ(unlink("precious"), -1); }

TEST(LaterSuite, HasTheRealDisk) {
    EXPECT_EQ(access("precious", F_OK), 0);
    replay_a_call("passed.tape");
}
