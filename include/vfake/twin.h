/* Twins: a resource that sends each call to two providers, and fails the test where their answers
 * differ. C only. Twins work under any runner, or none, and from any thread. docs/twins.md says
 * what is compared, and what needs a mark or a rule. */
#ifndef VFAKE_TWIN_H
#define VFAKE_TWIN_H

#ifdef __cplusplus
#error "<vfake/twin.h> is for C; declare the twin in a C file, and hand the resource to C++"
#endif

#include <vfake/check/types.h>
#include <vfake/detail/twin.h>

/* VF_TWIN(eeprom, EEPROM_METHODS);
 *
 * At file scope, after VF_RESOURCE with the same list. A header may hold it. It declares:
 *
 *   eeprom eeprom_twin_new(eeprom first, eeprom second)
 *       The twin lasts until the test ends. It borrows both resources, and disposing it disposes
 *       them. It panics with VF_ERR_INVALID if either is zeroed, or both are the same.
 *
 *   eeprom eeprom_twin_first(eeprom both), eeprom_twin_second(eeprom both)
 *       Its two sides.
 *   void eeprom_twin_explore(eeprom both)
 *       Makes a generated sequence of calls on the twin and on the twins that come back, and then
 *       disposes those. In a test with `.runs`, a difference is shrunk. It fails the test and ends
 *       it if a method needs a VF_TWIN_DRAW. It also fails it if, over all the runs, a method was
 *       never called or always gave one error. Call it on the test's own thread.
 *
 * The last three panic with VF_ERR_INVALID if `both` is no twin.
 *
 * Each call goes to `second` and then to `first`. The caller gets first's result, outputs, errno
 * and panic. Each side gets a copy of each marked output, which it must not keep. The twin's name
 * is first's. */
#define VF_TWIN(...) VF_DETAIL_TWIN(VF_DETAIL_FIRST(__VA_ARGS__), __VA_ARGS__)

/* ---- Rules for one method, or for `dispose`. Each stands at file scope, after VF_TWIN. ---- */

/* The method's result and outputs may differ. */
#define VF_TWIN_IGNORE(type, method) VF_DETAIL_TWIN_RULE(type, method, may_differ, true)

/* VF_TWIN_COMPARE(sensor, read) { return first->vf_result / 10 == second->vf_result / 10; }
 *
 * The block says whether the two answers agree. `first` and `second` point at structs with a member
 * for each parameter, as it is after the call, and the result in `vf_result`. */
#define VF_TWIN_COMPARE(type, method) VF_DETAIL_TWIN_COMPARE(type, method)

/* The function makes the call in the twin's place, and checks it with assertions. It takes the
 * first resource, the second, and then the method's parameters. What it returns goes to the caller.
 */
#define VF_TWIN_INSTEAD(type, method, function) VF_DETAIL_TWIN_INSTEAD(type, method, function)

/* VF_TWIN_DRAW(eeprom, set) { call->address = (int)vf_any_int(-1, 256); }
 *
 * The block changes the arguments that `explore` has drawn. `call` points at a struct with `self`
 * and a member for each parameter. It must set each pointer that could not be drawn. A buffer grows
 * to fit a new length, and what the block points at must outlast it. With a zeroed `self`, no call
 * is made.
 */
#define VF_TWIN_DRAW(type, method) VF_DETAIL_TWIN_DRAW(type, method)

/* Calls on twins take turns, so that both providers see one order. This method may wait for another
 * thread's call, so it takes no turn. */
#define VF_TWIN_BLOCKS(type, method) VF_DETAIL_TWIN_RULE(type, method, blocks, true)

#endif
