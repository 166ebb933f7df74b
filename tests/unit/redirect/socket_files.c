#include <dirent.h>
#include <sys/socket.h>
#include <sys/un.h>

#include "places.h"
#include "support/machine.h"

VF_SUITE("redirect.socket_files");
PLACES;

static const struct sockaddr *address_of(const char *path) {
    struct sockaddr_un *address = vf_alloc(sizeof *address);
    *address = (struct sockaddr_un){.sun_family = AF_UNIX};
    strcpy(address->sun_path, path);
    return (const struct sockaddr *)address;
}

#define AT(path) address_of(path), sizeof(struct sockaddr_un)

static int bound_to(const char *path, int type) {
    const int fd = socket(AF_UNIX, type, 0);
    VF_ASSERT_EQ(bind(fd, AT(path)), 0);
    return fd;
}

IN_EACH_PLACE(a_client_finds_a_server_by_any_path_to_its_file) {
    const int server = bound_to("s", SOCK_STREAM), client = socket(AF_UNIX, SOCK_STREAM, 0);
    VF_ASSERT_EQ(listen(server, 1) | rename("s", "moved"), 0);
    VF_ASSERT_EQ(connect(client, AT(vf_format("%s/moved", home))), 0);
    const int accepted = accept(server, NULL, NULL);
    char text[3] = "";
    VF_ASSERT(write(client, "hi", 2) == 2 && read(accepted, text, 2) == 2);
    VF_ASSERT_EQ(text, "hi");

    struct sockaddr_un name = {0};
    socklen_t size = sizeof name;
    VF_ASSERT_EQ(getpeername(client, (struct sockaddr *)&name, &size), 0);
    VF_ASSERT_EQ(name.sun_path, "s");
    size = sizeof name.sun_family;
    name.sun_path[0] = 'x';
    VF_ASSERT_EQ(getsockname(server, (struct sockaddr *)&name, &size), 0);
    VF_ASSERT_EQ(size, sizeof name.sun_family + sizeof "s");
    VF_ASSERT_EQ(name.sun_path, "x");
    VF_ASSERT_EQ(close(accepted) | close(client) | close(server), 0);
}

IN_EACH_PLACE(the_file_outlives_its_socket) {
    (void)home;
    const int fd = socket(AF_UNIX, SOCK_STREAM, 0);
    VF_ASSERT_EQ(close(bound_to("s", SOCK_STREAM)), 0);
    VF_ASSERT(S_ISSOCK(status_of("s").st_mode));
    VF_ASSERT_EQ(status_of("s").st_size, 0);
    ASSERT_FAILS(connect(fd, AT("s")), ECONNREFUSED);
    ASSERT_FAILS(bind(fd, AT("s")), EADDRINUSE);
    ASSERT_FAILS(bind(fd, AT("missing/s")), ENOENT);
    VF_ASSERT_EQ(unlink("s"), 0);
    ASSERT_FAILS(connect(fd, AT("s")), ENOENT);
    put("plain", vf_format("%108s", ""));
    VF_ASSERT(S_ISREG(status_of("plain").st_mode));
    ASSERT_FAILS(connect(fd, AT("plain")), ECONNREFUSED);
    VF_ASSERT_EQ(bind(fd, AT("s")), 0);
    VF_ASSERT_EQ(close(fd), 0);
    ASSERT_FAILS(bind(fd, AT("unmade")), EBADF);
    ASSERT_FAILS(access("unmade", F_OK), ENOENT);
}

IN_EACH_PLACE(a_datagram_can_be_answered) {
    (void)home;
    const int server = bound_to("s", SOCK_DGRAM), client = bound_to("c", SOCK_DGRAM);
    struct sockaddr_un sender;
    socklen_t size = sizeof sender;
    char letter = 0;
    VF_ASSERT_EQ(sendto(client, "q", 1, 0, AT("s")), 1);
    VF_ASSERT_EQ(recvfrom(server, &letter, 1, 0, (struct sockaddr *)&sender, &size), 1);
    VF_ASSERT_EQ(sendto(server, "a", 1, 0, (struct sockaddr *)&sender, size), 1);
    VF_ASSERT(recv(client, &letter, 1, 0) == 1 && letter == 'a');
    VF_ASSERT_EQ(close(client) | close(server), 0);
}

static void bind_to_a_long_path(void) {
    const int fd = socket(AF_UNIX, SOCK_STREAM, 0);
    ASSERT_FAILS(bind(fd, AT(vf_format("%0100d", 0))), ENOSYS);
    close(fd);
}

VF_TEST_WITH(nothing_is_made_on_the_real_disk, (vf_fs, fs)) {
    on_the_kernel();
    vf_redirect(.fs = fs);
    VF_ASSERT_EQ(close(bound_to("s", SOCK_STREAM)), 0);
    VF_ASSERT_EQ(close(bound_to(vf_format("%099d", 0), SOCK_STREAM)), 0);
    assert_refused(bind_to_a_long_path, "at most 99 bytes");
    vf_redirect_pause();
    ASSERT_FAILS(access("s", F_OK), ENOENT);
}

IN_EACH_PLACE(a_socket_can_be_bound_to_no_path) {
    int ends[2];
    VF_ASSERT_EQ(socketpair(AF_UNIX, SOCK_DGRAM, 0, ends), 0);
    const struct sockaddr_un unused = {AF_UNIX, "unused"};
    VF_ASSERT_EQ(bind(ends[0], (const struct sockaddr *)&unused, sizeof(sa_family_t)), 0);
    VF_ASSERT_EQ(close(ends[0]) | close(ends[1]), 0);
}

IN_EACH_PLACE(a_file_is_no_socket) {
    const int fd = creat("f", 0600);
    struct sockaddr address = {0};
    ASSERT_FAILS(send(fd, "x", 1, MSG_NOSIGNAL), ENOTSOCK);
    ASSERT_FAILS(recv(fd, &address, 1, 0), ENOTSOCK);
    ASSERT_FAILS(getsockname(fd, &address, &(socklen_t){sizeof address}), ENOTSOCK);
    VF_ASSERT_EQ(close(fd), 0);
}

IN_EACH_PLACE(a_file_has_no_socket_options) {
    const int fd = creat("f", 0666);
    int value = 0;
    struct mmsghdr message = {0};
    ASSERT_FAILS(getsockopt(fd, SOL_SOCKET, SO_TYPE, &value, &(socklen_t){sizeof value}), ENOTSOCK);
    ASSERT_FAILS(setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &value, sizeof value), ENOTSOCK);
    ASSERT_FAILS(listen(fd, 1), ENOTSOCK);
    ASSERT_FAILS(shutdown(fd, SHUT_WR), ENOTSOCK);
    if (!TEST_UNDER_QEMU) { /* QEMU passes no empty message to the kernel. */
        ASSERT_FAILS(sendmmsg(fd, &message, 1, 0), ENOTSOCK);
        ASSERT_FAILS(recvmmsg(fd, &message, 1, 0, NULL), ENOTSOCK);
    }
    ASSERT_FAILS(sockatmark(fd), ENOTTY);
    VF_ASSERT_EQ(close(fd), 0);
}

IN_EACH_PLACE(sendmmsg_reaches_a_path_and_stops_at_an_error) {
    struct sockaddr_un here = {AF_UNIX, "s"}, nowhere = {AF_UNIX, "none"};
    const int fd = socket(AF_UNIX, SOCK_DGRAM, 0);
    char text[] = "abc";
    struct mmsghdr messages[3] = {0};
    struct iovec part = {text, 3};
    for (size_t i = 0; i < 3; i++)
        messages[i].msg_hdr = (struct msghdr){.msg_name = i < 2 ? &here : &nowhere,
                                              .msg_namelen = sizeof here,
                                              .msg_iov = &part,
                                              .msg_iovlen = 1};
    VF_ASSERT_EQ(bind(fd, (struct sockaddr *)&here, sizeof here), 0);
    VF_ASSERT_EQ(sendmmsg(fd, messages, 3, 0), 2);
    VF_ASSERT_EQ(messages[1].msg_len, 3);
    VF_ASSERT_EQ(recv(fd, text, 3, 0), 3);
    ASSERT_FAILS(sendmmsg(fd, messages + 2, 1, 0), ENOENT);
    VF_ASSERT_EQ(close(fd), 0);
}

static void send_a_file_second(void) {
    int ends[2];
    const int fd = creat("f", 0666);
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof fd)] = {0};
    const struct cmsghdr head = {
        .cmsg_len = CMSG_LEN(sizeof fd), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    memcpy(control, &head, sizeof head);
    memcpy(control + CMSG_LEN(0), &fd, sizeof fd);
    struct mmsghdr messages[2] = {
        [1].msg_hdr = {.msg_control = control, .msg_controllen = sizeof control}};
    VF_ASSERT_EQ(socketpair(AF_UNIX, SOCK_DGRAM, 0, ends), 0);
    VF_ASSERT_EQ(sendmmsg(ends[0], messages, 2, 0), 2);
    VF_ASSERT_EQ(close(fd) | close(ends[0]) | close(ends[1]), 0);
}

VF_TEST(sendmmsg_cannot_send_a_redirected_descriptor) {
    on_the_fake();
    assert_refused(send_a_file_second, "cannot be sent with SCM_RIGHTS");
}

VF_TEST(a_listing_shows_a_socket) {
    on_the_fake();
    VF_ASSERT_EQ(close(bound_to("s", SOCK_STREAM)), 0);
    DIR *folder = opendir(".");
    VF_ASSERT(folder);
    int type = -1;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (entry->d_name[0] == 's') type = entry->d_type;
    VF_ASSERT_EQ(closedir(folder), 0);
    VF_ASSERT_EQ(type, DT_SOCK);
}
