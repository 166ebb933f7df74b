/* Code that is older than a redirect may be handed a path by redirected code, and use it later: a
 * global's destructor, a suite's tear-down, or the next test. So a real file whose path redirected
 * code has used can't be changed any more. A path is compared with the real disk only
 * when older code first tries a change, and from then on only its hash is kept. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "port/port.h"
#include "redirect/files/files.h"
#include "redirect/time/time.h"

typedef enum {
    WAS_READ = 1,
    WAS_CHANGED = 2, /* If it is a folder, what is inside counts too. */
    IS_PROGRAMS = 4, /* Unredirected code has made the real file since. */
    OWN_FACTS = WAS_READ | WAS_CHANGED | IS_PROGRAMS,
    LEADS_TO_USED = 8, /* A guarded file is reached through this real folder or link. */
    HOLDS_USED = 16,   /* Redirected code used this real folder, or some path below it. */
    IS_USED_FOLDER = 32
} path_fact;

typedef struct {
    vf_entry entry;
    unsigned facts, start_number;
    int64_t noted_at; /* real time */
} known_path;

static vf_table known_paths;

typedef struct {
    char *whole;
    size_t shared; /* This much of it is the real working folder, or one above that. */
    path_fact fact;
    int64_t noted_at;
} untraced_path;

static VF_ARRAY(untraced_path) untraced_paths;

/* The real working folder when the redirect began, and the provider's folder that stands for it
 * once the code knows that one's name. The number changes whenever either does. */
static char real_start[VF_PATH_SIZE], providers_start[VF_PATH_SIZE];
static unsigned start_number;

/* A forked child reports its paths here, each as a digit for the intent and a string. */
enum { REPORTS_SIZE = 16 << 20 };
typedef struct {
    pid_t reader;
    size_t size_read;
    atomic_size_t size;
    char text[REPORTS_SIZE];
} path_reports;

static _Atomic(path_reports *) reports;
static atomic_bool wants_reports;

/* Most tests never fork, so the shared memory is made only when one does. */
static void prepare_reports(void) {
    if (!wants_reports || reports) return;
    vf_own_enter();
    path_reports *made = vf_shared_new(sizeof *made), *absent = NULL;
    made->reader = getpid();
    if (!atomic_compare_exchange_strong(&reports, &absent, made))
        vf_shared_free(made, sizeof *made);
    vf_own_leave();
}

__attribute__((constructor)) static void prepare_reports_at_fork(void) {
    pthread_atfork(prepare_reports, NULL, NULL);
}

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

static int64_t real_time(void) { return vf_wall_time((vf_clock){0}); }

/* Gives whether that is news. A `time` of 0 means now. */
static bool note_path(const char *path, path_fact fact, int64_t time) {
    const size_t hash = hash_of_path(path, strlen(path));
    vf_lock_library();
    known_path *known = (known_path *)(void *)vf_table_find(&known_paths, hash, NULL);
    if (!known) {
        known = vf_heap_zeroed(sizeof *known, _Alignof(known_path));
        vf_table_add(&known_paths, &known->entry, hash);
    }
    if (!known->facts || (!(known->facts & OWN_FACTS) && (fact & OWN_FACTS)))
        known->noted_at = time ? time : real_time();
    const bool is_news = !(known->facts & fact) || known->start_number != start_number;
    known->facts |= fact;
    known->start_number = start_number;
    vf_unlock_library();
    return is_news;
}

static bool report_to_parent(const char *path, vf_intent intent) {
    const size_t size = strlen(path) + 2, at = atomic_fetch_add(&reports->size, size);
    if (at + size >= REPORTS_SIZE) return false;
    snprintf(reports->text + at, size, "%d%s", intent == VF_TO_CHANGE, path);
    return true;
}

static bool is_within(const char *path, const char *folder, size_t length) {
    return strncmp(path, folder, length) == 0 && (path[length] == '/' || !path[length]);
}

void vf_note_used_path(const char *path, vf_intent intent) {
    const path_fact fact = intent == VF_TO_CHANGE ? WAS_CHANGED : WAS_READ;
    if (!note_path(path, fact, 0) || !*path) return;
    vf_lock_library();
    const char *start = *path == '/' ? "" : real_start;
    const size_t size = strlen(start) + strlen(path) + 2;
    char *whole = vf_heap_allocate(size);
    snprintf(whole, size, "%s%s%s", start, *path == '/' ? "" : "/", path);
    size_t shared = 0;
    while (whole[shared] && whole[shared] == real_start[shared]) shared++;
    if (real_start[shared] && real_start[shared] != '/' && shared > 0) shared--;
    VF_PUSH(untraced_paths, (untraced_path){whole, shared, fact, real_time()});
    const size_t length = providers_start[1] ? strlen(providers_start) : 0;
    if (*path == '/' && *providers_start && is_within(path, providers_start, length))
        vf_note_used_path(path + length + strspn(path + length, "/"), intent);
    const bool is_lost = reports && getpid() != reports->reader && !report_to_parent(path, intent);
    vf_unlock_library();
    if (is_lost) vf_refuse_call("the test's child processes have used over 16 MiB of paths");
}

static void read_reports(void) {
    vf_lock_library();
    const size_t size = reports && getpid() == reports->reader ? reports->size : 0;
    while (size > 0 && reports->size_read < size && reports->size_read < REPORTS_SIZE) {
        const char *report = reports->text + reports->size_read;
        if (*report) vf_note_used_path(report + 1, *report == '1' ? VF_TO_CHANGE : VF_TO_LOOK);
        reports->size_read += strlen(report) + 1;
    }
    vf_unlock_library();
}

static void set_start(char *start, const char *folder) {
    vf_lock_library();
    start_number += strcmp(folder, start) != 0;
    strcpy(start, folder);
    vf_unlock_library();
}

void vf_guard_first_folder(const char *folder) { set_start(providers_start, folder); }

void vf_guard_begin(void) {
    char working[VF_PATH_SIZE];
    set_start(real_start, getcwd(working, sizeof working) ? working : "");
    wants_reports = true;
}

void vf_guard_end(void) {
    read_reports();
    vf_lock_library();
    if (reports) vf_shared_free(reports, sizeof *reports);
    reports = NULL;
    wants_reports = false;
    vf_unlock_library();
}

bool vf_paths_are_guarded(void) { return known_paths.count > 0; }

/* ---- Checking a real path ---- */

typedef struct {
    char working[VF_PATH_SIZE], whole[2 * VF_PATH_SIZE];
} real_place;

/* `out` holds VF_PATH_SIZE zeroes. */
static bool name_descriptor(int fd, char *out) {
    char link[32];
    snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
    return readlink(link, out, VF_PATH_SIZE - 1) > 0;
}

static void find_real_place(real_place *out, int folder, const char *path) {
    char start[VF_PATH_SIZE] = "";
    if (!getcwd(out->working, sizeof out->working)) *out->working = '\0';
    if (folder == AT_FDCWD || !name_descriptor(folder, start)) strcpy(start, out->working);
    if (*path == '/' || !start[1]) *start = '\0';
    if (strncmp(path, "./", 2) == 0) path += 2;
    snprintf(out->whole, sizeof out->whole, "%s%s%s", start, *path == '/' ? "" : "/", path);
}

void vf_note_path_in_real_folder(int folder, const char *path) {
    char whole[2 * VF_PATH_SIZE] = "";
    if (!name_descriptor(folder, whole)) return;
    snprintf(whole + strlen(whole), VF_PATH_SIZE, "/%s", path);
    vf_note_host_path(whole);
}

/* What the kernel shows below these three is on no disk. */
void vf_note_host_path(const char *path) {
    if (is_within(path, "/proc", 5) || is_within(path, "/dev", 4) || is_within(path, "/sys", 4))
        return;
    vf_note_used_path(path, VF_TO_LOOK);
}

/* Resolves the links and dots before the last part of an absolute path. `out` has room for twice
 * VF_PATH_SIZE. */
static bool resolve_folder(char *whole, char *out) {
    char *slash = strrchr(whole, '/');
    if (!slash || strlen(slash) >= VF_PATH_SIZE) return false;
    *slash = '\0';
    const bool is_found = realpath(slash == whole ? "/" : whole, out);
    *slash = '/';
    if (is_found) strcpy(out + (out[1] ? strlen(out) : 0), slash);
    return is_found;
}

static void note_way_to(char *whole) {
    char step[2 * VF_PATH_SIZE];
    for (char *slash = whole; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        if (resolve_folder(whole, step)) note_path(step, LEADS_TO_USED, 0);
        *slash = '/';
    }
}

/* A file with several names is known by this one too, which no path can be. */
typedef struct {
    char text[48];
} file_identity;

static file_identity identity_of(const struct stat *status) {
    file_identity identity;
    snprintf(identity.text, sizeof identity.text, "\n%jx:%jx", (uintmax_t)status->st_dev,
             (uintmax_t)status->st_ino);
    return identity;
}

/* Notes the other names that the real disk has for a used path. */
static void trace_path(untraced_path used) {
    char name[2 * VF_PATH_SIZE], target[VF_PATH_SIZE];
    struct stat status;
    if (!resolve_folder(used.whole, name) || !realpath(name, target) ||
        stat(target, &status) != 0 || is_within(real_start, target, strlen(target)) || !target[1] ||
        (facts_of(name, strlen(name)).facts & IS_PROGRAMS))
        return;
    if (S_ISDIR(status.st_mode) && strlen(used.whole) > used.shared)
        note_path(target, HOLDS_USED | IS_USED_FOLDER, used.noted_at);
    if (vf_nanoseconds_of(status.st_ctim) > used.noted_at) return;
    note_path(name, used.fact, used.noted_at);
    note_path(target, used.fact, used.noted_at);
    if (!S_ISREG(status.st_mode)) return;
    note_way_to(used.whole), note_way_to(name), note_way_to(target);
    if (status.st_nlink > 1) note_path(identity_of(&status).text, used.fact, used.noted_at);
}

/* This cuts the path short. */
static void trace_folders_above(untraced_path used) {
    char real[VF_PATH_SIZE];
    for (char *slash; (slash = strrchr(used.whole, '/')) && slash > used.whole + used.shared;) {
        *slash = '\0';
        if (facts_of(used.whole, strlen(used.whole)).facts & HOLDS_USED) return;
        if (realpath(used.whole, real) && !is_within(real_start, real, strlen(real)))
            note_path(real, HOLDS_USED, used.noted_at);
    }
}

static void trace_used_paths(void) {
    vf_lock_library();
    for (size_t i = 0; i < untraced_paths.count; i++) {
        trace_path(untraced_paths.items[i]);
        trace_folders_above(untraced_paths.items[i]);
        vf_heap_free(untraced_paths.items[i].whole);
    }
    untraced_paths.count = 0;
    vf_unlock_library();
}

/* The code may have spelled it from the root, or from the working folder. */
static known_path facts_of_start(const real_place *place, size_t length) {
    const size_t skipped = strlen(place->working) + 1;
    const known_path absolute = facts_of(place->whole, length);
    const bool is_below = length > skipped && is_within(place->whole, place->working, skipped - 1);
    if ((absolute.facts & OWN_FACTS) || !is_below) return absolute;
    known_path relative = facts_of(place->whole + skipped, length - skipped);
    if (!relative.facts) return absolute;
    relative.facts |= absolute.facts;
    return relative;
}

/* Code makes folders such as /tmp only on its way to others, so those guard nothing inside. */
static known_path facts_of_folders(const real_place *place, path_fact wanted) {
    const char *slash = strchr(place->whole + 1, '/');
    while (slash && (slash = strchr(slash + 1, '/'))) {
        const size_t length = (size_t)(slash - place->whole);
        const known_path folder = facts_of_start(place, length);
        if ((folder.facts & (wanted | IS_PROGRAMS)) == wanted &&
            (wanted != WAS_CHANGED || !is_within(place->working, place->whole, length)))
            return folder;
    }
    return (known_path){0};
}

static bool call_is(const char *kind) { return strstr(vf_function_served, kind); }

static bool call_unlinks(void) { return call_is("unlink") || call_is("remove"); }

static bool call_is_command(void) {
    return call_is("system") || call_is("popen") || call_is("exec") || call_is("spawn");
}

static bool call_may_remove(void) {
    return call_unlinks() || call_is("rmdir") || call_is("rename") || call_is_command();
}

static bool is_cleaning_up(void) {
    return !vf_current.outcome || (vf_origin_now() & VF_CLEANING_UP);
}

static bool cuts_way_to_used_file(const real_place *place) {
    const size_t length = strlen(place->whole);
    const unsigned facts = facts_of(place->whole, length).facts;
    const bool holds_used =
        (facts & HOLDS_USED) && is_cleaning_up() && strchr(place->whole + 1, '/');
    struct stat status;
    if (!(holds_used || (facts & LEADS_TO_USED)) || (facts & IS_PROGRAMS) ||
        lstat(place->whole, &status) != 0)
        return false;
    if (call_is_command()) return holds_used || !is_within(place->working, place->whole, length);
    return call_is("rename") || (S_ISLNK(status.st_mode) && call_unlinks());
}

static bool is_guarded_at(const real_place *place, int folder, const char *path) {
    if (cuts_way_to_used_file(place)) return true;
    known_path own = facts_of_start(place, strlen(place->whole));
    if (!(own.facts & OWN_FACTS) && folder == AT_FDCWD) own = facts_of(path, strlen(path));
    own.facts &= OWN_FACTS;
    known_path known = own.facts ? own : facts_of_folders(place, WAS_CHANGED);
    const bool is_neighbour = !known.facts;
    if (is_neighbour) known = facts_of_folders(place, HOLDS_USED);
    if (!known.facts || (known.facts & IS_PROGRAMS)) return false;
    struct stat status;
    if (fstatat(folder, path, &status, AT_SYMLINK_NOFOLLOW) != 0) {
        if (own.facts && (vf_origin_now() & VF_CLEANING_UP)) return true;
        note_path(place->whole, IS_PROGRAMS, 0);
        return false;
    }
    /* Code may empty a folder that it was handed. A later test's own work elsewhere is free. */
    const bool empties =
        call_may_remove() && (is_cleaning_up() || facts_of_folders(place, IS_USED_FOLDER).facts);
    if (is_neighbour && !empties) return false;
    /* Making or opening a folder that exists leaves it as it is. */
    const bool changes_folder = S_ISDIR(status.st_mode) && !call_is("mkdir") &&
                                strncmp(vf_function_served, "open", 4) != 0 &&
                                (is_neighbour || (known.facts & WAS_CHANGED));
    const bool holds_data = S_ISREG(status.st_mode) || S_ISLNK(status.st_mode) || changes_folder;
    return holds_data && vf_nanoseconds_of(status.st_ctim) <= known.noted_at;
}

static bool is_guarded_by_identity(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || status.st_nlink < 2) return false;
    const file_identity identity = identity_of(&status);
    const known_path known = facts_of(identity.text, strlen(identity.text));
    return known.facts && vf_nanoseconds_of(status.st_ctim) <= known.noted_at;
}

/* The path counts as it is spelled, by its real folder, and by what it links to. */
static bool is_guarded(int folder, const char *path) {
    real_place place;
    char other[sizeof place.whole];
    trace_used_paths();
    find_real_place(&place, folder, path);
    if (is_guarded_at(&place, folder, path)) return true;
    if (resolve_folder(place.whole, other) && strcmp(other, place.whole) != 0) {
        strcpy(place.whole, other);
        if (is_guarded_at(&place, AT_FDCWD, other)) return true;
    }
    if (call_unlinks() || call_is("rename") || call_is("link") || !realpath(place.whole, other))
        return false;
    if (is_guarded_by_identity(other)) return true;
    if (strcmp(other, place.whole) == 0) return false;
    strcpy(place.whole, other);
    return is_guarded_at(&place, AT_FDCWD, other);
}

vf_reply vf_guard_real_change(int folder, const char *path) {
    read_reports();
    if (!vf_paths_are_guarded() || !*path || !is_guarded(folder, path) || vf_is_paused())
        return VF_PASS;
    if (is_cleaning_up())
        vf_explain_confinement();
    else
        vf_refuse_call(vf_format(
            "redirected code has used the path \"%s\", and this would change the real file", path));
    return -EROFS;
}

vf_reply vf_guard_real_descriptor(int fd) {
    char name[VF_PATH_SIZE] = "";
    read_reports();
    return vf_paths_are_guarded() && name_descriptor(fd, name) && *name == '/'
               ? vf_guard_real_change(AT_FDCWD, name)
               : VF_PASS;
}

bool vf_command_is_guarded(const char *command) {
    static const char separators[] = " \t\n'\";&|<>()";
    if (!command || !vf_paths_are_guarded() || !is_cleaning_up() || vf_is_paused()) return false;
    for (size_t length = 0; *(command += strspn(command, separators)); command += length) {
        char word[VF_PATH_SIZE];
        length = strcspn(command, separators);
        snprintf(word, sizeof word, "%.*s", (int)(length < sizeof word ? length : 0), command);
        word[strcspn(word, "*?[")] = '\0';
        for (size_t end = strlen(word); end > 1 && word[end - 1] == '/';) word[--end] = '\0';
        if (*word && is_guarded(AT_FDCWD, word)) return vf_explain_confinement(), true;
    }
    return false;
}
