// C++'s futures, locks and semaphores, with files, memory and the clock all redirected.
#include <vfake/fakes/allocator.h>
#include <vfake/fakes/clock.h>
#include <vfake/fakes/fs.h>
#include <vfake/gtest.h>
#include <vfake/redirect.h>

#include <cstring>
#include <fstream>
#include <future>
#include <random>
#include <semaphore>
#include <shared_mutex>

using namespace std::chrono_literals;
using std::future_status;
using std::chrono::steady_clock;
using std::chrono::system_clock;

class Redirected : public testing::Test {
    steady_clock::time_point start;

  protected:
    void SetUp() override {
        vf_redirect(.fs = vf_fake_fs_resource(vf_fake_fs_new(nullptr)),
                    .allocator = vf_fake_allocator_resource(vf_fake_allocator_new(nullptr)),
                    .clock = vf_fake_clock_resource(vf_fake_clock_new(nullptr)));
        start = steady_clock::now();
    }

    int64_t seconds_passed() const { return (steady_clock::now() - start) / 1s; }
};

template <class Job> static auto after(std::chrono::seconds delay, Job job) {
    return std::async(std::launch::async,
                      [=] { return std::this_thread::sleep_for(delay), job(); });
}

TEST_F(Redirected, ASlowFutureTimesOutAndThenArrives) {
    auto answer = after(60s, [] { return 42; });
    EXPECT_EQ(answer.wait_for(30s), future_status::timeout);
    EXPECT_EQ(answer.wait_until(steady_clock::now() + 20s), future_status::timeout);
    EXPECT_EQ(answer.wait_until(system_clock::now() + 9s), future_status::timeout);
    EXPECT_EQ(seconds_passed(), 59);
    EXPECT_EQ(answer.wait_for(1h), future_status::ready);
    EXPECT_EQ(answer.get(), 42);
    EXPECT_EQ(seconds_passed(), 60);
}

TEST_F(Redirected, WorkThatNeverSleepsTakesNoTime) {
    auto saved = after(0s, [] { return (std::ofstream("a") << "hello").good(); });
    EXPECT_EQ(saved.wait_for(1ns), future_status::ready);
    std::string word;
    std::ifstream("a") >> word;
    EXPECT_EQ(word, "hello");
}

TEST_F(Redirected, GetWaitsForAnException) {
    auto broken = after(3600s, [] { throw std::runtime_error("no answer"); });
    EXPECT_THROW(broken.get(), std::runtime_error);
    EXPECT_EQ(seconds_passed(), 3600);
}

TEST_F(Redirected, APromiseWakesEveryWaiterThatHasNotGivenUp) {
    std::promise<void> promise;
    const std::shared_future<void> shared = promise.get_future();
    auto hasty = after(0s, [=] { return shared.wait_for(59s); });
    auto patient = after(0s, [=] { return shared.wait_for(61s); });
    auto endless = after(0s, [=] { shared.get(); });
    std::this_thread::sleep_for(60s);
    promise.set_value();
    endless.get();
    EXPECT_EQ(hasty.get(), future_status::timeout);
    EXPECT_EQ(patient.get(), future_status::ready);
    EXPECT_EQ(seconds_passed(), 60);
}

TEST_F(Redirected, AWriterHoldsASharedMutexForAMinute) {
    std::shared_timed_mutex mutex;
    auto writer = after(0s, [&] {
        const std::unique_lock lock(mutex);
        std::this_thread::sleep_for(60s);
    });
    std::this_thread::sleep_for(1s);
    EXPECT_FALSE(std::shared_lock(mutex, 29s).owns_lock());
    EXPECT_FALSE(std::unique_lock(mutex, system_clock::now() + 29s).owns_lock());
    EXPECT_EQ(seconds_passed(), 59);
    EXPECT_TRUE(std::shared_lock(mutex, 1h).owns_lock());
    EXPECT_EQ(seconds_passed(), 60);
}

TEST_F(Redirected, ASemaphoreIsReleasedAfterAMinute) {
    std::binary_semaphore semaphore(0);
    auto releaser = after(60s, [&] { semaphore.release(); });
    EXPECT_FALSE(semaphore.try_acquire_for(30s));
    EXPECT_FALSE(semaphore.try_acquire_until(system_clock::now() + 29s));
    EXPECT_EQ(seconds_passed(), 59);
    EXPECT_TRUE(semaphore.try_acquire_for(1h));
    EXPECT_EQ(seconds_passed(), 60);
}

int main(int argc, char **argv) {
    testing::InitGoogleTest(&argc, argv);
    return RUN_ALL_TESTS();
}

TEST(RandomDevice, DrawsFromTheProviderOnlyWhileRedirected) {
    static const vf_random_impl sevens = [] {
        vf_random_impl impl{};
        impl.bytes = [](vf_random, void *buffer, size_t size) {
            return memset(buffer, 7, size), 0;
        };
        return impl;
    }();
    std::random_device older;
    vf_redirect(.random = vf_random_create_custom(0, &sevens));
    EXPECT_EQ(older(), 0x07070707U);
    EXPECT_EQ(std::random_device{}(), 0x07070707U);
    vf_redirect_pause();
    EXPECT_FALSE(older() == older() && older() == older());
    vf_redirect_resume();
}
