/* What make install and make uninstall do to the disk, and what pkg-config then says. */
#include <vfake/test.h>
#include <vfake/version.h>

#include "user.h"

VF_SUITE("ecosystem.install.files");

#define ODD_PREFIX "prefix=\"$HOME/it's a \\\"pre#fix\\\" & |\\\\x; \\`touch hacked\\`\"\n"

VF_TEST(an_odd_prefix_stays_text, .timeout = 300) {
    succeeds(ODD_PREFIX MAKE_HERE
             " install PREFIX=\"$prefix\"; ln -s \"$prefix\"/lib/pkgconfig pc");
    VF_ASSERT_EQ(succeeds("export PKG_CONFIG_PATH=pc; pkg-config --modversion vfake vfake-test\n"
                          "eval \"" TEST_CC " " TEST_CFLAGS
                          " \\$REPOSITORY/tests/ecosystem/install/"
                          "subjects/production.c $(pkg-config --cflags --libs vfake)\"; ./a.out"),
                 VF_VERSION "\n" VF_VERSION "\n" VF_VERSION "\n");
    VF_ASSERT_LACKS(succeeds("PKG_CONFIG_PATH=pc pkg-config --libs vfake"), "-lvfake-test");
    VF_ASSERT_CONTAINS(succeeds("PKG_CONFIG_PATH=pc pkg-config --libs vfake-test"), "-Wl,-z,now");
    succeeds(ODD_PREFIX MAKE_HERE " uninstall PREFIX=\"$prefix\"");
    VF_ASSERT_EQ(
        succeeds(ODD_PREFIX "test ! -e \"$REPOSITORY\"/hacked; cd \"$prefix\"; find . | sort"),
        ".\n./bin\n./include\n./lib\n./lib/cmake\n./lib/pkgconfig\n");
}

#define STAGED " DESTDIR=\"$HOME/the stage\" PREFIX=/opt/vf"

VF_TEST(destdir_stages_and_leaves_no_trace, .timeout = 300) {
    succeeds("mkdir tools; for tool in make " TEST_CC
             " sh awk sed cat find ls mkdir rm ln chmod strip; do\n"
             "  ln -s \"$(command -v $tool)\" tools; done; ln -s /bin/false tools/install\n"
             "umask 077; PATH=~/tools; " MAKE_HERE " install STRIP=strip" STAGED);
    VF_ASSERT_EQ(succeeds("cd 'the stage'/opt/vf; diff -r include \"$REPOSITORY\"/include\n"
                          "find . ! -perm -044; grep -rlF -e \"$HOME\" -e @ "
                          "--exclude=vfake-mocks.cmake lib/*/ || true\n"
                          "find . -type f -perm -111 | sort; head -n 1 lib/pkgconfig/vfake.pc"),
                 "./bin/vfake-mock\n./bin/vfake-mutate\nprefix=/opt/vf\n");
}

VF_TEST(archives_lose_their_debug_information, .timeout = 300) {
    succeeds(MAKE_HERE " install PREFIX=$HOME/lean; " MAKE_HERE
                       " install PREFIX=$HOME/whole STRIP=true");
    VF_ASSERT_LACKS(succeeds("readelf -SW lean/lib/*.a"), ".debug_info");
    VF_ASSERT_CONTAINS(succeeds("readelf -sW lean/lib/libvfake-test.a | grep -m 1 FILE"), ".c");
    succeeds("cmp whole/lib/libvfake-test.a \"$REPOSITORY\"/" BUILD_DIR "/libvfake-test.a");
}

VF_TEST(uninstall_leaves_what_is_not_its_own, .timeout = 300) {
    succeeds(MAKE_HERE
             " install" STAGED "; " MAKE_HERE " install" STAGED "\n"
             "cd 'the stage'/opt/vf; touch include/vfake/fakes/mine.h lib/libvfake-mine.a\n" //
             MAKE_HERE " uninstall" STAGED "; " MAKE_HERE " uninstall" STAGED);
    VF_ASSERT_EQ(succeeds("cd 'the stage'/opt/vf; find . -type f | sort"),
                 "./include/vfake/fakes/mine.h\n./lib/libvfake-mine.a\n");
}

VF_TEST(takes_the_folders_that_gnu_names, .timeout = 300) {
#define FOLDERS " DESTDIR=$HOME/stage prefix=/usr exec_prefix=/arch libdir=/usr/lib/triplet"
    VF_ASSERT_EQ(succeeds(MAKE_HERE " install" FOLDERS " >/dev/null; cd stage\n"
                                    "ls arch/bin/vfake-mutate usr/lib/triplet/libvfake.a\n"
                                    "head -n 3 usr/lib/triplet/pkgconfig/vfake.pc"),
                 "arch/bin/vfake-mutate\nusr/lib/triplet/libvfake.a\n"
                 "prefix=/usr\nincludedir=${prefix}/include\nlibdir=${prefix}/lib/triplet\n");
    VF_ASSERT_EQ(succeeds(MAKE_HERE " uninstall" FOLDERS " >/dev/null; find stage ! -type d"), "");
}

VF_TEST(a_prefix_that_cannot_work_is_refused, .timeout = 300) {
    VF_ASSERT_CONTAINS(fails(MAKE_HERE " install DESTDIR=$HOME/stage/ PREFIX='~/local'"),
                       "PREFIX must be an absolute path");
    VF_ASSERT_CONTAINS(fails(MAKE_HERE " install DESTDIR=$HOME/stage PREFIX='/a\nb'"),
                       "line break");
    VF_ASSERT_CONTAINS(fails(MAKE_HERE " install DESTDIR=$HOME/stage libdir=lib64"),
                       "libdir must be an absolute path");
    succeeds("test ! -e stage");
}

VF_TEST(the_changelog_knows_the_version) {
    VF_ASSERT_CONTAINS(read_text("docs/changelog.md"), "\n## " VF_VERSION "\n");
}
