#include "data/shown.h"

#include <stdio.h>
#include <string.h>

static const char and_more[] = "\n    and more";

enum { SHOWN_ROOM = VF_APPENDIX_SIZE - sizeof and_more };

bool vf_shown_has_room(void) {
    return vf_current.outcome && vf_current.outcome->appendix_length <= SHOWN_ROOM;
}

static void show_bytes(const char *bytes, size_t size) {
    if (!vf_shown_has_room()) return;
    vf_outcome *outcome = vf_current.outcome;
    vf_outcome_make_room(outcome);
    const size_t room = SHOWN_ROOM - outcome->appendix_length, kept = size < room ? size : room;
    memcpy(outcome->appendix + outcome->appendix_length, bytes, kept);
    outcome->appendix_length += kept;
    if (kept == size) return;
    memcpy(outcome->appendix + SHOWN_ROOM, and_more, sizeof and_more);
    outcome->appendix_length += sizeof and_more - 1;
}

static void show_text(const char *text) { show_bytes(text, strlen(text)); }

/* What follows the last value says how often it came, and is written afresh. */
void vf_shown_rewind(const vf_shown *shown) {
    vf_outcome *outcome = vf_current.outcome;
    if (!outcome) return;
    outcome->appendix_length = shown->value_end;
    if (shown->repeats == 1) {
        show_text(", ");
        show_bytes(outcome->appendix + shown->value_start, shown->value_end - shown->value_start);
    } else if (shown->repeats > 1) {
        char times[32];
        snprintf(times, sizeof times, " (%lu times)", (unsigned long)shown->repeats + 1);
        show_text(times);
    }
}

void vf_shown_add(vf_shown *shown, const char *site, const char *value) {
    const vf_outcome *outcome = vf_current.outcome;
    const size_t size = strlen(value);
    if (site == shown->site && size == shown->value_end - shown->value_start &&
        memcmp(value, outcome->appendix + shown->value_start, size) == 0) {
        shown->repeats++;
        vf_shown_rewind(shown);
        return;
    }
    if (!shown->site) {
        char heading[64];
        snprintf(heading, sizeof heading,
                 "values drawn, with seed %llu:", (unsigned long long)vf_current.seed);
        show_text(heading);
    }
    if (site != shown->site) {
        show_text("\n    ");
        show_text(site);
    }
    show_text(site == shown->site ? ", " : ": ");
    *shown = (vf_shown){.site = site, .value_start = outcome->appendix_length};
    show_bytes(value, size);
    shown->value_end = outcome->appendix_length;
}
