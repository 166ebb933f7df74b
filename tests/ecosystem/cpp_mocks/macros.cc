// Every declaration, option, matcher and check, as C++ spells it.
#include <vfake/gtest.h>

#include <gtest/gtest-spi.h>

#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <memory>
#include <thread>
#include <tuple>

#include "board.h"

enum class speed : unsigned char { slow, fast };
VF_ENUM(speed, speed::slow, speed::fast);

extern "C" int steady(speed how) noexcept;

VF_MOCK_FUNCTION_DEFINE(int, store, (const struct item *, item, VF_POINTEE), (link_state, state));
VF_MOCK_NORETURN_DEFINE(fatal, (int, code));
VF_MOCK_FUNCTION(int, steady, (speed, how));
VF_MOCK_FUNCTION(long, receive, (void *, data, VF_BYTES(size)), (size_t, size));
VF_MOCK_FUNCTION(void, play, (const int *, samples, VF_COUNTED(count)), (size_t, count));
VF_MOCK_FUNCTION(void, probe, (struct item *, item), (size_t *, total),
                 (float[3], axes, VF_POINTEE));
VF_MOCK_STATIC(bool, is_ready);
VF_MOCK_PRINTF(void, log_line, (int, level));
VF_MOCK_VARIADIC(int, command, (int, id));
VF_MOCK_WRAP(int, atoi, (const char *, text, VF_STRING));

static camera camera_of(camera_mock *mock) { return camera_create_custom(1, &mock->impl); }

TEST(Declarations, EveryFormAnswersAndRecords) {
    VF_STUB(steady_mock, .when.how = VF_EQ(speed::fast), .returns = 2);
    VF_STUB(is_ready_mock, .returns = true);
    VF_STUB(
        command_mock, .does = [](int id, va_list rest) { return id + va_arg(rest, int); });
    VF_STUB(atoi_mock, .when.text = VF_EQ("one"), .returns = 1);
    EXPECT_EQ(steady(speed::fast), 2);
    EXPECT_TRUE(is_ready());
    EXPECT_EQ(command(1, 20), 21);
    int (*volatile parse)(const char *) = atoi;
    EXPECT_EQ(parse("one") + parse("40"), 41);
    log_line(1, "%d%%", 50);
    EXPECT_STREQ(log_line_mock.calls[0].text, "50%");
    int samples[] = {1, 2, 3};
    play(samples, 2);
    samples[1] = 9;
    EXPECT_EQ(VF_CALL(play_mock, 0).samples[1], 2);
    EXPECT_EQ(VF_RETURNED(atoi_mock, 1), 40);
}

TEST(Declarations, EitherLanguageStubsTheOthersMocks) {
    VF_STUB(scale_mock, .when.by = VF_NEAR(2, 0.5), .when.along = VF_EQ_AS(vec3, {3, 0, 4}),
            .returns = 1.5);
    EXPECT_EQ(scale('m', 2.25L, {3, 0, 4}), 1.5);
    EXPECT_EQ(VF_LAST_CALL(scale_mock).along.z, 4);
    item bolt{};
    bolt.id = 7;
    stub_store_in_c(3);
    EXPECT_EQ(store(&bolt, LINK_UP), 3);
    EXPECT_EQ(last_stored_id_in_c(), 7);
    camera_mock *mock = camera_mock_new();
    stub_save_in_c(mock, 5);
    EXPECT_EQ(camera_save(camera_of(mock), "a"), 5);
}

TEST(Stubs, CountAndOrderTheirAnswers) {
    camera_mock *mock = camera_mock_new();
    const camera it = camera_of(mock);
    VF_EXPECT(mock->position, .returns = (vec3{3, 0, 4}), );
    VF_EXPECT(mock->move_to);
    VF_STUB(mock->frames, VF_RETURNS_EACH(3, 0, -1));
    VF_STUB(mock->frames, .after = 3, .times = 1, .sets_errno = EIO, .returns = 9);
    VF_STUB(mock->name, .returns = "lens");
    camera_move_to(it, camera_position(it));
    for (const long expected : {3, 0, -1, 9, -1}) EXPECT_EQ(camera_frames(it), expected);
    EXPECT_EQ(errno, EIO);
    EXPECT_STREQ(camera_name(it), "lens");
    VF_ASSERT_CALLED(mock->move_to, 1, .self = VF_SAME(it), .to = VF_FIELD(vec3, z, VF_GT(3)));
}

TEST(Stubs, WriteThroughPointers) {
    VF_STUB(probe_mock, VF_SETS_FIELD(item, at, {1, 2, 3}), VF_SETS_FIELD(item, at.y, 8),
            VF_SETS_FIELD(item, name, "bolt"), VF_SETS(total, 4), VF_SETS_ITEMS(axes, 1, 2));
    item found{};
    found.id = 6;
    size_t total = 0;
    float axes[3] = {0, 0, 5};
    probe(&found, &total, axes);
    EXPECT_EQ(found.id * 1000 + found.at.x * 100 + found.at.y * 10 + found.at.z, 6183);
    EXPECT_STREQ(found.name, "bolt");
    EXPECT_EQ(total, 4u);
    EXPECT_EQ(axes[0] + axes[1] + axes[2], 8);

    char data[] = "......";
    VF_EXPECT(receive_mock, VF_WRITES(data, std::string("abcd").data(), 4));
    VF_EXPECT(receive_mock, VF_FILLS(data, size, "wxyz", 4));
    receive(data, 6);
    receive(data, 2);
    EXPECT_STREQ(data, "wxcd..");
}

TEST(Stubs, SpyForwardAndFault) {
    struct fake_camera {
        camera_impl impl;
        std::string last_path;
    };
    fake_camera *fake = VF_NEW(
        fake_camera, .last_path = std::string(100, 'x'),
        .impl.save = [](camera, const char *) { return 4; });
    camera_mock *spy = camera_spy_new(&fake->impl);
    VF_STUB(spy->save, .returns = 1);
    VF_STUB(spy->save, .when.path = VF_STARTS_WITH("real"), .forwards = true);
    VF_STUB(spy->save, .fault = true, .returns = -1);
    VF_FAULT_ALL(spy, NULL);
    VF_FAULT_ALL(spy, -1L);
    VF_SPY(spy->frames, [](camera) { return 60L; });
    EXPECT_EQ(camera_save(camera_of(spy), "real.cam"), 4);
    EXPECT_EQ(camera_save(camera_of(spy), fake->last_path.c_str()), 1);
    EXPECT_EQ(camera_frames(camera_of(spy)), 60);
    EXPECT_EQ(VF_NEW(vec3)->z, 0);
}

TEST(Matchers, KeepTheBytesAfterANul) {
    char frame[] = "a\0b", stale[] = "a\0c";
    VF_LENIENT(receive_mock);
    receive(frame, 3);
    VF_ASSERT_CALLED(receive_mock, 1, .data = VF_EQ("a\0b"));
    VF_ASSERT_CALLED(receive_mock, 1, .data = VF_EQ(std::string(frame, 3)));
    VF_ASSERT_CALLED(receive_mock, 0, .data = VF_STARTS_WITH("a\0c"));
    VF_ASSERT_CALLED(receive_mock, 0, .data = VF_CONTAINS("b\0"));
    VF_ASSERT_CALLED(receive_mock, 1, .data = VF_STARTS_WITH(stale));
}

static bool is_even(const void *number, void *) {
    return *static_cast<const int *>(number) % 2 == 0;
}
static bool is_as(const void *number, void *other) {
    return !std::memcmp(number, other, sizeof(int));
}

TEST(Matchers, ChooseNumbers) {
    for (int ms = 1; ms <= 5; ms++) delay(ms);
    int three = 3;
    const std::function<bool(int)> is_small = [&](int ms) { return ms < three; };
    const vf_matcher is_large = VF_WHERE([three](int ms) noexcept { return ms > three; });
    const auto count = [](const vf_matcher &it) { return VF_CALL_COUNT(delay_mock, .ms = it); };
    EXPECT_EQ(count(VF_ALL_OF(VF_GE(2), VF_LT(5), VF_NE(3))), 2u);
    EXPECT_EQ(count(VF_EITHER(VF_LE(1), is_large)), 3u);
    EXPECT_EQ(count(VF_NOT(VF_WHERE(is_small))), 3u);
    EXPECT_EQ(count(VF_WHERE(is_even)), 2u);
    EXPECT_EQ(count(VF_WHERE(is_as, &three)), 1u);
    EXPECT_EQ(count(VF_ANYTHING), 5u);
}

TEST(Matchers, ChooseTextAndPointers) {
    camera_mock *mock = camera_mock_new();
    VF_LENIENT(mock);
    const vf_matcher kept = VF_EQ(std::string(40, 'a'));
    camera_save(camera_of(mock), std::string(40, 'a').c_str());
    camera_save(camera_of(mock), "b.cam");
    camera_save(camera_of(mock), nullptr);
    VF_ASSERT_CALLED(mock->save, 1, .path = kept);
    VF_ASSERT_CALLED(mock->save, 1, .path = VF_CONTAINS(std::string_view(".camera", 4)));
    VF_ASSERT_CALLED(mock->save, 1,
                     .path = VF_ALL_OF(VF_NOT_NULL, VF_WHERE([](const std::string &it) {
                                           return it[0] == 'b';
                                       })));
    VF_ASSERT_CALLED(mock->save, 1, .path = VF_NULL);
    VF_ASSERT_CALLED(mock->save, 1, .path = VF_EQ(nullptr));
    VF_ASSERT_CALLED(mock->save, 2, .path = VF_NE(NULL));

    item bolt{7, "bolt", "steel", nullptr, {1, 2, 3}, {{1}, {2}}};
    VF_LENIENT(store_mock);
    store(&bolt, LINK_UP);
    VF_ASSERT_CALLED(store_mock, 1, .item = VF_EQ_AS(struct item, bolt), .state = VF_EQ(LINK_UP));
    VF_ASSERT_CALLED(store_mock, 1, .item = VF_FIELD(struct item, name, VF_EQ("bolt")));
    VF_ASSERT_CALLED(store_mock, 1, .item = VF_WHERE([](const item *it) { return it->id == 7; }));
    bolt.grid[1][2] = 1;
    VF_ASSERT_CALLED(store_mock, 0, .item = VF_POINTS_TO(VF_EQ_AS(struct item, bolt)));
    const int samples[] = {1, 2};
    play(samples, 2);
    VF_ASSERT_CALLED(play_mock, 1, .samples = VF_BYTES_EQ(samples, sizeof samples));
}

TEST(Checks, SeeOrderAndOtherThreads) {
    std::thread([] { delay(1), log_line(2, "done"); }).join();
    VF_ASSERT_CALLED_WITHIN(delay_mock, 1, 60, .ms = VF_EQ(1));
    VF_ASSERT_IN_ORDER(VF_CALLS(delay_mock), VF_CALLS(log_line_mock, .level = VF_EQ(2)));
    VF_ASSERT_NO_OTHER_CALLS(delay_mock);
    VF_ASSERT_NO_OTHER_CALLS();
    VF_FORGET_CALLS(delay_mock);
    EXPECT_EQ(delay_mock.count, 0u);
}

TEST(Callables, CaptureNestAndKeepTheirContext) {
    int context = 0;
    VF_STUB(is_ready_mock, .context = &context, .does = ([&context, calls = 0]() mutable {
                                                    VF_STUB(
                                                        delay_mock, .does = [](int) { throw 1; });
                                                    EXPECT_THROW(delay(1), int);
                                                    EXPECT_EQ(vf_stub_context(), &context);
                                                    return ++calls == 2;
                                                }));
    EXPECT_FALSE(is_ready());
    EXPECT_TRUE(is_ready());
    EXPECT_EQ(vf_stub_context(), nullptr);
}

TEST(Callables, AreDestroyedWhenTheirStubGoes) {
    const auto token = std::make_shared<int>(3);
    camera_mock *mock = camera_mock_new();
    VF_STUB(mock->frames, .does = ([own = std::make_unique<long>(8), token] { return *own; }));
    VF_STUB(
        delay_mock, .when.ms = VF_WHERE([token](int ms) { return ms == *token; }), .does = [token] {
            VF_FORGET_STUBS(delay_mock);
            EXPECT_EQ(token.use_count(), 3);
        });
    EXPECT_EQ(token.use_count(), 4);
    delay(3);
    VF_ASSERT_CALLED(delay_mock, 1, .ms = VF_WHERE([token](int ms) { return ms == *token; }));
    EXPECT_EQ(token.use_count(), 2);
    EXPECT_EQ(camera_frames(camera_of(mock)), 8);
    camera_mock_free(mock);
    EXPECT_EQ(token.use_count(), 1);
}

TEST(Callables, NestedInAMatcherLastUntilTheTestEnds) {
    const auto token = std::make_shared<int>(3);
    VF_STUB(delay_mock, .when.ms = VF_NOT(VF_WHERE([token](int ms) { return ms == *token; })),
            .times = 1);
    delay(4);
    vf_test_end();
    EXPECT_EQ(token.use_count(), 1);
}

TEST(Callables, NestedInAStubsOwnMatcherGoWithTheStub) {
    const auto token = std::make_shared<int>();
    VF_STUB(steady_mock, .when.how = VF_NOT(VF_WHERE([token](speed) { return false; })));
    EXPECT_EQ(token.use_count(), 2);
    VF_FORGET_STUBS(steady_mock);
    EXPECT_EQ(token.use_count(), 1);
}

TEST(Callables, TakeAPointerAsAnyPointer) {
    VF_STUB(receive_mock, .when.data = VF_WHERE([](const void *data) { return data; }),
            .returns = 1);
    VF_STUB(log_line_mock, .when.text = VF_WHERE([](const char *text) { return *text == 'a'; }),
            .times = 1);
    char byte = 0;
    EXPECT_EQ(receive(&byte, 1), 1);
    log_line(0, "a");
}

TEST(Callables, TakeMarkedBytesAsAStringOfTheirLength) {
    log_line(0, "a%cb", 0);
    VF_ASSERT_CALLED(log_line_mock, 1,
                     .text = VF_WHERE([](const std::string &text) { return text.size() == 3; }));
}

TEST(Callables, AnswerFromMarkedBytesAsAStringOfTheirLength) {
    std::string seen;
    VF_STUB(
        log_line_mock, .does = [&](int, const char *, std::string_view text) { seen += text; },
        .times = 1);
    VF_STUB(
        log_line_mock, .does = [&](int, const char *, const std::string &text) { seen += text; });
    log_line(0, "a%cb", 0);
    log_line(0, "%cc", 0);
    EXPECT_EQ(seen, std::string("a\0b\0c", 5));
}

TEST(Callables, GetTheAddressThatTheyHaveCapturedInACheck) {
    const int first[] = {1}, second[] = {1};
    play(first, 1);
    play(second, 1);
    VF_ASSERT_CALLED(play_mock, 1, .samples = VF_WHERE([&](const int *it) { return it == first; }));
}

struct AfterItsTests : testing::Test {
    static void TearDownTestSuite() {
        EXPECT_FATAL_FAILURE(VF_ASSERT_CALLED(is_ready_mock, 0), "forgotten when it ends");
        EXPECT_FATAL_FAILURE(VF_ASSERT_NO_OTHER_CALLS(), "forgotten when it ends");
        VF_FORGET_CALLS(is_ready_mock);
        VF_ASSERT_CALLED(is_ready_mock, 0);
    }
};

TEST_F(AfterItsTests, ASuiteCannotSayNever) {
    VF_EXPECT(is_ready_mock, .returns = true);
    EXPECT_TRUE(is_ready());
}

TEST(Callables, MayCallTheirMockAsTheTestsEndDestroysThem) {
    camera_mock *mock = camera_mock_new();
    std::shared_ptr<void> token(mock, [=](void *) { camera_move_to(camera_of(mock), {}); });
    const std::weak_ptr<void> watched = token;
    VF_EXPECT(mock->move_to);
    VF_STUB(
        mock->frames, .does = [kept = std::move(token)] { return 1; });
    vf_test_end();
    EXPECT_TRUE(watched.expired());
}

int main(int argc, char **argv) {
    testing::InitGoogleTest(&argc, argv);
    return RUN_ALL_TESTS();
}

#ifdef __linux__
VF_MOCK_STATIC(void, put_frame, (const uint8_t *, frame));

TEST(Matchers, ACastLiteralIsNotTakenForAnAddress) {
    static uint8_t sent[] = "AT";
    put_frame(sent);
    EXPECT_FATAL_FAILURE(VF_ASSERT_CALLED(put_frame_mock, 0,
                                          .frame = VF_EQ(reinterpret_cast<const uint8_t *>("AT"))),
                         "may be a literal");
}
#endif

struct node {
    node *next;
};

struct job : node {
    virtual ~job() = default;
};

VF_MOCK_STATIC(void, unlink_node, (node *, it));
VF_MOCK_STATIC(void, run_job, (job *, it));
VF_MOCK_STATIC(void, put_bytes, (const uint8_t *, bytes));

TEST(Matchers, ADerivedPointerIsConvertedOrCannotJudge) {
    static job first, second;
    unlink_node(&first);
    run_job(&first);
    VF_ASSERT_CALLED(unlink_node_mock, 1, .it = VF_EQ(&first));
    VF_ASSERT_CALLED(unlink_node_mock, 0, .it = VF_NE(&first));
    VF_ASSERT_CALLED(unlink_node_mock, 0, .it = VF_EQ(&second));
    VF_ASSERT_CALLED(run_job_mock, 1, .it = VF_NOT(VF_EQ(&second)));
    EXPECT_FATAL_FAILURE(VF_ASSERT_CALLED(unlink_node_mock, 1, .it = VF_NOT(VF_EQ(&first))),
                         "base class");
}

TEST(Matchers, ABasePointerCannotJudgeItsOwnObject) {
    static job only;
    run_job(&only);
    EXPECT_FATAL_FAILURE(VF_ASSERT_CALLED(run_job_mock, 0, .it = VF_EQ(static_cast<node *>(&only))),
                         "base class");
}

TEST(Matchers, AConstArrayIsNotTakenForAnAddress) {
    static uint8_t sent[] = "AT";
    static const uint8_t wanted[] = "AT";
    put_bytes(sent);
    EXPECT_FATAL_FAILURE(VF_ASSERT_CALLED(put_bytes_mock, 0, .bytes = VF_EQ(wanted)),
                         "constant data");
}

namespace {
VF_RESOURCE(antenna, (int, gain));
struct frame_of_bytes {
    const uint8_t *bytes;
    size_t size;
    antenna through;
    void (*done)(void);
};
VF_STRUCT(frame_of_bytes, (const uint8_t *, bytes, VF_BYTES(self->size)), size, (antenna, through),
          done);
} // namespace
VF_MOCK_STATIC(void, radiate, (frame_of_bytes, frame));

TEST(Structs, HaveMarkedMembersAndResources) {
    uint8_t sent[] = {1, 2}, same[] = {1, 2};
    radiate({sent, 2, {}, nullptr});
    sent[1] = 3;
    VF_ASSERT_CALLED(radiate_mock, 1, .frame = VF_EQ_AS(frame_of_bytes, {same, 2, {}, nullptr}));
    VF_ASSERT_CALLED(radiate_mock, 0, .frame = VF_EQ_AS(frame_of_bytes, {sent, 2, {}, nullptr}));
}

#define NEVER .times = static_cast<size_t>(0)
#define TIMES(n) .times = n

TEST(Counts, AVariableThatComesToZeroAnswersNone) {
    const volatile int none = 0;
    VF_STUB(is_ready_mock, .returns = true);
    VF_STUB(is_ready_mock, TIMES(none), .returns = false);
    EXPECT_TRUE(is_ready());
}

TEST(Refusals, DISABLED_AConstantZero) {
    VF_STUB(is_ready_mock, NEVER, .returns = false);
    is_ready();
}

struct event {
    const char *name;
    int number;
};
VF_STRUCT(event, name, number);
VF_MOCK_FUNCTION(void, publish, (event, it));

TEST(Structs, TextIsKeptWhenPassedByValue) {
    char name[] = "error";
    VF_EXPECT(publish_mock, .when.it = VF_FIELD(event, name, VF_EQ("error")));
    publish(event{name, 1});
    name[0] = 'E';
    VF_ASSERT_CALLED(publish_mock, 1, .it = VF_FIELD(event, name, VF_EQ("error")));
    VF_ASSERT_CALLED(publish_mock, 1, .it = VF_EQ_AS(event, {"error", 1}));
    VF_ASSERT_CALLED(publish_mock, 0, .it = VF_FIELD(event, name, VF_CONTAINS("E")));
    EXPECT_STREQ(VF_CALL(publish_mock, 0).it.name, "error");
}

VF_MOCK_FUNCTION(void, set_title, (const char *, title, VF_STRING));

TEST(Refusals, DISABLED_NullForAString) {
    VF_STUB(
        set_title_mock, .does = [](std::string_view) {});
    set_title(nullptr);
}

union word {
    char name[8];
    int number;
};
VF_STRUCT(word, name);
VF_MOCK_FUNCTION(void, spell, (word, it));

TEST(Structs, AUnionIsComparedPastANul) {
    word it{};
    it.number = 256;
    spell(it);
    VF_ASSERT_CALLED(spell_mock, 0, .it = VF_EQ_AS(word, word{}));
}

TEST(Matchers, APredicateIsAValue) {
    const auto token = std::make_shared<int>(2);
    const auto first = VF_WHERE([token](int ms) { return ms == *token; });
    const auto copy = std::make_tuple(first);
    delay(2);
    delay(3);
    VF_ASSERT_CALLED(delay_mock, 1, .ms = std::get<0>(copy));
}

TEST(Checks, ACountMayBeAtomic) {
    const std::atomic<int> sent{1};
    delay(2);
    VF_ASSERT_CALLED(delay_mock, sent);
}

VF_MOCK_STATIC(void, at);
VF_MOCK_STATIC(void, head);

TEST(Declarations, NoNameMeetsTheLibrarysOwn) {
    VF_EXPECT(at_mock);
    VF_EXPECT(head_mock);
    at();
    head();
}
