/* A new number at each use. Under -pedantic, clang 22 and later warn of __COUNTER__ unless it comes
 * from a system header, so this macro has one to itself. */
#ifndef VFAKE_DETAIL_COUNTER_H
#define VFAKE_DETAIL_COUNTER_H

#if __INCLUDE_LEVEL__
#pragma GCC system_header
#elif defined(__clang__) /* This is the amalgamation, where the header is part of the source. */
#if __has_warning("-Wc2y-extensions")
#pragma clang diagnostic ignored "-Wc2y-extensions"
#endif
#endif

#define VF_DETAIL_COUNTER __COUNTER__

#endif
