/* Tapes. A recorder and a stand-in are twins whose calls come here, and a check is an ordinary twin
 * of a stand-in and the fake. Each file calls only those above it in this list.
 *
 *     tape.c     what recorders and stand-ins share: their lives, and which pointers are outputs
 *     write.c    a call or an answer as text
 *     read.c     that text as a call or an answer
 *     extents.c  how much of each buffer a call has written
 *     record.c   the recorder, and its file
 *     load.c     a tape's file as a list of calls
 *     replay.c   the stand-in, and the check
 *
 * Each function here needs the library's lock, unless it says otherwise. */
#ifndef VFAKE_TAPE_TAPE_H
#define VFAKE_TAPE_TAPE_H

#include <vfake/tape.h>

#include <fenv.h>

#include "twin/twin.h"

enum { VF_TAPE_VERSION = 1, VF_LONGEST_TAPE_LINE = 16 << 20, VF_DEEPEST_TAPE_VALUE = 200 };

#define VF_TAPE_LINE_TOO_LONG "a tape's line may have at most 16 MiB"
#define VF_TAPE_CALL_TOO_LARGE "the buffers of one call on a tape may have at most 16 MiB"
#define VF_TAPE_VALUE_TOO_DEEP "a value on a tape may nest at most 200 deep"

/* ---- tape.c ---- */

typedef struct vf_tape {
    vf_twin_tape twin; /* It must be the first member. */
    const char *path;
    vf_twin_pair *root;
    uint64_t serial; /* of the test that made it */
    unsigned death_depth, forks;
    bool has_failed, is_recording;
    size_t live_count;  /* This many of a recorder's resources have not been disposed. */
    size_t last_number; /* The tape's resources have numbers up to this. */
    vf_table methods;
    vf_arena memory; /* This lasts as long as the tape. */

    /* This runs after all other teardown, which may still make calls, or fail the test. */
    void (*finish)(struct vf_tape *self);
    struct vf_tape *next_to_finish;
} vf_tape;

/* Fills in a zeroed tape, but for its `twin`, `finish` and `is_recording`. `first` is the root's
 * first side. */
void vf_tape_open(vf_tape *tape, const vf_detail_twin_type *type, vf_resource first,
                  const char *path);

/* What one tape knows of one method. */
typedef struct vf_tape_method {
    vf_entry entry;
    const vf_twin_plan *plan;
    uint32_t outputs; /* This has a bit for each parameter that the method only writes. */
    bool is_declared;

    /* These say how much of an output the latest calls wrote, by what else they answered. */
    struct vf_tape_extent {
        uint64_t answer;
        size_t size;
        bool is_whole;
    } extents[8];
    size_t extent_count, longest_extent;
    bool gives_counts;
} vf_tape_method;

vf_tape_method *vf_tape_method_of(vf_tape *tape, const vf_twin_plan *plan);

/* Whether a struct's marked member is only written. */
bool vf_tape_member_is_output(const vf_twin_part *member);

bool vf_tape_holds_writable_buffer(const vf_twin_part *item);

/* Whether the length in the buffer's mark names the other part. */
bool vf_tape_length_needs(const vf_twin_part *buffer, const vf_twin_part *other);

/* Whether items of that part stand on a tape as a quoted string. */
static inline bool vf_tape_is_byte(const vf_twin_part *part) {
    const vf_detail_kind kind = vf_kind_of(&part->type);
    return part->type.size == 1 && vf_kind_is_integer(kind) && kind != VF_DETAIL_KIND_BOOL &&
           (!part->type.members || !part->type.members->name);
}

/* The same for the contents of a buffer of that size. */
static inline bool vf_tape_holds_bytes(const vf_twin_part *buffer, size_t size) {
    const vf_twin_part *item = buffer->item;
    if (buffer->pointee->mark > VF_DETAIL_AS_BYTES)
        return vf_tape_is_byte(item) && (buffer->pointee->mark == VF_DETAIL_AS_COUNTED || size > 1);
    return !item->members || size != item->type.size;
}

/* These give the types of errno and of a panic, whose values stand on a tape by name. */
const vf_detail_type *vf_tape_errno_type(void);
const vf_detail_type *vf_tape_panic_type(const vf_twin_plan *plan);

/* Some runners don't tell vfake whether a test has passed. This keeps a finished draft until the
 * program has exited with 0. Until then, the second function gives it in its tape's place. */
void vf_tape_save_at_exit(const char *draft, const char *target);
const char *vf_tape_newest_file(const char *path);

/* Gives the reason why the tape can't serve a call here and now, or NULL. */
const char *vf_tape_why_not_here(const vf_tape *tape);

/* Fails the test at that line of the tape, which may be 0, and frees the words. Then it gives up
 * the lock and ends the test. On a thread that is not the test's, it returns without the lock. */
void vf_tape_fail(vf_tape *tape, size_t line, vf_text *words);

/* Reals are written and read in the usual rounding, whichever the program has chosen. */
#ifdef FE_UPWARD
static inline int vf_tape_round_to_nearest(void) {
    const int before = fegetround();
    fesetround(FE_TONEAREST);
    return before;
}

static inline void vf_tape_restore_rounding(int before) { fesetround(before); }
#else
#define vf_tape_round_to_nearest() 0
#define vf_tape_restore_rounding(before) ((void)(before))
#endif

/* ---- write.c ---- */

/* A call's memory behind one pointer. An answer names it by its path, such as `parts[1].rx`. */
typedef struct vf_tape_buffer {
    const vf_twin_part *part;
    char *start;
    size_t size, path, path_length; /* The path is a piece of the call's `paths`. */
    bool is_output;
    const char *before; /* The recorder keeps a copy of a writable one here. */
} vf_tape_buffer;

/* This holds the work on one call. It can be used again, and keeps its memory meanwhile. */
typedef struct vf_tape_call {
    vf_tape *tape;
    vf_tape_method *method;
    char *record;
    vf_text text, problem, path, paths;
    VF_ARRAY(vf_tape_buffer) buffers;
    size_t size_of_buffers;
    unsigned depth;
    bool is_answer, is_in_output;
    vf_table *given; /* The recorder lists here the pointers that its provider has given. */
} vf_tape_call;

void vf_tape_call_free(vf_tape_call *call);

/* Sets the call's text, such as `eeprom#1.read(at = 0, buffer = out[4], size = 4)`, and lists its
 * buffers. If no tape can hold the call, `problem` says why. */
void vf_tape_write_call(vf_tape_call *call, const vf_twin_plan *plan, char *record);

/* These add to that text. The last takes the first `size` bytes of one of the call's buffers. */
void vf_tape_write_result(vf_tape_call *call);
void vf_tape_write_output(vf_tape_call *call, const vf_tape_buffer *buffer, size_t size);

void vf_tape_write_number(vf_text *out, const vf_detail_type *type, const void *at);
void vf_tape_write_resource(vf_text *out, const vf_twin_pair *pair);

/* Adds text such as `eeprom.read(size_t at, void* buffer, size_t size) -> int`. */
void vf_tape_write_signature(vf_text *out, const vf_twin_plan *plan);

/* ---- read.c ---- */

typedef struct vf_tape_resource {
    vf_twin_pair *stand_in;
    const vf_twin_pair *twin; /* In a check, this pairs the stand-in with the fake's resource. */
} vf_tape_resource;

/* A reader stops at its first problem, and then reads nothing more. */
typedef struct vf_tape_reader {
    vf_tape *tape;
    const char *at; /* in a line that ends with a NUL */
    vf_text problem;
    VF_ARRAY(vf_tape_resource) resources; /* These are in the order of their numbers. */
    bool gives_twins;                     /* for a check's arguments */
    vf_arena scratch;
    vf_arena *constants; /* What a const pointer points at goes here, and the rest to `scratch`. */

    /* These are for the call or the answer that is being read. */
    const vf_tape_call *answered;
    VF_ARRAY(struct vf_read_buffer) made;
    size_t size_made;
    unsigned depth;
} vf_tape_reader;

void vf_tape_reader_free(vf_tape_reader *reader);

void vf_tape_refuse(vf_tape_reader *reader, const char *format, ...) VF_DETAIL_PRINTF(2, 3);

/* Each of these skips white space first. A word must not go on into a longer one. */
bool vf_tape_accept_word(vf_tape_reader *reader, const char *word);
void vf_tape_read_number(vf_tape_reader *reader, const vf_detail_type *type, void *at);
void vf_tape_read_end_of_line(vf_tape_reader *reader);

/* Reads `type.method`, as a signature begins. It gives NULL after a problem. */
const vf_twin_plan *vf_tape_read_method(vf_tape_reader *reader);

vf_tape_resource *vf_tape_resource_numbered(const vf_tape_reader *reader, size_t number);

/* Reads a call, and gives its plan and three records in `scratch`, as vf_twin_make_call takes them.
 * It gives NULL after a problem. */
const vf_twin_plan *vf_tape_read_call(vf_tape_reader *reader, char **records);

typedef struct vf_tape_ending {
    vf_status panic;
    bool sets_errno;
    int error;
    uint32_t times;
} vf_tape_ending;

/* Reads the rest of the line into the record and the buffers of a call that has been written. */
vf_tape_ending vf_tape_read_answer(vf_tape_reader *reader, const vf_tape_call *call);

/* ---- extents.c ---- */

/* Adds what the call has written to its buffers, of which those that are writable have a `before`.
 */
void vf_tape_write_outputs(vf_tape_call *call);

/* ---- load.c ---- */

typedef struct vf_tape_line {
    const char *source, *answer; /* These point into the file's text. */
    size_t call, call_length;    /* This piece of `calls` is the call as a recorder writes it. */
    size_t number;
    uint32_t times;
} vf_tape_line;

typedef struct vf_loaded_tape {
    vf_text file, calls;
    VF_ARRAY(vf_tape_line) lines;
    size_t last_line; /* This is where the reading stopped. */
    bool had_return;  /* The last line ended with a CR. */
} vf_loaded_tape;

/* Reads and checks the whole file. The reader has the problem, if there is one. */
void vf_tape_load(vf_loaded_tape *loaded, vf_tape_reader *reader, vf_tape_call *call);

#endif
