/* The shared library is compiled with hidden visibility, and with this file ahead of each source.
 * It therefore exports what these public headers declare, and nothing else. */
#ifndef VFAKE_PACKAGE_EXPORTS_H
#define VFAKE_PACKAGE_EXPORTS_H

#pragma GCC visibility push(default)
#include <vfake/allocator.h>
#include <vfake/clock.h>
#include <vfake/containers/table.h>
#include <vfake/factory.h>
#include <vfake/fs.h>
#include <vfake/random.h>
#include <vfake/resource.h>
#include <vfake/stream.h>
#pragma GCC visibility pop

#endif
