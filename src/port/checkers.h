/* Checkers are the tools that find errors in a running program: the sanitizers and valgrind's
 * memcheck. Most of them report and carry on, so an exit status is not enough. */
#ifndef VFAKE_PORT_CHECKERS_H
#define VFAKE_PORT_CHECKERS_H

#include <stdbool.h>
#include <stddef.h>

#include <vfake/detail/platform.h>

enum { VF_SUMMARY_SIZE = 256 };

/* The summary of a checker's first report is written here, unless this is NULL. */
extern char *vf_checker_summary;

#if VF_PLATFORM_POSIX

/* Calls the function when a sanitizer is about to end the process. */
void vf_checkers_begin(void (*on_death)(void));

/* A sanitizer tells of its reports through hooks. Whether it reaches vfake's depends on how the
 * program is linked, and on whether the program defines them too. If not, its output must be read.
 */
bool vf_checkers_need_reading(void);

/* If output must be read, fills in an empty summary from the first report in this output. */
void vf_checkers_read(const char *output, size_t size, char *summary);

/* Notes errors that memcheck has found since the last call, and looks for leaks. A process that
 * ends is looked at by LeakSanitizer itself. Returns whether there is a leak. */
bool vf_checkers_finish(bool process_ends);

/* A process that is meant to exit joins no threads first. TSan reports those that have finished,
 * and replaces the exit status with its own. The process calls the first function, which stores the
 * status that `exit` is given. The second takes that report back, and gives the true status. */
void vf_checkers_watch_exit(int *status);
int vf_checkers_excuse_threads(char *summary, int status, int watched_status);

/* Lets the library read bytes that the program may not have initialised, such as padding. */
void vf_checkers_take_as_set(const void *bytes, size_t size);

/* Whether ASan or memcheck runs the program. If so, it reports each access to bytes that are
 * forbidden, until they are allowed again. A signal handler may call these. */
bool vf_checkers_guard_memory(void);
void vf_checkers_forbid(const void *bytes, size_t size);
void vf_checkers_allow(const void *bytes, size_t size);

#else

#define vf_checkers_begin(on_death) ((void)(on_death))
#define vf_checkers_need_reading() false
#define vf_checkers_read(output, size, summary) ((void)0)
#define vf_checkers_finish(process_ends) (process_ends && false)
#define vf_checkers_take_as_set(bytes, size) ((void)0)
#define vf_checkers_guard_memory() false
#define vf_checkers_forbid(bytes, size) ((void)(bytes), (void)(size))
#define vf_checkers_allow(bytes, size) ((void)(bytes), (void)(size))

#endif

#endif
