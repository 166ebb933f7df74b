/* The top of each amalgamated file. It stands in for the flags that the Makefile gives. */
#ifndef VFAKE_PACKAGE_PREAMBLE_H
#define VFAKE_PACKAGE_PREAMBLE_H

/* Each source is free of these warnings when it is compiled alone. */
#pragma GCC diagnostic ignored "-Wshadow"
#pragma GCC diagnostic ignored "-Wunused-function"
#if __GNUC__ >= 12
#pragma GCC diagnostic ignored "-Wdangling-pointer"
#endif

#endif
