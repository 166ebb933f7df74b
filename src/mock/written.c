#include "mock/written.h"

#include <string.h>

static const char *past_spaces(const char *at) { return at + strspn(at, " "); }

/* What follows `.name`, or NULL if the item starts otherwise. */
static const char *past_designator(const char *item, const char *name) {
    if (*item != '.') return NULL;
    item = past_spaces(item + 1);
    if (strncmp(item, name, strlen(name)) != 0) return NULL;
    item = past_spaces(item + strlen(name));
    return *item && strchr("=.[", *item) ? item : NULL;
}

/* The next item of the same list, or its end: a closing brace or the NUL. */
static const char *next_item(const char *at) {
    for (int depth = 0; *at; at++) {
        if (*at == '"' || *at == '\'') {
            const char quote = *at++;
            while (*at != quote) at += *at == '\\' ? 2 : 1;
        } else if (strchr("([{", *at)) {
            depth++;
        } else if (strchr(")]}", *at) && depth-- == 0) {
            break;
        } else if (*at == ',' && depth == 0) {
            return past_spaces(at + 1);
        }
    }
    return at;
}

static void read_when(const char *text, vf_written *written) {
    for (const char *item = past_spaces(text); *item && *item != '}'; item = next_item(item)) {
        written->matchers++;
        written->unnamed |= *item != '.';
    }
}

static void read_options(const char *text, vf_written *written) {
    for (const char *item = past_spaces(text); *item; item = next_item(item)) {
        written->unnamed |= *item != '.';
        written->times |= past_designator(item, "times") != NULL;
        written->after |= past_designator(item, "after") != NULL;
        written->outputs |= past_designator(item, "vf_outputs") != NULL;
        written->returns |= past_designator(item, "returns") != NULL;
        written->sets_errno |= past_designator(item, "sets_errno") != NULL;
        const char *when = past_designator(item, "when");
        if (!when) continue;
        if (*when == '.')
            written->matchers++;
        else if (*past_spaces(when + 1) == '{')
            read_when(past_spaces(when + 1) + 1, written);
    }
}

vf_written vf_written_parse(const char *text, bool is_when) {
    vf_written written = {0};
    (is_when ? read_when : read_options)(text, &written);
    return written;
}
