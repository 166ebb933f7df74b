// The working folder has the real files "precious" and "spare", and builds of plugin.c.
#include <cstdio>
#include <dlfcn.h>
#include <stdexcept>

#include <vfake/fakes/fs.h>
#include <vfake/gtest.h>
#include <vfake/redirect.h>

static void redirect() { vf_redirect(.fs = vf_fake_fs_resource(vf_fake_fs_new(nullptr))); }

static void *closed;

TEST(Plugins, AreLoaded) {
    EXPECT_TRUE(dlopen("./before.so", RTLD_NOW));
    redirect();
    EXPECT_TRUE(dlopen("./kept.so", RTLD_NOW));
    vf_redirect_pause();
    EXPECT_TRUE(dlopen("./paused.so", RTLD_NOW));
    vf_redirect_resume();
    closed = dlopen("./closed.so", RTLD_NOW);
}

TEST(Plugins, OneIsClosedLater) { EXPECT_EQ(dlclose(closed), 0); }

struct remover {
    const char *path;
    ~remover() { std::remove(path); }
};

TEST(Pause, OutlastsAnExceptionThatIsCaughtInIt) {
    redirect();
    vf_redirect_pause();
    EXPECT_THROW(throw std::runtime_error("caught"), std::runtime_error);
    EXPECT_EQ(std::remove("spare"), 0);
    vf_redirect_resume();
}

TEST(Pause, IsLeftByAnException) {
    redirect();
    const remover temporary{"precious"};
    vf_redirect_pause();
    throw std::runtime_error("on purpose");
}
