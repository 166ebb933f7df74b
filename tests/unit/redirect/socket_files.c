#include <sys/socket.h>
#include <sys/un.h>

#include "places.h"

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
