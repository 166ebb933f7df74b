/* Mocks, stubs and spies. C11 and C++17. They work under any runner, or none.
 *
 * Any thread may call, stub and check a mock, until it is freed. A call leaves errno alone. One
 * that is wrong fails the test and returns zeroes: it doesn't jump out through the code under test.
 * Only a call that leaves, and a loop that is stuck, do that. A macro that is misused, say with a
 * matcher that can't fit its parameter, fails like an assertion. From C++ each of those jumps is
 * an exception; docs/cpp.md has the rules.
 *
 * A signal handler may call a mock. If it has interrupted a mock on its own thread, no stub can
 * answer its call. The call then fails the test, unless it would have gone to a real function.
 *
 * A *member* is one method of a mock (`mock->save`) or a function mock (`gpio_read_mock`):
 *
 *     size_t count;       the calls so far
 *     const ... *calls;   for each, a struct with a field for each parameter
 *
 * Read those two only while no call is running: a call may move the array. A marked pointer is
 * recorded as the address of a copy, which lasts until the mock is freed or its calls are
 * forgotten. Any other pointer is recorded as it is, and not read. */
#ifndef VFAKE_MOCK_H
#define VFAKE_MOCK_H

#include <vfake/check/scope.h>
#include <vfake/check/types.h>
#include <vfake/mock/checks.h>
#include <vfake/mock/declare.h>
#include <vfake/mock/matchers.h>
#include <vfake/mock/stubs.h>

#endif
