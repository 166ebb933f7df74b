// Which description a mock finds for a type, however its name is spelled.
#include <vfake/gtest.h>

#include <gtest/gtest-spi.h>

struct key {
    const char *name;
};
VF_STRUCT(struct key, name);
VF_MOCK_STATIC(void, look_up, (const ::key *, it, VF_POINTEE));

namespace net {
enum state { down, up };
VF_ENUM(state, down, up);
struct packet {
    const char *text;
};
VF_STRUCT(packet, text);
} // namespace net

using datagram = net::packet;
VF_MOCK_STATIC(void, post, (const net::packet *, first, VF_POINTEE), (datagram, second));
VF_MOCK_STATIC(void, link_changed, (net::state, to));

namespace ui {
enum state { hidden, shown };
struct key {
    intptr_t code;
};
VF_MOCK_STATIC(void, draw, (state, how));
VF_MOCK_STATIC(void, press, (const key *, it, VF_POINTEE));
} // namespace ui

TEST(Namespaces, AQualifiedNameOrAnAliasFindsItsDescription) {
    char line[] = "a";
    const net::packet sent{line};
    const key wanted{line};
    post(&sent, sent);
    look_up(&wanted);
    line[0] = 'b';
    EXPECT_STREQ(VF_CALL(post_mock, 0).first->text, "a");
    EXPECT_STREQ(VF_CALL(post_mock, 0).second.text, "a");
    EXPECT_STREQ(VF_CALL(look_up_mock, 0).it->name, "a");
    VF_ASSERT_CALLED(post_mock, 1, .second = VF_FIELD(datagram, text, VF_EQ("a")));
    link_changed(net::up);
    EXPECT_FATAL_FAILURE(VF_ASSERT_CALLED(link_changed_mock, 0), "to = up");
}

TEST(Namespaces, ANamesakeLendsNoDescription) {
    const ui::key enter{42};
    ui::press(&enter);
    VF_ASSERT_CALLED(ui::press_mock, 1, .it = VF_FIELD(ui::key, code, VF_EQ(42)));
    ui::draw(ui::shown);
    EXPECT_FATAL_FAILURE(VF_ASSERT_CALLED(ui::draw_mock, 0), "how = 1");
}

#define SCENE_METHODS (bool, merge, (scene, other), (const scene *, behind, VF_POINTEE))
namespace world {
VF_RESOURCE(scene, SCENE_METHODS);
VF_MOCK(scene, SCENE_METHODS);

TEST(Spies, HandTheProviderItsOwnResourcesInEveryArgument) {
    static scene_impl inner{};
    inner.merge = [](scene self, scene other, const scene *behind) {
        return self.impl == &inner && other.impl == &inner && behind->impl == &inner;
    };
    scene_mock *spy = scene_spy_new(&inner);
    const scene a = scene_create_custom(1, &spy->impl), b = scene_create_custom(2, &spy->impl);
    EXPECT_TRUE(scene_merge(a, b, &b));
    VF_ASSERT_CALLED(spy->merge, 1, .other = VF_SAME(b));
}
} // namespace world
