/* The numbers that stand for providers' files. Each is also a real descriptor on which the kernel
 * allows nothing, so it never clashes with a real one. */
#ifndef VFAKE_REDIRECT_DESCRIPTORS_H
#define VFAKE_REDIRECT_DESCRIPTORS_H

#include "redirect/files/files.h"
#include "redirect/files/opened.h"

enum { VF_STANDARD_COUNT = 3 };

/* Gives the new descriptor, which takes over the caller's use of the file, even on failure. */
vf_reply vf_descriptor_new(vf_opened *opened, bool closes_on_exec);

/* Opens the real device, so that a library may keep the descriptor after the test. Until then its
 * reads go to the provider of randomness. */
vf_reply vf_descriptor_new_random(const char *device, int flags);
bool vf_descriptor_is_random(int fd);

/* Gives 0 and a use of the file, VF_PASS for a real descriptor, or -EBADF. A descriptor that was
 * opened with O_PATH counts only if `may_be_path`. */
vf_reply vf_descriptor_hold(int fd, bool may_be_path, vf_opened **out);

/* Gives `answer`, in which `name` is the descriptor's vf_opened, unless vf_descriptor_hold fails.
 */
#define VF_WITH_FILE(name, fd, answer) VF_WITH_HELD(name, fd, false, answer)
#define VF_WITH_FILE_OR_PATH(name, fd, answer) VF_WITH_HELD(name, fd, true, answer)
#define VF_WITH_HELD(name, fd, may_be_path, answer)                               \
    __extension__({                                                               \
        vf_opened *name = NULL;                                                   \
        const vf_reply name##_error = vf_descriptor_hold(fd, may_be_path, &name); \
        name##_error ? name##_error : vf_opened_release(name, answer);            \
    })

/* Frees the numbers of closed files, so that the kernel can give the lowest one again. */
void vf_descriptors_drop_spares(void);

/* Closes the provider's file that a standard descriptor stands for, if any. The real descriptor
 * that was there before stays open. */
vf_reply vf_descriptor_uncover(int fd);

/* Fails the test if a descriptor below `count` stands for a file. */
void vf_report_open_descriptors(int count);

/* F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD and F_SETFD. */
vf_reply vf_descriptor_control(int fd, int command, int argument);

#endif
