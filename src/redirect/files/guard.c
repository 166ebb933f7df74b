/* Code that is older than a redirect may be handed a path by redirected code, and use it later: a
 * global's destructor, a suite's tear-down, or the next test. So a real file whose path redirected
 * code has used can't be changed any more. Only the hashes of paths are kept. */
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include <vfake/check/containers.h>

#include "check/scope.h"
#include "redirect/files/paths.h"
#include "redirect/survivors.h"
#include "redirect/time/time.h"

typedef enum {
    WAS_READ = 1,
    WAS_CHANGED = 2, /* If it is a folder, what is inside counts too. */
    IS_PROGRAMS = 4  /* Unredirected code has made the real file since. */
} path_fact;

typedef struct {
    vf_entry entry;
    unsigned facts;
    int64_t noted_at; /* real time */
} known_path;

static vf_table known_paths;

static size_t hash_of_path(const char *path, size_t length) {
    while (length > 1 && path[length - 1] == '/') length--;
    const size_t start = length > 2 && strncmp(path, "./", 2) == 0 ? 2 : 0;
    return (size_t)vf_hash_bytes(path + start, length - start);
}

static known_path facts_of(const char *path, size_t length) {
    vf_lock_library();
    const vf_entry *entry = vf_table_find(&known_paths, hash_of_path(path, length), NULL);
    const known_path found = entry ? *(const known_path *)(const void *)entry : (known_path){0};
    vf_unlock_library();
    return found;
}

static void note_path(const char *path, path_fact fact) {
    const size_t hash = hash_of_path(path, strlen(path));
    vf_lock_library();
    known_path *known = (known_path *)(void *)vf_table_find(&known_paths, hash, NULL);
    if (!known) {
        known = vf_heap_zeroed(sizeof *known, _Alignof(known_path));
        known->noted_at = vf_wall_time((vf_clock){0});
        vf_table_add(&known_paths, &known->entry, hash);
    }
    known->facts |= fact;
    vf_unlock_library();
}

void vf_note_used_path(const char *path, vf_intent intent) {
    note_path(path, intent == VF_TO_CHANGE ? WAS_CHANGED : WAS_READ);
}

bool vf_paths_are_guarded(void) { return known_paths.count > 0; }

/* ---- Checking a real path ---- */

typedef struct {
    char working[VF_PATH_SIZE], whole[2 * VF_PATH_SIZE];
} real_place;

static void find_real_place(real_place *out, int folder, const char *path) {
    char link[32], start[VF_PATH_SIZE] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%d", folder);
    if (!getcwd(out->working, sizeof out->working)) *out->working = '\0';
    if (folder == AT_FDCWD || readlink(link, start, sizeof start - 1) < 0)
        strcpy(start, out->working);
    if (*path == '/' || !start[1]) *start = '\0';
    if (strncmp(path, "./", 2) == 0) path += 2;
    snprintf(out->whole, sizeof out->whole, "%s%s%s", start, *path == '/' ? "" : "/", path);
}

static bool is_within(const char *path, const char *folder, size_t length) {
    return strncmp(path, folder, length) == 0 && (path[length] == '/' || !path[length]);
}

/* The code may have spelled it from the root, or from the working folder. */
static known_path facts_of_start(const real_place *place, size_t length) {
    const size_t skipped = strlen(place->working) + 1;
    const known_path absolute = facts_of(place->whole, length);
    const bool is_below = length > skipped && is_within(place->whole, place->working, skipped - 1);
    return absolute.facts || !is_below ? absolute
                                       : facts_of(place->whole + skipped, length - skipped);
}

/* Code makes folders such as /tmp only on its way to others, so those guard nothing inside. */
static known_path facts_of_folders(const real_place *place) {
    const char *slash = strchr(place->whole + 1, '/');
    while (slash && (slash = strchr(slash + 1, '/'))) {
        const size_t length = (size_t)(slash - place->whole);
        const known_path folder = facts_of_start(place, length);
        if ((folder.facts & (WAS_CHANGED | IS_PROGRAMS)) == WAS_CHANGED &&
            !is_within(place->working, place->whole, length))
            return folder;
    }
    return (known_path){0};
}

static bool is_guarded(int folder, const char *path) {
    real_place place;
    find_real_place(&place, folder, path);
    known_path own = facts_of_start(&place, strlen(place.whole));
    if (!own.facts && folder == AT_FDCWD) own = facts_of(path, strlen(path));
    const known_path known = own.facts ? own : facts_of_folders(&place);
    if (!known.facts || (known.facts & IS_PROGRAMS)) return false;
    struct stat status;
    if (fstatat(folder, path, &status, AT_SYMLINK_NOFOLLOW) != 0) {
        if (vf_origin_now() & VF_CLEANING_UP) return own.facts != 0;
        note_path(place.whole, IS_PROGRAMS);
        return false;
    }
    /* Making or opening a folder that exists leaves it as it is. */
    const bool changes_folder = S_ISDIR(status.st_mode) && (known.facts & WAS_CHANGED) &&
                                !strstr(vf_function_served, "mkdir") &&
                                strncmp(vf_function_served, "open", 4) != 0;
    const bool holds_data = S_ISREG(status.st_mode) || S_ISLNK(status.st_mode) || changes_folder;
    return holds_data && vf_nanoseconds_of(status.st_ctim) <= known.noted_at;
}

vf_reply vf_guard_real_change(int folder, const char *path) {
    if (!vf_paths_are_guarded() || !*path || !is_guarded(folder, path) || vf_is_paused())
        return VF_PASS;
    if (!vf_current.outcome || (vf_origin_now() & VF_CLEANING_UP))
        vf_explain_confinement();
    else
        vf_refuse_call(vf_format(
            "redirected code has used the path \"%s\", and this would change the real file", path));
    return -EROFS;
}

bool vf_command_is_guarded(const char *command) {
    static const char separators[] = " \t\n'\";&|<>()";
    if (!command || !vf_paths_are_guarded() || !(vf_origin_now() & VF_CLEANING_UP) ||
        vf_is_paused())
        return false;
    for (size_t length = 0; *(command += strspn(command, separators)); command += length) {
        char word[VF_PATH_SIZE];
        length = strcspn(command, separators);
        snprintf(word, sizeof word, "%.*s", (int)(length < sizeof word ? length : 0), command);
        if (is_guarded(AT_FDCWD, word)) return vf_explain_confinement(), true;
    }
    return false;
}
