#include <vfake/tape.h>

#define BELL_METHODS (void, ring)
VF_RESOURCE(bell, BELL_METHODS);
VF_TWIN(bell, BELL_METHODS);
VF_TAPE(bell, BELL_METHODS);

static void ring(bell self) { (void)self; }

void record_a_call(const char *path);
void replay_a_call(const char *path);

void replay_a_call(const char *path) { bell_ring(bell_tape_replay(path)); }

void record_a_call(const char *path) {
    static const bell_impl plain = {.ring = ring};
    bell_ring(bell_tape_record(bell_create_custom(0, &plain), path));
}
