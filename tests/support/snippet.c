#include "support/snippet.h"

#include <vfake/check/assert.h>

#include <string.h>

#include "support/shell.h"

const char *snippet_with(const char *page, const char *part) {
    const char *found = NULL;
    for (const char *fence = read_text(page); (fence = strstr(fence, "\n```")); fence++) {
        const char *code = strchr(fence + 1, '\n');
        fence = code ? strstr(code, "\n```") : NULL;
        if (!fence) vf_fail("a snippet in %s never ends", page);
        const char *snippet = vf_format("%.*s", (int)(fence - code), code + 1);
        if (!strstr(snippet, part)) continue;
        VF_ASSERT(!found, "two snippets in %s hold \"%s\"", page, part);
        found = snippet;
    }
    VF_ASSERT(found, "no snippet in %s holds \"%s\"", page, part);
    return found;
}
