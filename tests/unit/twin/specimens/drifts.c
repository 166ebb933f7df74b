/* Three interfaces whose providers can be told to drift. Each test but the first of each suite
 * should fail, and no method has a VF_TWIN_DRAW. */
#include <vfake/factory.h>
#include <vfake/test.h>
#include <vfake/twin.h>

#include <errno.h>
#include <string.h>
#include <strings.h>

VF_SUITE("drifts");

static bool has(const char *drift, const char *name) { return strcmp(drift, name) == 0; }

/* ---- A memory chip ---- */

// clang-format off
#define EEPROM_METHODS                                                                       \
    (int, write, (size_t, at), (const void *, bytes, VF_BYTES(size)), (size_t, size)),       \
    (int, read, (size_t, at), (void *, buffer, VF_BYTES(size)), (size_t, size)),             \
    (void, protect, (bool, on)), (int, erase, (int, page))
// clang-format on
VF_RESOURCE(eeprom, EEPROM_METHODS);
VF_TWIN(eeprom, EEPROM_METHODS);

enum { CELLS = 256, PAGE = 16 };

typedef struct {
    eeprom_impl impl;
    const char *drift;
    bool is_protected;
    uint8_t cells[CELLS + 1];
} chip;

static int chip_write(eeprom self, size_t at, const void *bytes, size_t size) {
    chip *it = VF_PROVIDER(chip, self);
    if (at >= CELLS || size > PAGE) return -EINVAL;
    if (it->is_protected) return -EROFS;
    for (size_t i = 0; i < size; i++)
        it->cells[has(it->drift, "no_pages") ? (at + i) % CELLS
                                             : at / PAGE * PAGE + (at + i) % PAGE] =
            ((const uint8_t *)bytes)[i];
    return 0;
}

static int chip_read(eeprom self, size_t at, void *buffer, size_t size) {
    const chip *it = VF_PROVIDER(chip, self);
    const size_t end = CELLS + has(it->drift, "one_more_cell");
    if (at > end || size > end - at) return -EINVAL;
    memcpy(buffer, it->cells + at, size);
    return 0;
}

static void chip_protect(eeprom self, bool on) { VF_PROVIDER(chip, self)->is_protected = on; }

static int chip_erase(eeprom self, int page) {
    chip *it = VF_PROVIDER(chip, self);
    if (page < 0 || page >= CELLS / PAGE) return -EINVAL;
    if (it->is_protected && !has(it->drift, "erases_while_protected")) return -EROFS;
    memset(it->cells + (ptrdiff_t)page * PAGE, 0xFF, PAGE - has(it->drift, "erases_short"));
    return 0;
}

static eeprom new_chip(const char *drift) {
    chip *it = VF_NEW(chip, {{0}, chip_write, chip_read, chip_protect, chip_erase}, .drift = drift);
    return eeprom_create_custom(0, &it->impl);
}

VF_TEST(eeprom, .runs = 200,
        .variants = "faithful,no_pages,one_more_cell,erases_while_protected,erases_short") {
    eeprom_twin_explore(eeprom_twin_new(new_chip(""), new_chip(vf_variant())));
}

/* ---- Settings by name ---- */

// clang-format off
#define SETTINGS_METHODS                                                                     \
    (int, set, (const char *, key), (int, value)), (int, unset, (const char *, key)),        \
    (int, get, (const char *, key, VF_STRING), (int *, value, VF_POINTEE)), (size_t, count)
// clang-format on
VF_RESOURCE(settings, SETTINGS_METHODS);
VF_TWIN(settings, SETTINGS_METHODS);

enum { MOST_KEYS = 8, KEY_SIZE = 16 };

typedef struct {
    settings_impl impl;
    const char *drift;
    size_t count;
    struct {
        char key[KEY_SIZE + 1];
        int value;
    } entries[MOST_KEYS + 1];
} table;

static size_t find(const table *it, const char *key) {
    size_t i = 0;
    while (i < it->count &&
           (has(it->drift, "ignores_case") ? strcasecmp : strcmp)(it->entries[i].key, key) != 0)
        i++;
    return i;
}

static int refuse(int error) {
    errno = error;
    return -1;
}

static int table_set(settings self, const char *key, int value) {
    table *it = VF_PROVIDER(table, self);
    const size_t i = find(it, key), length = strlen(key);
    if (!length || length >= (size_t)KEY_SIZE + has(it->drift, "longer_keys"))
        return refuse(EINVAL);
    if (i == (size_t)MOST_KEYS + has(it->drift, "more_keys")) return refuse(ENOSPC);
    if (i == it->count) memcpy(it->entries[it->count++].key, key, length + 1);
    it->entries[i].value = has(it->drift, "short_values") ? (int16_t)value : value;
    return 0;
}

static int table_unset(settings self, const char *key) {
    table *it = VF_PROVIDER(table, self);
    const size_t i = find(it, key);
    if (i == it->count) return refuse(has(it->drift, "other_errno") ? EINVAL : ENOENT);
    it->entries[i] = it->entries[--it->count];
    return 0;
}

static int table_get(settings self, const char *key, int *value) {
    const table *it = VF_PROVIDER(table, self);
    const size_t i = find(it, key);
    if (i == it->count) return refuse(ENOENT);
    *value = it->entries[i].value;
    return 0;
}

static size_t table_count(settings self) { return VF_PROVIDER(table, self)->count; }

static settings new_table(const char *drift) {
    table *it =
        VF_NEW(table, {{0}, table_set, table_unset, table_get, table_count}, .drift = drift);
    return settings_create_custom(0, &it->impl);
}

VF_TEST(settings, .runs = 200,
        .variants = "faithful,ignores_case,longer_keys,more_keys,short_values,other_errno") {
    settings_twin_explore(settings_twin_new(new_table(""), new_table(vf_variant())));
}

/* ---- A mixer, with children that depend on each other ---- */

#define CLIP_METHODS (size_t, length)
#define VOICE_METHODS (vf_status, set_gain, (float, gain)), (float, next)
VF_RESOURCE(clip, CLIP_METHODS);
VF_RESOURCE(voice, VOICE_METHODS);
VF_TWIN(clip, CLIP_METHODS);
VF_TWIN(voice, VOICE_METHODS);

typedef enum { ONCE, LOOPING } playback;
VF_ENUM(playback, ONCE, LOOPING);

typedef struct {
    clip source;
    playback mode;
} voice_options;
VF_STRUCT(voice_options, (clip, source), (playback, mode));

// clang-format off
#define MIXER_METHODS                                                                                    \
    (vf_status, load, (const float *, samples, VF_COUNTED(count)), (size_t, count), (clip *, out, VF_POINTEE)), \
    (vf_status, play, (const voice_options *, options, VF_POINTEE), (voice *, out, VF_POINTEE))
// clang-format on
VF_RESOURCE(mixer, MIXER_METHODS);
VF_TWIN(mixer, MIXER_METHODS);

enum { MOST_SAMPLES = 4 };

typedef struct {
    size_t count;
    float samples[MOST_SAMPLES];
} clip_state;

typedef struct {
    const char *drift;
    clip_state clip;
    playback mode;
    float gain;
    size_t played;
} voice_state;

typedef struct {
    mixer_impl impl;
    const char *drift;
    vf_factory *factory;
    clip_pool *clips;
    voice_pool *voices;
} desk;

static size_t length(clip self) { return ((clip_state *)VF_OBJECT(self))->count; }

static vf_status set_gain(voice self, float gain) {
    voice_state *it = VF_OBJECT(self);
    if (gain < 0) return VF_ERR_INVALID;
    it->gain = gain > 1 && !has(it->drift, "no_limit_on_gain") ? 1 : gain;
    return VF_OK;
}

static float next(voice self) {
    voice_state *it = VF_OBJECT(self);
    if (it->played == it->clip.count && it->mode == LOOPING && !has(it->drift, "never_loops"))
        it->played = 0;
    return it->played < it->clip.count ? it->clip.samples[it->played++] * it->gain : 0;
}

static vf_status load(mixer self, const float *samples, size_t count, clip *out) {
    if (!count || count > MOST_SAMPLES) return VF_ERR_INVALID;
    clip_state state = {.count = count};
    memcpy(state.samples, samples, count * sizeof *samples);
    return VF_CREATE(VF_PROVIDER(desk, self)->clips, out, .object = VF_COPY(state));
}

static vf_status play(mixer self, const voice_options *options, voice *out) {
    const desk *it = VF_PROVIDER(desk, self);
    const vf_status status = vf_factory_accept(it->factory, clip_as_resource(options->source));
    if (status != VF_OK)
        return has(it->drift, "other_status") && status == VF_ERR_DISPOSED ? VF_ERR_INVALID
                                                                           : status;
    const voice_state state = {it->drift, *(clip_state *)VF_OBJECT(options->source), options->mode,
                               1, 0};
    return VF_CREATE(it->voices, out, .object = VF_COPY(state),
                     .uses =
                         has(it->drift, "no_dependency") ? (vf_uses){0} : VF_USES(options->source));
}

static void free_factory(void *factory) {
    VF_ASSERT(vf_factory_free(factory) == 0 || vf_test_failed());
}

static mixer new_desk(const char *drift) {
    desk *it = VF_NEW(desk, {{0}, load, play}, .drift = drift, .factory = vf_factory_new(NULL));
    vf_defer(free_factory, it->factory);
    it->clips = VF_POOL(it->factory, clip, .impl = &(clip_impl){.length = length},
                        .object_size = sizeof(clip_state));
    it->voices =
        VF_POOL(it->factory, voice, .impl = &(voice_impl){.set_gain = set_gain, .next = next},
                .object_size = sizeof(voice_state));
    return mixer_create_custom(0, &it->impl);
}

VF_TEST(mixer, .runs = 200,
        .variants = "faithful,no_limit_on_gain,never_loops,other_status,no_dependency") {
    mixer_twin_explore(mixer_twin_new(new_desk(""), new_desk(vf_variant())));
}
