/* Tapes: one provider's side of a twin, written down. C only. docs/tapes.md has the format and the
 * limits. */
#ifndef VFAKE_TAPE_H
#define VFAKE_TAPE_H

#include <vfake/twin.h>

#ifndef __cplusplus /* <vfake/twin.h> has given C++ its one error. */

/* VF_TAPE(eeprom, EEPROM_METHODS);
 *
 * At file scope, after VF_TWIN, whose marks and rules it shares. A header may hold it. The types of
 * the resources that come back need only their VF_TWIN. It declares:
 *
 *   eeprom eeprom_tape_record(eeprom real, const char *path)
 *       Gives a *recorder*, which borrows `real`, passes each call on, and writes it down. The file
 *       is replaced whole once the test has passed. Outside a test, that is when the recorder and
 *       all its children have been disposed, or else at exit. Any thread may call the recorder, and
 *       eeprom_twin_explore takes it as a twin. It panics with VF_ERR_INVALID if `real` is zeroed.
 *
 *   eeprom eeprom_tape_replay(const char *path)
 *       Gives a *stand-in*, a fake that answers from the tape. A call that is not the tape's next
 *       fails the test and ends it, and calls that are left over fail it at its end. Text and
 *       buffers that the stand-in points at last until then.
 *
 *   void eeprom_tape_check(eeprom fake, const char *path)
 *       Makes the tape's calls on `fake`, and compares the answers as a twin does. It fails the
 *       test and ends it at the first that differs.
 *
 * A recorder and a stand-in last until the test ends, and serve only that test and its process.
 * The path is copied, and is a real one even while files are redirected. A file that can't be read
 * or written, or a call that no tape can hold, fails the test and ends it. Outside a test, any
 * failure prints and aborts. */
#define VF_TAPE(...) VF_DETAIL_TAPE(VF_DETAIL_FIRST(__VA_ARGS__))

/* ---- Called by the macro above ---- */

vf_handle vf_detail_tape_record(const vf_detail_twin_type *type, vf_resource real,
                                const char *path);
vf_handle vf_detail_tape_replay(const vf_detail_twin_type *type, const char *path);
void vf_detail_tape_check(const vf_detail_twin_type *type, vf_resource fake, const char *path);

// clang-format off
#define VF_DETAIL_TAPE(type) VF_DETAIL_TAPE_(type)
#define VF_DETAIL_TAPE_(type)                                                                      \
    VF_DETAIL_INLINE type type##_tape_record(type real_, const char *path_) {                      \
        return type##_create_custom(                                                               \
            vf_detail_tape_record(&vf_detail_twin_declared_##type, type##_as_resource(real_), path_), \
            &vf_detail_twin_thunks_##type);                                                        \
    }                                                                                              \
    VF_DETAIL_INLINE type type##_tape_replay(const char *path_) {                                  \
        return type##_create_custom(vf_detail_tape_replay(&vf_detail_twin_declared_##type, path_), \
                                    &vf_detail_twin_thunks_##type);                                \
    }                                                                                              \
    VF_DETAIL_INLINE void type##_tape_check(type fake_, const char *path_) {                       \
        vf_detail_tape_check(&vf_detail_twin_declared_##type, type##_as_resource(fake_), path_);   \
    }                                                                                              \
    struct vf_detail_twin_type
// clang-format on

#endif

#endif
