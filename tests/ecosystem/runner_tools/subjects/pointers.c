/* Tests that misuse a mock's pointers. With OTHER_RUNNER, one is begun by hand. */
#include <vfake/mock.h>
#include <vfake/test.h>

VF_MOCK_FUNCTION(void, send_bytes, (const char *, data, VF_BYTES(size)), (size_t, size));
VF_MOCK_FUNCTION(void, say, (const char *, text, VF_STRING));
VF_MOCK_FUNCTION(void, load, (char *, name));

static char *volatile on_the_target = (char *)0x100;

#ifdef OTHER_RUNNER
int main(void) {
    vf_test_begin(NULL);
    send_bytes(on_the_target, 4);
    vf_test_end();
}
#else
VF_TEST(bad_bytes) { send_bytes(on_the_target, 4); }

VF_TEST(bad_text) { say(on_the_target); }

VF_TEST(bad_match) {
    VF_STUB(load_mock, .when.name = VF_EQ("a"));
    load(on_the_target);
}

VF_TEST(bad_output) {
    VF_STUB(load_mock, VF_SETS(name, 'a'));
    load(on_the_target);
}

/* A test passes whatever it reads, unless a checker objects. */
static void read_at(const char *copy, int index) { VF_ASSERT_LE(copy[index] & 1, 1); }

VF_TEST(copy_within) {
    for (int i = 0; i < 1000; i++) {
        send_bytes(&"abcd"[1], 3);
        say("abc");
        read_at(VF_LAST_CALL(send_bytes_mock).data, 2);
        read_at(VF_LAST_CALL(say_mock).text, 3);
    }
}

VF_TEST(copy_after_its_memory_has_come_round) {
    static char large[1 << 20];
    for (size_t i = 0; i < 40; i++) {
        send_bytes(large, sizeof large - 100 + i);
        read_at(VF_LAST_CALL(send_bytes_mock).data, (int)(sizeof large - 101 + i));
        VF_FORGET_CALLS(send_bytes_mock);
    }
}

VF_TEST(stray_past_bytes) {
    send_bytes("abc", 3);
    read_at(VF_CALL(send_bytes_mock, 0).data, 3);
}

VF_TEST(stray_past_text) {
    say("abc");
    read_at(VF_CALL(say_mock, 0).text, 4);
}

VF_TEST(stray_before) {
    say("abc");
    read_at(VF_CALL(say_mock, 0).text, -1);
}

VF_TEST(stray_after_forgetting) {
    say("first");
    const char *kept = VF_CALL(say_mock, 0).text;
    VF_FORGET_CALLS(say_mock);
    say("other");
    read_at(kept, 0);
}
#endif
