/* The amalgamation's default main on Windows, where the linker passes over a weak one. MinGW calls
 * WinMain only in a program that has no main of its own. */
#ifndef VFAKE_PACKAGE_WINDOWS_MAIN_H
#define VFAKE_PACKAGE_WINDOWS_MAIN_H

#include <vfake/test.h>

#include <stdlib.h>
#include <windows.h>

int WINAPI WinMain(HINSTANCE instance, HINSTANCE previous, LPSTR command_line, int show) {
    (void)instance, (void)previous, (void)command_line, (void)show;
    return vf_run_tests(__argc, __argv);
}

#endif
