vfake tape 1 of board
declare board.write(size_t at, void* bytes, size_t size) -> int
board#1.write(at = 1, bytes = "a\x00\n\xff", size = 4) -> 0
board#1.write(at = SIZE_MAX, bytes = NULL, size = 0) -> -1; errno ERANGE
declare board.read(size_t at, void* buffer, size_t size) -> int
board#1.read(at = 99, buffer = out[8], size = 8) -> -1
declare board.drain(void* into, size_t size) -> ptrdiff_t
board#1.drain(into = out[8], size = 8) -> 5, into = "\x00a\x00\n\xff"
board#1.drain(into = out[8], size = 8) -> 0
board#1.read(at = 1, buffer = out[2], size = 2) -> 0, buffer = "a\x00"; times 2
declare board.swap(uint8_t* bytes, size_t* size) -> void
board#1.swap(bytes = "aB", size = &2) -> void, bytes = "Ab", size = &1
declare board.state_of() -> board_state
board#1.state_of() -> BUSY; times 3
board#1.state_of() -> IDLE
declare board.describe(board_info* out) -> int
board#1.describe(out = out) -> 0, out = &{.grade = 65, .serial = -9223372036854775808, .volts = 3.3, .state = BROKEN, .name = "rev b", .mac = "\x00\x01\xfe", .trims = [-1, 7], .vendor = "acme\n\"inc\""}; times 2
declare board.info_of() -> board_info
board#1.info_of() -> {.grade = 65, .serial = -9223372036854775808, .volts = 3.3, .state = BROKEN, .name = "rev b", .mac = "\x00\x01\xfe", .trims = [-1, 7], .vendor = "acme\n\"inc\""}
declare board.next(int* out) -> int
board#1.next(out = out) -> 1, out = &9; times 2
board#1.next(out = out) -> 0
declare board.scale(float factor, double value) -> double
board#1.scale(factor = 0.25, value = 0.1) -> 0.025
board#1.scale(factor = -inf, value = 1e+300) -> -inf
declare board.find(char* text, char wanted) -> char*
board#1.find(text = "key=value", wanted = 61) -> @text+3
board#1.find(text = "key=value", wanted = 33) -> NULL
board#1.find(text = "key=value", wanted = 0) -> "nothing"
declare board.open(uint8_t number, pin* out) -> vf_status
board#1.open(number = 200, out = out) -> VF_ERR_INVALID
board#1.open(number = 1, out = out) -> VF_OK, out = &pin#2
declare board.exchange(transfer* parts, size_t count) -> int
board#1.exchange(parts = [{.tx = "x", .rx = NULL, .size = 1, .select = none}, {.tx = "ab", .rx = out[2], .size = 2, .select = pin#2}], count = 2) -> 2, parts[1].rx = "bc"
declare pin.level() -> int
pin#2.level() -> 1
declare board.release(pin it) -> void
board#1.release(it = pin#2) -> void; disposes pin#2
pin#2.level() -> panic VF_ERR_DISPOSED
board#1.open(number = 1, out = out) -> VF_OK, out = &pin#3
declare pin.drive(bool is_high) -> void
pin#3.drive(is_high = false) -> void
declare pin.dispose() -> vf_status
pin#3.dispose() -> VF_OK; disposes pin#3
end
