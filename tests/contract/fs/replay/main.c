/* fs-replay FILE: replays scenarios on the fake file system, and shows each difference.
 * Exits 0 if there is none, 1 if there is any, and 2 if the file can't be read or is malformed. */
#include <vfake/fakes/fs.h>

#include <stdlib.h>
#include <string.h>

#include "contract/fs/step.h"

static const char no_step[] = "the scenario above has no step";

typedef struct {
    const char *path;
    size_t line, passed, failed;
    char *scenario; /* the running one's name */
    bool differs, awaits_step;
    player player;
} replay;

static void end_scenario(replay *self) {
    if (!self->scenario) return;
    player_finish(&self->player);
    vf_test_end();
    *(self->differs ? &self->failed : &self->passed) += 1;
    self->scenario = NULL;
}

static void begin_scenario(replay *self, const char *name) {
    end_scenario(self);
    vf_test_begin(NULL);
    self->scenario = vf_format("%s", name);
    self->differs = false;
    self->awaits_step = true;
    self->player.fs = vf_fake_fs_resource(vf_fake_fs_new(NULL));
}

/* NULL, or why the line is malformed. */
static const char *replay_line(replay *self, char *line) {
    char *words[MOST_WORDS + 2];
    const size_t count = split_words(line, words, MOST_WORDS + 2);
    if (count == 0 || words[0][0] == '#') return NULL;
    if (strcmp(words[0], "case") == 0) {
        if (count != 2) return "a scenario starts with `case NAME`, and its name is one word";
        if (self->awaits_step) return no_step;
        begin_scenario(self, words[1]);
        return NULL;
    }
    if (!self->scenario) return "a step comes before the first `case NAME`";
    if (count < 3 || count > MOST_WORDS + 2 || strcmp(words[count - 2], "=>") != 0)
        return "a step is `OP ARG... => RESULT`, split on spaces";

    self->awaits_step = false;
    const step_outcome outcome = play_step(&self->player, words, count - 2);
    const char *result = self->player.result.items;
    /* After an open that differed, a wrong slot is no fault of the file's. */
    if (outcome == STEP_MALFORMED || (outcome == STEP_WRONG_SLOT && !self->differs)) return result;
    if (outcome == STEP_RAN && strcmp(result, words[count - 1]) == 0) return NULL;
    self->differs = true;
    printf("%s:%zu: %s:", self->path, self->line, self->scenario);
    for (size_t i = 0; i < count - 2; i++) printf(" %s", words[i]);
    printf("\n    fake:     %s\n    expected: %s\n", result, words[count - 1]);
    return NULL;
}

static const char *replay_lines(replay *self, FILE *file) {
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    const char *problem = NULL;
    char *line = NULL;
    size_t capacity = 0;
    for (ssize_t length; !problem && (length = getline(&line, &capacity, file)) >= 0;) {
        while (length > 0 && line[length - 1] && strchr("\r\n\t ", line[length - 1]))
            line[--length] = '\0';
        const bool has_mark = self->line++ == 0 && strncmp(line, byte_order_mark, 3) == 0;
        if (strlen(line) != (size_t)length || strchr(line, '\r'))
            problem = "it holds a NUL or a lone CR; save the file as UTF-8, with LF or CRLF";
        else
            problem = replay_line(self, has_mark ? line + 3 : line);
    }
    if (!problem && ferror(file)) problem = strerror(errno);
    if (!problem && self->awaits_step) problem = no_step;
    free(line);
    return problem || self->scenario ? problem : "the file holds no scenario";
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("usage: fs-replay FILE\n", stderr);
        return 2;
    }
    FILE *file = fopen(argv[1], "r");
    if (!file) {
        fprintf(stderr, "fs-replay: cannot read %s: %s\n", argv[1], strerror(errno));
        return 2;
    }
    replay self = {.path = argv[1]};
    const char *problem = replay_lines(&self, file);
    fclose(file);
    if (problem) fprintf(stderr, "%s:%zu: %s\n", self.path, self.line, problem);
    end_scenario(&self);
    if (problem) return 2;
    printf("%zu passed, %zu failed\n", self.passed, self.failed);
    return self.failed > 0;
}
