/* A tape's file as a list of calls. Every line is read here, so a bad tape fails before its first
 * call. */
#include <errno.h>

#include "tape/tape.h"

enum { TAPE_CHUNK = VF_SMALL_MEMORY ? 256 : 65536 };

/* Ends each line with a NUL. A CR ends one too, and the LF after it becomes a space. */
static void split_lines(vf_loaded_tape *loaded, vf_tape_reader *reader, size_t from,
                        size_t *line_start) {
    char *text = loaded->file.items;
    for (size_t at = from; at < loaded->file.count; at++) {
        if ((unsigned char)text[at] > '\r') continue;
        if (!text[at])
            vf_tape_refuse(reader, "a tape is UTF-8 text, but this has a NUL, as UTF-16 would");
        if (!text[at] || at - *line_start > VF_LONGEST_TAPE_LINE) break;
        if (text[at] != '\n' && text[at] != '\r') continue;
        const bool follows_return = text[at] == '\n' && at == *line_start && loaded->had_return;
        loaded->had_return = text[at] == '\r';
        text[at] = follows_return ? ' ' : '\0';
        loaded->last_line += !follows_return;
        *line_start = at + 1;
    }
    if (loaded->file.count - *line_start > VF_LONGEST_TAPE_LINE)
        vf_tape_refuse(reader, VF_TAPE_LINE_TOO_LONG);
}

static void read_tapes_file(vf_loaded_tape *loaded, vf_tape_reader *reader) {
    FILE *file = fopen(vf_tape_newest_file(reader->tape->path), "rb");
    size_t line_start = 0;
    loaded->last_line = 1;
    for (size_t size = TAPE_CHUNK; file && size == TAPE_CHUNK && !reader->problem.count;) {
        VF_RESERVE(loaded->file, TAPE_CHUNK + 1);
        size = fread(loaded->file.items + loaded->file.count, 1, TAPE_CHUNK, file);
        loaded->file.items[loaded->file.count += size] = '\0';
        split_lines(loaded, reader, loaded->file.count - size, &line_start);
    }
    if (!file || ferror(file)) {
        loaded->last_line = 0;
        vf_tape_refuse(reader, "the tape can't be read: %s%s", strerror(errno),
                       errno == ENOENT ? "; a relative path starts at the working folder" : "");
    }
    if (file) fclose(file);
}

static void read_heading(vf_tape_reader *reader) {
    static const vf_detail_type version_type = {VF_DETAIL_KIND_SIGNED, sizeof(int),
                                                .name = "a version"};
    const char *type = reader->tape->root->type->name;
    int version = 0;
    if (!vf_tape_accept_word(reader, "vfake") || !vf_tape_accept_word(reader, "tape"))
        vf_tape_refuse(reader, "this is no tape, which would begin `vfake tape %d of %s`",
                       VF_TAPE_VERSION, type);
    vf_tape_read_number(reader, &version_type, &version);
    if (version != VF_TAPE_VERSION)
        vf_tape_refuse(reader, "the tape has version %d, and this vfake reads version %d%s",
                       version, VF_TAPE_VERSION,
                       version > VF_TAPE_VERSION ? "; use a later vfake" : "");
    if (!vf_tape_accept_word(reader, "of") || !vf_tape_accept_word(reader, type))
        vf_tape_refuse(reader, "this is no tape of %s, which would begin `vfake tape %d of %s`",
                       type, VF_TAPE_VERSION, type);
}

static void read_declaration(vf_tape_reader *reader) {
    const char *start = reader->at;
    const vf_twin_plan *plan = vf_tape_read_method(reader);
    if (!plan) return;
    vf_text signature = {0};
    vf_tape_write_signature(&signature, plan);
    const char *now = signature.items, *then = start;
    for (;; now++, then++) {
        now += strspn(now, " ");
        for (reader->at = then; !vf_is_word_character(then[-1]) || !vf_is_word_character(*then);)
            if (!vf_tape_accept_word(reader, "const") && !vf_tape_accept_word(reader, "volatile"))
                break;
        then = reader->at;
        if (!*now || *now != *then) break;
    }
    reader->at = then;
    if (*now || (*then && *then != '#'))
        vf_tape_refuse(
            reader,
            "the method's signature has changed; record the tape again, or edit it to fit\n"
            "    now:  %s\n    tape: %.400s",
            signature.items, start + strspn(start, " \t"));
    vf_text_free(&signature);
}

static void load_call(vf_loaded_tape *loaded, vf_tape_reader *reader, vf_tape_call *call) {
    vf_tape_line line = {
        .source = reader->at, .call = loaded->calls.count, .number = loaded->last_line};
    char *record = NULL;
    const vf_twin_plan *plan = vf_tape_read_call(reader, &record);
    if (!plan) return;
    vf_tape_write_call(call, plan, record);
    if (call->problem.count)
        vf_tape_refuse(reader, "no tape can hold this call: %s", call->problem.items);
    vf_text_add_bytes(&loaded->calls, call->text.items, line.call_length = call->text.count);
    line.answer = reader->at;
    line.times = vf_tape_read_answer(reader, call).times;
    VF_PUSH(loaded->lines, line);
}

void vf_tape_load(vf_loaded_tape *loaded, vf_tape_reader *reader, vf_tape_call *call) {
    read_tapes_file(loaded, reader);
    if (reader->problem.count) return;
    const char *next = loaded->file.items, *end = next + loaded->file.count;
    if (strncmp(next, "\xEF\xBB\xBF", 3) == 0) next += 3;
    bool has_heading = false, has_ended = false;
    size_t last_used = 1;
    for (loaded->last_line = 1; next < end; loaded->last_line++) {
        for (reader->at = next; *reader->at == ' ' || *reader->at == '\t';) reader->at++;
        next += strlen(next) + 1;
        if (!*reader->at || *reader->at == '#') continue;
        last_used = loaded->last_line;
        const bool is_call = reader->at[strcspn(reader->at, "# \t")] == '#';
        if (has_ended)
            vf_tape_refuse(reader, "the tape goes on after its `end`");
        else if (!has_heading)
            read_heading(reader), has_heading = true;
        else if (!is_call && vf_tape_accept_word(reader, "declare"))
            read_declaration(reader);
        else if (!is_call && vf_tape_accept_word(reader, "end"))
            has_ended = true;
        else
            load_call(loaded, reader, call);
        vf_tape_read_end_of_line(reader);
        vf_arena_clear(&reader->scratch);
        if (reader->problem.count) return;
    }
    loaded->last_line = last_used;
    if (!has_ended)
        vf_tape_refuse(reader, has_heading ? "the tape is cut short: its last line must be `end`"
                                           : "the tape is empty");
}
