/* An interface with every shape of argument and answer, and a provider of it. */
#ifndef VFAKE_TESTS_TAPE_BOARD_H
#define VFAKE_TESTS_TAPE_BOARD_H

#include <vfake/mock.h>
#include <vfake/tape.h>

#define PIN_METHODS (int, level), (void, drive, (bool, is_high))
VF_RESOURCE(pin, PIN_METHODS);
VF_TWIN(pin, PIN_METHODS);

typedef enum { IDLE, BUSY, BROKEN = -1 } board_state;
VF_ENUM(board_state, IDLE, BUSY, BROKEN);

typedef struct {
    char grade;
    int64_t serial;
    float volts;
    board_state state;
    char name[8];
    uint8_t mac[3];
    short trims[2];
    const char *vendor;
} board_info;
VF_STRUCT(board_info, grade, serial, volts, (board_state, state), name, mac, trims, vendor);

typedef struct {
    const uint8_t *tx;
    uint8_t *rx;
    size_t size;
    pin select;
} transfer;
VF_STRUCT(transfer, (const uint8_t *, tx, VF_BYTES(self->size)),
          (uint8_t *, rx, VF_BYTES(self->size)), size, (pin, select));

// clang-format off
#define BOARD_METHODS                                                                              \
    (int, write, (size_t, at), (const void *, bytes, VF_BYTES(size)), (size_t, size)),             \
    (int, read, (size_t, at), (void *, buffer, VF_BYTES(size)), (size_t, size)),                   \
    (ptrdiff_t, drain, (void *, into, VF_OUT(VF_BYTES(size))), (size_t, size)),                    \
    (void, swap, (uint8_t *, bytes, VF_COUNTED(*size)), (size_t *, size, VF_POINTEE)),             \
    (int, exchange, (const transfer *, parts, VF_COUNTED(count)), (size_t, count)),                \
    (board_state, state_of),                                                                       \
    (int, describe, (board_info *, out, VF_POINTEE)),                                              \
    (board_info, info_of),                                                                         \
    (int, next, (int *, out, VF_POINTEE)),                                                         \
    (double, scale, (float, factor), (double, value)),                                             \
    (const char *, find, (const char *, text), (char, wanted)),                                    \
    (vf_status, open, (uint8_t, number), (pin *, out, VF_POINTEE)),                                \
    (void, release, (pin, it))
// clang-format on
VF_RESOURCE(board, BOARD_METHODS);
VF_MOCK(board, BOARD_METHODS);
VF_TWIN(board, BOARD_METHODS);
VF_TAPE(board, BOARD_METHODS);

typedef enum {
    NO_DRIFT,
    WRONG_RESULT,
    WRONG_OUTPUT,
    WRONG_ERRNO,
    WRONG_MEMBER,
    WRONG_CHILD,
    NO_PANIC,
    NEVER_RELEASED,
    OVERRUN,
    DRIFT_COUNT
} drift;

board board_new(drift how);

/* Makes calls of every method, and asserts on the answers of a board with no drift. */
void use_board(board it);

/* The tape of those calls, as version 1 of the format has it. */
#define SAMPLE_TAPE "tests/unit/tape/version_1.tape"

#endif
