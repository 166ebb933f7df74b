// The C++ library calls libc like any other shared library.
#include <condition_variable>
#include <filesystem>
#include <fstream>
#include <iostream>

#include <vfake/check/scope.h>
#include <vfake/fakes/allocator.h>
#include <vfake/fakes/clock.h>
#include <vfake/fakes/fs.h>
#include <vfake/redirect.h>

static void use_standard_library(vf_clock clock) {
    std::filesystem::create_directories("a/b");
    std::ofstream("a/b/first") << "hello\n";
    std::filesystem::copy_file("a/b/first", "second");
    if (std::filesystem::remove_all("a") != 3 || std::filesystem::exists("program")) return;
    std::string word;
    std::ifstream("second") >> word;

    std::mutex mutex;
    std::unique_lock<std::mutex> lock(mutex);
    std::condition_variable().wait_for(lock, std::chrono::hours(1), [] { return false; });
    std::cout << word << ' ' << vf_clock_monotonic(clock) / VF_SECOND << '\n';
}

int main() { // NOLINT(bugprone-exception-escape): an exception fails the test that runs this.
    vf_test_begin(nullptr);
    const vf_clock clock = vf_fake_clock_resource(vf_fake_clock_new(nullptr));
    vf_redirect(.fs = vf_fake_fs_resource(vf_fake_fs_new(nullptr)), .clock = clock,
                .allocator = vf_fake_allocator_resource(vf_fake_allocator_new(nullptr)));
    vf_libc_spy *libc = vf_spy_on_libc();
    VF_EXPECT(libc->mkdir, .when.path = VF_EQ("a"), .forwards = true);
    VF_STUB(libc->mkdir, .forwards = true);
    use_standard_library(clock);
    vf_test_end();
}
