/* Resources on their way through a spy: those that come back, and other spies' that go in. */
#include <vfake/fakes/factory.h>

#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "verdict.h"

VF_SUITE("unit.mock.following");

VF_RESOURCE_TYPE(voice);
VF_RESOURCE_TYPE(mixer);

typedef struct {
    int gain;
    voice source;
} patch;
VF_STRUCT(patch, gain, (voice, source));

#define VOICE_METHODS (int, pitch), (voice, next), (mixer, owner)
#define MIXER_METHODS                                                                   \
    (voice, open, (int, number)), (int, open_into, (voice *, out, VF_OUT(VF_POINTEE))), \
        (int, list, (voice *, all, VF_OUT(VF_COUNTED(room))), (int, room)),             \
        (int, play, (voice, it)), (int, advance, (voice *, it, VF_POINTEE), (int, by)), \
        (int, connect, (const patch *, it, VF_POINTEE)), (patch, last_patch)
VF_RESOURCE_METHODS(voice, VOICE_METHODS);
VF_RESOURCE_METHODS(mixer, MIXER_METHODS);
VF_MOCK(voice, VOICE_METHODS);
VF_MOCK(mixer, MIXER_METHODS);

static const mixer_impl mixers;

static int low_pitch(voice self) { return (int)self.handle; }
static int high_pitch(voice self) { return 1000 + (int)self.handle; }
static voice next(voice self) { return voice_create_custom(self.handle + 1, self.impl); }
static mixer owner(voice self) { return mixer_create_custom(self.handle, &mixers); }

static const voice_impl low = {.pitch = low_pitch, .next = next, .owner = owner};
static const voice_impl high = {.pitch = high_pitch, .next = next};

/* Both providers use the same handles. */
static voice open_voice(mixer self, int number) {
    (void)self;
    if (!number) return (voice){0};
    return voice_create_custom((vf_handle)abs(number), number > 0 ? &low : &high);
}

static int open_into(mixer self, voice *out) {
    if (!self.handle) return -1;
    *out = open_voice(self, 5);
    return 0;
}

static int list(mixer self, voice *all, int room) {
    all[0] = open_voice(self, 1);
    all[1] = open_voice(self, -1);
    return room;
}

static int play(mixer self, voice it) {
    (void)self;
    return it.impl == &low || it.impl == &high ? voice_pitch(it) : -1;
}

static int advance(mixer self, voice *it, int by) {
    const int pitch = play(self, *it);
    it->handle += (vf_handle)by;
    return pitch;
}

static int connect_patch(mixer self, const patch *it) { return it->gain * play(self, it->source); }
static patch last_patch(mixer self) { return (patch){2, open_voice(self, 9)}; }

static const mixer_impl mixers = {.open = open_voice,
                                  .open_into = open_into,
                                  .list = list,
                                  .play = play,
                                  .advance = advance,
                                  .connect = connect_patch,
                                  .last_patch = last_patch};

static mixer_mock *spy;
static voice_mock *voices;
static mixer desk;

static void follow_voices(void) {
    spy = mixer_spy_new(&mixers);
    voices = VF_FOLLOW(spy, voice);
    desk = mixer_create_custom(1, &spy->impl);
}

VF_TEST(a_resource_of_the_spys_own_type_comes_back_as_the_spys) {
    voice_mock *own = voice_spy_new(&low);
    const voice second = voice_next(voice_create_custom(1, &own->impl));
    VF_ASSERT_EQ(voice_pitch(second), 2);
    VF_ASSERT_CALLED(own->pitch, 1, .self = VF_SAME(voice_create_custom(2, &own->impl)));
    VF_ASSERT_PROVIDER(voice_owner(second), &mixers);
    VF_ASSERT(VF_FOLLOW(own, voice) == own);
}

VF_TEST(a_follower_sees_results_outputs_and_members) {
    follow_voices();
    voice written = {0};
    VF_ASSERT_EQ(mixer_open_into(desk, &written), 0);
    VF_ASSERT_EQ(voice_pitch(written), 5);
    VF_ASSERT_EQ(voice_pitch(voice_next(mixer_open(desk, 3))), 4);
    VF_ASSERT_EQ(voice_pitch(mixer_last_patch(desk).source), 9);
    VF_ASSERT_CALLED(voices->pitch, 3);
    VF_ASSERT(VF_FOLLOW(spy, voice) == voices);
    VF_ASSERT_PROVIDER(voice_owner(written), &spy->impl);
}

VF_TEST(two_providers_with_the_same_handles_stay_apart) {
    follow_voices();
    voice all[3] = {0};
    mixer_list(desk, all, 3);
    VF_ASSERT_EQ(voice_pitch(all[0]), 1);
    VF_ASSERT_EQ(voice_pitch(all[1]), 1001);
    VF_ASSERT_EQ(mixer_play(desk, all[1]), 1001);
    VF_ASSERT(voice_equal(all[1], mixer_open(desk, -1)));
    VF_ASSERT_OK(voice_dispose(all[0]));
    VF_ASSERT_EQ(voice_pitch(voice_next(all[1])), 1002);
    VF_ASSERT_CALLED(voices->pitch, 3);
    VF_ASSERT(!all[2].impl);
}

VF_TEST(what_the_provider_did_not_write_is_left_alone) {
    follow_voices();
    voice unwritten;
    memset(&unwritten, 0xAA, sizeof unwritten);
    const voice before = unwritten;
    VF_ASSERT_EQ(mixer_open_into(mixer_create_custom(0, &spy->impl), &unwritten), -1);
    VF_ASSERT(voice_equal(unwritten, before));
    VF_ASSERT(!mixer_open(desk, 0).impl);
}

VF_TEST(a_provider_gets_the_inner_resource_of_any_spy) {
    const mixer spied = mixer_create_custom(1, &mixer_spy_new(&mixers)->impl);
    const voice twice = voice_create_custom(7, &voice_spy_new(&voice_spy_new(&low)->impl)->impl);
    voice cursor = twice;
    VF_ASSERT_EQ(mixer_play(spied, twice), 7);
    VF_ASSERT_EQ(mixer_connect(spied, &(patch){3, twice}), 21);
    VF_ASSERT_EQ(mixer_advance(spied, &cursor, 0), 7);
    VF_ASSERT(voice_equal(cursor, twice));
    VF_ASSERT_EQ(mixer_play(spied, voice_create_custom(7, &voice_mock_new()->impl)), -1);
}

VF_TEST(a_resource_that_the_provider_changes_in_place_is_followed) {
    follow_voices();
    voice cursor = mixer_open(desk, 1);
    VF_ASSERT_EQ(mixer_advance(desk, &cursor, 2), 1);
    VF_ASSERT_EQ(voice_pitch(cursor), 3);
    VF_ASSERT_CALLED(voices->pitch, 1);
}

VF_TEST(a_handle_that_is_given_out_again_is_live_again) {
    follow_voices();
    VF_ASSERT_OK(voice_dispose(mixer_open(desk, 1)));
    VF_ASSERT_EQ(voice_pitch(mixer_open(desk, 1)), 1);
}

FAILS(a_disposed_child_may_not_be_called, "disposed", follow_voices();
      const voice child = mixer_open(desk, 1); (void)voice_dispose(child); voice_pitch(child))

VF_TEST(a_sweep_reaches_the_children, .sweep = true, .faults = "voice.pitch") {
    follow_voices();
    VF_FAULT_ALL(voices, -1);
    const int pitch = voice_pitch(mixer_open(desk, 4));
    VF_ASSERT_EQ(pitch, vf_faulted() ? -1 : 4);
}

VF_TEST(either_spy_may_be_freed_first) {
    follow_voices();
    voice_mock_free(voices);
    VF_ASSERT_PROVIDER(mixer_open(desk, 1), &low);
    voices = VF_FOLLOW(spy, voice);
    const voice child = mixer_open(desk, 1);
    mixer_mock_free(spy);
    VF_ASSERT_PROVIDER(voice_owner(child), &mixers);
}

VF_TEST(a_child_from_a_death_assertion_keeps_its_handle) {
    follow_voices();
    mixer_open(desk, 1);
    VF_ASSERT_DIES(SIGABRT, "", (voice_pitch(mixer_open(desk, -1)), abort()));
    VF_ASSERT_CALLED(voices->pitch, 0, .self = VF_SAME(mixer_open(desk, -2)));
    VF_ASSERT_CALLED(voices->pitch, 1, .self = VF_SAME(mixer_open(desk, -1)));
}

#define SHELF_METHODS (vf_resource, pick), (vf_status, keep, (voice, it))
VF_RESOURCE(shelf, SHELF_METHODS);
VF_MOCK(shelf, SHELF_METHODS);

static vf_resource pick(shelf self) { return voice_as_resource(*(voice *)VF_OBJECT(self)); }
static vf_status keep(shelf self, voice it) { return VF_ACCEPT(self, it); }

VF_TEST(a_factorys_resource_is_followed_though_erased_and_is_accepted_back) {
    static const shelf_impl shelves = {.pick = pick, .keep = keep};
    vf_factory *fakes = vf_fake_factory_new(NULL);
    shelf made;
    VF_ASSERT_OK(
        VF_CREATE(VF_POOL(fakes, shelf, .impl = &shelves, .object_size = sizeof(voice)), &made));
    VF_ASSERT_OK(VF_CREATE(VF_POOL(fakes, voice, .impl = &low), (voice *)VF_OBJECT(made)));
    shelf_mock *leader = shelf_spy_new(made.impl);
    voice_mock *picked = VF_FOLLOW(leader, voice);
    const shelf spied = shelf_create_custom(made.handle, &leader->impl);
    const vf_resource erased = shelf_pick(spied);
    VF_ASSERT_PROVIDER(erased, &picked->impl.base);
    const voice child = voice_create_custom(erased.handle, &picked->impl);
    VF_ASSERT_OK(shelf_keep(spied, child));
    VF_ASSERT_OK(voice_dispose(child));
    VF_ASSERT_OK(shelf_dispose(spied));
}

#define RACK_METHODS (int, take, (voice *, out))
VF_RESOURCE(rack, RACK_METHODS);
VF_MOCK(rack, RACK_METHODS);

VF_TEST(a_follower_that_would_miss_children_is_refused) {
    static const rack_impl racks;
    VF_ASSERT_PANICS(VF_ERR_INVALID, (void)VF_FOLLOW(rack_spy_new(&racks), voice));
    VF_ASSERT_CONTAINS(vf_last_error(), "(voice *, out, VF_OUT(VF_POINTEE))");
    VF_ASSERT_PANICS(VF_ERR_INVALID, (void)VF_FOLLOW(rack_spy_new(&racks), mixer));
    VF_ASSERT_CONTAINS(vf_last_error(), "no method of rack gives a mixer");
    VF_ASSERT_PANICS(VF_ERR_INVALID, (void)VF_FOLLOW(mixer_mock_new(), voice));
    VF_ASSERT_CONTAINS(vf_last_error(), "needs a spy");
}

/* ---- Marked members, structs with no description, and ways round the spy ---- */

typedef struct {
    const voice *items;
    size_t count;
} batch;
VF_STRUCT(batch, (const voice *, items, VF_COUNTED(self->count)), count);

typedef struct {
    const batch *inputs;
    voice *output;
} route;
VF_STRUCT(route, (const batch *, inputs, VF_POINTEE), (voice *, output, VF_OUT(VF_POINTEE)));

typedef struct {
    int64_t gain;
    voice source;
} secret;

typedef void (*listener)(voice);

// clang-format off
#define BAND_METHODS                                                                             \
    (int, mix, (batch, all)), (int, send, (const route *, it, VF_POINTEE)),                      \
    (int, resend, (route *, it, VF_POINTEE)), (secret, echo, (secret, it)), (batch, all),        \
    (void, fill, (batch *, out, VF_OUT(VF_POINTEE))), (const voice *, first),                    \
    (void, point, (const voice **, out)), (void, each, (void (*)(voice), visit)),                \
    (void, listen, (listener, visit))
// clang-format on
VF_RESOURCE(band, BAND_METHODS);
VF_MOCK(band, BAND_METHODS);

static const voice soloist = {3, &low};

static int mix(band self, batch all) { return (void)self, play(desk, all.items[all.count - 1]); }

static int send_route(band self, const route *it) {
    *it->output = soloist;
    return mix(self, *it->inputs);
}

static int resend(band self, route *it) { return send_route(self, it); }
static secret echo(band self, secret it) {
    return (void)self, (secret){play(desk, it.source), soloist};
}
static batch all_voices(band self) { return (void)self, (batch){&soloist, 1}; }
static void fill(band self, batch *out) { *out = all_voices(self); }
static const voice *first_voice(band self) { return all_voices(self).items; }
static void point(band self, const voice **out) { *out = first_voice(self); }

static void each_voice(band self, listener visit) {
    if (visit) visit(*first_voice(self));
}

static void hear(voice it) { voice_pitch(it); }

static band follow_band(void) {
    static const band_impl impl = {{0},  mix,         send_route, resend,     echo,      all_voices,
                                   fill, first_voice, point,      each_voice, each_voice};
    band_mock *leader = band_spy_new(&impl);
    voices = VF_FOLLOW(leader, voice);
    return band_create_custom(1, &leader->impl);
}

VF_TEST(resources_go_in_and_come_back_behind_marked_members) {
    const band it = follow_band();
    const voice spied = voice_create_custom(7, &voice_spy_new(&low)->impl);
    const batch inputs = {&spied, 1};
    voice output = {0};
    route both = {&inputs, &output};
    VF_ASSERT_EQ(band_mix(it, inputs), 7);
    VF_ASSERT_EQ(band_send(it, &both), 7);
    VF_ASSERT_PROVIDER(output, &voices->impl);
    VF_ASSERT_EQ(band_resend(it, &both), 7);
    VF_ASSERT_PROVIDER(output, &voices->impl);
    VF_ASSERT(both.inputs == &inputs && inputs.items == &spied && spied.impl != &low);
    band_each(it, NULL);
    VF_ASSERT_CALLED(voices->pitch, 0);

    const secret answer = band_echo(it, (secret){0, spied});
    VF_ASSERT_EQ(answer.gain, 7);
    VF_ASSERT_PROVIDER(answer.source, &voices->impl);
}

#define ESCAPES(name, words, call)                                                          \
    FAILS(a_count_of_0_is_refused_after_##name, words, const band it = follow_band(); call; \
          VF_ASSERT_CALLED(voices->pitch, 0))

ESCAPES(a_member_of_a_result, "band.all may have handed out the real voice", band_all(it))
ESCAPES(a_member_of_an_output, "through out", band_fill(it, &(batch){0}))
ESCAPES(a_pointer_result, "through its result", band_first(it))
ESCAPES(a_pointer_output, "through out", band_point(it, &(const voice *){0}))
ESCAPES(a_callback, "through visit", band_each(it, hear))
ESCAPES(a_typedef, "without its typedef", band_listen(it, hear))

FAILS(a_prohibition_fails_at_an_escape, "voice.pitch has a prohibition",
      const band it = follow_band();
      VF_STUB(voices->pitch, .times = 0); band_each(it, hear))
FAILS(a_prohibition_is_refused_after_an_escape, "through visit", band_each(follow_band(), hear);
      VF_STUB(voices->pitch, .times = 0))
FAILS(no_other_calls_is_refused_after_an_escape, "through visit", band_each(follow_band(), hear);
      VF_ASSERT_NO_OTHER_CALLS(voices))

FAILS(never_is_refused_for_the_inner_form_of_an_argument, "the argument is a spy's form",
      follow_voices();
      mixer_play(desk, mixer_open(desk, -3));
      VF_ASSERT_CALLED(spy->play, 0, .it = VF_SAME(voice_create_custom(3, &high))))
FAILS(a_prohibition_sees_the_inner_form_of_an_argument, "mixer.play", follow_voices();
      VF_STUB(spy->play, .when.it = VF_SAME(voice_create_custom(3, &low)), .times = 0);
      mixer_play(desk, mixer_open(desk, 3)))
PASSES(never_holds_for_the_inner_form_of_another_resource, follow_voices();
       mixer_play(desk, mixer_open(desk, 3));
       VF_ASSERT_CALLED(spy->play, 0, .it = VF_SAME(voice_create_custom(4, &low))))
