/* What the fake allocator says. Each of these fails the test. `when` completes "found ...". */
#ifndef VFAKE_FAKES_ALLOCATOR_REPORTS_H
#define VFAKE_FAKES_ALLOCATOR_REPORTS_H

#include "records.h"

void vf_report_overrun(fake_block block, ptrdiff_t offset, const char *when);
void vf_report_write_after_free(fake_block block, ptrdiff_t offset);

/* `action` is "free" or "resize". */
void vf_report_freed(fake_block block, const char *action);
void vf_report_foreign(const block_records *records, const void *address, const char *action);

/* Reports the list's live blocks. Returns false if there are none, or the test has an excuse. */
bool vf_report_leaks(fake_block_list blocks);

#endif
