/* A socket that is bound to a path really gets a name in Linux's abstract namespace, which is on no
 * disk. The provider gets a small file that holds that name, so the file can be moved and removed.
 */
#ifndef VFAKE_REDIRECT_SOCKET_FILES_H
#define VFAKE_REDIRECT_SOCKET_FILES_H

#include <sys/un.h>

#include "redirect/files/paths.h"

/* Gives 0 and the abstract address, a negative errno, or VF_PASS if `address` serves as it is. */
vf_reply vf_find_socket(const void *address, socklen_t size, struct sockaddr_un *out);

/* Fails the test if the message holds a redirected descriptor. The message should still be sent,
 * since its receiver may wait for it. */
void vf_check_sent_descriptors(const struct msghdr *message);

/* `status` is that of the path's file. */
bool vf_is_socket_file(const vf_path *path, const vf_stat *status);

#endif
