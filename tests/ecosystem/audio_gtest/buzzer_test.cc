// The audio library's contract and fake, from libaudio-testing.a, in a GoogleTest program.
#include <vfake/gtest.h>

#include <string>

#include "examples/audio/testing/audio_testing.h"
#include "examples/audio_port/buzzer.h"

class Buzzer : public testing::TestWithParam<audio_rule> {
  protected:
    void TearDown() override { vf_factory_free(factory); }

    vf_factory *factory = vf_factory_new(nullptr);
    bool pin = false;
};

TEST_P(Buzzer, KeepsTheContract) {
    mixer subject{};
    ASSERT_EQ(buzzer_open(factory, &pin, &subject), VF_OK);
    GetParam().check(subject);
}

INSTANTIATE_TEST_SUITE_P(Audio, Buzzer, testing::ValuesIn(audio_rules),
                         [](const auto &rule) { return std::string(rule.param.name); });

static mixer open_fake() {
    const vf_fake_factory_options options = {true};
    mixer fake{};
    EXPECT_EQ(audio_open_fake(&options, &fake), VF_OK);
    return fake;
}

TEST(Resources, CompareByHandleAndProvider) {
    const mixer fake = open_fake(), copy = fake, other = open_fake();
    EXPECT_EQ(fake, copy);
    EXPECT_NE(fake, other);
    EXPECT_NE(fake, (mixer{fake.handle + 1, fake.impl}));
    EXPECT_NE(fake, (mixer{fake.handle, other.impl}));
    EXPECT_EQ(mixer_as_resource(fake), mixer_as_resource(copy));
}

TEST(Resources, PrintByName) {
    const int16_t samples[1] = {};
    sound chime{};
    EXPECT_EQ(testing::PrintToString(chime), "a zeroed sound");
    ASSERT_EQ(mixer_load(open_fake(), "chime", samples, 1, &chime), VF_OK);
    EXPECT_EQ(testing::PrintToString(chime).rfind("sound \"chime\" #1", 0), 0U);
    EXPECT_EQ(testing::PrintToString(sound_as_resource(chime)), testing::PrintToString(chime));
    EXPECT_NE(testing::PrintToString(open_fake()), testing::PrintToString(open_fake()));
    EXPECT_EQ(testing::PrintToString(VF_ERR_IN_USE), "VF_ERR_IN_USE");
}

namespace own {

VF_RESOURCE(lamp);
VF_RESOURCE(door);

static bool operator==(lamp left, lamp right) { return left.handle == right.handle; }

static void PrintTo(const lamp &, std::ostream *out) { *out << "my lamp"; }

} // namespace own

TEST(Resources, WorkInANamespaceAndKeepAProgramsOwnFunctions) {
    const own::lamp_impl methods{};
    EXPECT_EQ((own::lamp{1, &methods}), (own::lamp{1, nullptr}));
    EXPECT_EQ(testing::PrintToString(own::lamp{}), "my lamp");
    EXPECT_EQ(own::door{}, own::door{});
    EXPECT_EQ(testing::PrintToString(own::door{}), "a zeroed door");
}

int main(int argc, char **argv) {
    testing::InitGoogleTest(&argc, argv);
    return RUN_ALL_TESTS();
}
