/* Taking code out of the manual, so that a test builds the very text that users copy. */
#ifndef VFAKE_TESTS_SNIPPET_H
#define VFAKE_TESTS_SNIPPET_H

/* The page's one fenced block that holds `part`; the test fails unless there is exactly one. */
const char *snippet_with(const char *page, const char *part);

#endif
