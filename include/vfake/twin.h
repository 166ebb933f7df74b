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
 * Each call goes to `second` and then to `first`. The caller gets first's result, outputs and
 * errno. `second` gets a copy of each output buffer, which it must not keep. The twin's name, and
 * whether it is disposed, are first's. */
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

/* Calls on twins take turns, so that both providers see one order. This method may wait for another
 * thread's call, so it takes no turn. */
#define VF_TWIN_BLOCKS(type, method) VF_DETAIL_TWIN_RULE(type, method, blocks, true)

#endif
