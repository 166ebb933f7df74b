/* vfake's version. C11 and C++17. The build reads the three numbers from here. */
#ifndef VFAKE_VERSION_H
#define VFAKE_VERSION_H

#define VF_VERSION_MAJOR 0
#define VF_VERSION_MINOR 2
#define VF_VERSION_PATCH 0

/* The same as a string literal: "MAJOR.MINOR.PATCH". */
#define VF_VERSION VF_DETAIL_VERSION(VF_VERSION_MAJOR, VF_VERSION_MINOR, VF_VERSION_PATCH)

#define VF_DETAIL_VERSION(major, minor, patch) VF_DETAIL_DOTTED(major, minor, patch)
#define VF_DETAIL_DOTTED(major, minor, patch) #major "." #minor "." #patch

#endif
