/* Records the board's tape in firmware, and then replays and checks it there. */
#include <vfake/test.h>

#include "unit/tape/board.h"

#define TAPE BUILD_DIR "/board.tape"

VF_TEST(records) { use_board(board_tape_record(board_new(NO_DRIFT), TAPE)); }

VF_TEST(replays) { use_board(board_tape_replay(TAPE)); }

VF_TEST(checks) { board_tape_check(board_new(NO_DRIFT), TAPE); }
