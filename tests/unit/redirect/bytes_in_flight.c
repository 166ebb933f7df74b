/* Bytes that the kernel has yet to deliver arrive before the clock moves. */
#include <pty.h>
#include <sys/ioctl.h>

#include "waiting.h"

VF_SUITE("redirect.bytes_in_flight");

VF_BEFORE_EACH { redirect_to_a_new_clock(); }

VF_TEST(a_second_small_write_on_tcp_arrives_before_time_passes, .variants = "poll,sleep") {
    char byte;
    sleep(1);
    close_ends(NULL), connect_by_tcp(ends);
    for (int i = 0; i < 5; i++) {
        VF_ASSERT(write(ends[0], "q", 1) == 1 && read(ends[1], &byte, 1) == 1);
        VF_ASSERT(write(ends[1], "h", 1) == 1 && write(ends[1], "b", 1) == 1);
        VF_ASSERT_EQ(read(ends[0], &byte, 1), 1);
        if (strcmp(vf_variant(), "sleep") == 0) sleep(1);
        VF_ASSERT_EQ(await_answer(strcmp(vf_variant(), "sleep") == 0 ? 0 : 30), 1);
        VF_ASSERT_EQ(read(ends[0], &byte, 1), 1);
    }
}

VF_TEST(a_socket_far_above_the_other_descriptors_is_hurried_too) {
    char byte;
    sleep(1);
    close_ends(NULL), connect_by_tcp(ends);
    for (int i = 0; i < 2; i++) {
        VF_ASSERT(dup2(ends[i], 600 + i) == 600 + i && close(ends[i]) == 0);
        ends[i] = 600 + i;
    }
    for (int i = 0; i < 5; i++) {
        VF_ASSERT(write(ends[0], "q", 1) == 1 && read(ends[1], &byte, 1) == 1);
        VF_ASSERT(write(ends[1], "h", 1) == 1 && write(ends[1], "b", 1) == 1);
        VF_ASSERT_EQ(read(ends[0], &byte, 1), 1);
        VF_ASSERT_EQ(await_answer(30), 1);
        VF_ASSERT_EQ(read(ends[0], &byte, 1), 1);
    }
}

VF_TEST(a_terminals_byte_arrives_before_time_passes) {
    sleep(1);
    close_ends(NULL);
    VF_ASSERT_EQ(openpty(&ends[0], &ends[1], NULL, NULL, NULL), 0);
    for (int i = 0; i < 200; i++) {
        int count = 0;
        VF_ASSERT_EQ(write(ends[1], "x", 1), 1);
        sleep(1);
        VF_ASSERT(ioctl(ends[0], FIONREAD, &count) == 0 && count == 1);
        VF_ASSERT_EQ(read(ends[0], &(char){0}, 1), 1);
    }
}

static int between_children[2];

static void answer_in_two_writes(void) {
    const int fd = between_children[1];
    while (read(fd, &(char){0}, 1) == 1 && write(fd, "h", 1) == 1 && write(fd, "b", 1) == 1)
        continue;
}

static void ask_five_times(void) {
    char answer[2];
    for (int i = 0; i < 5; i++)
        if (write(between_children[0], "q", 1) != 1 ||
            recv(between_children[0], answer, 2, MSG_WAITALL) != 2)
            _exit(1);
}

static void close_between_children(void) { close(between_children[0]), close(between_children[1]); }

static void await_go_and_ask(void) {
    if (read(ends[1], &(char){0}, 1) == 1) ask_five_times();
}

VF_TEST(bytes_on_tcp_between_two_children_arrive_before_time_passes) {
    connect_by_tcp(between_children);
    const pid_t server = fork_to_answer(answer_in_two_writes);
    const pid_t client = fork_to_answer(await_go_and_ask);
    close_between_children();
    VF_ASSERT_EQ(write(ends[0], "g", 1), 1);
    const int answers = await_answer(30);
    reap(server), reap(client);
    VF_ASSERT_EQ(answers, 1);
    VF_ASSERT_EQ(now(), 0);
}

static void send_without_end(void) {
    static const char much[1 << 16];
    setsockopt(between_children[0], SOL_SOCKET, SO_SNDBUF, &(int){4096}, sizeof(int));
    while (write(between_children[0], much, sizeof much) > 0) continue;
}

VF_TEST(bytes_that_nobody_reads_do_not_hold_each_move_up, .timeout = 20) {
    connect_by_tcp(between_children);
    const pid_t child = fork_to_answer(send_without_end);
    for (int i = 0; i < 200; i++) sleep(1);
    reap(child), close_between_children();
    VF_ASSERT_EQ(now(), 200 * VF_SECOND);
}

static int open_a_master(void) {
    const int master = posix_openpt(O_RDWR | O_NOCTTY);
    VF_ASSERT(master >= 0 && grantpt(master) == 0 && unlockpt(master) == 0);
    return master;
}

static char terminals_name[32];

static void answer_each_line(void) {
    const int terminal = open(terminals_name, O_RDWR | O_NOCTTY);
    struct termios settings;
    tcgetattr(terminal, &settings), settings.c_lflag &= ~(tcflag_t)ECHO;
    tcsetattr(terminal, TCSANOW, &settings);
    while (write(ends[1], "x", 1) == 1 && read(terminal, &(char){0}, 1) == 1) continue;
}

VF_TEST(a_child_on_a_terminal_gets_its_line_before_time_passes) {
    const int master = open_a_master();
    VF_ASSERT_EQ(ptsname_r(master, terminals_name, sizeof terminals_name), 0);
    const pid_t child = fork_to_answer(answer_each_line);
    int answers = 0;
    while (answers < 500 && await_answer(30) == 1 && read(ends[0], &(char){0}, 1) == 1)
        answers += write(master, "\n", 1) == 1;
    reap(child), close(master);
    VF_ASSERT_EQ(answers, 500);
}

VF_TEST(a_terminal_that_nobody_has_opened_does_not_hang_up) {
    const int master = open_a_master();
    VF_ASSERT_EQ(poll(&(struct pollfd){master, POLLIN, 0}, 1, 1000), 0);
    close(master);
}

VF_TEST(a_byte_behind_a_terminals_unread_input_arrives_before_time_passes) {
    close_ends(NULL);
    VF_ASSERT_EQ(openpty(&ends[0], &ends[1], NULL, NULL, NULL), 0);
    for (int written = 1; written <= 300; written++) {
        int count = 0;
        VF_ASSERT_EQ(write(ends[1], "x", 1), 1);
        sleep(1);
        VF_ASSERT_EQ(ioctl(ends[0], FIONREAD, &count), 0);
        VF_ASSERT_EQ(count, written);
    }
}
