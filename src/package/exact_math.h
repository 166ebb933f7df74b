/* The test library must see NaNs and infinities even when its amalgamation is compiled with
 * -ffast-math, or an assertion about one could pass. */
#ifndef VFAKE_PACKAGE_EXACT_MATH_H
#define VFAKE_PACKAGE_EXACT_MATH_H

#if __FINITE_MATH_ONLY__ && defined(__clang__)
#pragma clang diagnostic error "-Wignored-pragmas"
#pragma float_control(precise, on) /* If this fails, compile this file with -fno-fast-math. */
#if __clang_major__ >= 17
/* These versions still tell the optimiser that no argument or result is a NaN. */
#pragma clang optimize off
#pragma clang diagnostic ignored "-Wunknown-warning-option"
#pragma clang diagnostic ignored "-Wnan-infinity-disabled"
#endif
#elif __FINITE_MATH_ONLY__
#pragma GCC optimize("no-fast-math")
#endif

#endif
