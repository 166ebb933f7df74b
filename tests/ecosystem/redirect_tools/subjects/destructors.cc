// Each object removes a real folder of its own name, unless the redirect keeps it from the disk.
#include <filesystem>
#include <memory>

#include <vfake/fakes/fs.h>
#include <vfake/gtest.h>
#include <vfake/redirect.h>

class scratch {
  public:
    explicit scratch(const char *name) : path(name) { std::filesystem::create_directories(path); }
    ~scratch() {
        std::error_code ignored;
        std::filesystem::remove_all(path, ignored);
    }

  private:
    std::filesystem::path path;
};

static std::unique_ptr<scratch> older;

TEST(Cache, UsesItsFolders) {
    vf_redirect(.fs = vf_fake_fs_resource(vf_fake_fs_new(nullptr)));
    static const scratch first("static");
    thread_local const scratch second("thread_local");
    older = std::make_unique<scratch>("older");
    EXPECT_TRUE(std::filesystem::exists("older"));
}

TEST(Later, HasTheRealDisk) { static const scratch real("later"); }
