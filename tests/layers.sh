#!/bin/sh
# Checks the includes, where tests/calls.sh has no symbols to judge by.
status=0

# forbid PATTERN PATH...: no file there includes a header whose name matches.
forbid() {
    pattern=$1
    shift
    if grep -rsnE "^#include [<\"]($pattern)" "$@"; then
        echo "lint: the includes above break the layering; see docs/architecture.md"
        status=1
    fi
}

runner='runner/|vfake/test\.h|vfake/detail/register\.h'
mock='mock/|vfake/mock\.h'
data='data/|vfake/data\.h'
fakes='fakes/|vfake/fakes/'
check='scope/|value/|assert/|vfake/check/'

# A public header pulls in no layer above its own.
forbid "$runner|$mock|$data|$fakes|$check" include/vfake/resource.h include/vfake/factory.h
forbid "$runner|$mock|$data|$fakes" include/vfake/check
forbid "$runner|$data|$fakes" include/vfake/mock.h
forbid "$runner" include/vfake/data.h include/vfake/inject.h

# The ports to other platforms have no objects in this build.
forbid "$runner|$mock|$data|$fakes|scope/|value/|assert/" src/port

# Only the port knows the platform. The tools, the redirect library and the real providers are POSIX's.
portable='src/core src/scope src/value src/assert src/mock src/data src/inject src/runner src/twin src/tape fakes'
forbid 'unistd\.h|pthread\.h|poll\.h|dlfcn\.h|windows\.h|sys/(mman|wait|prctl|ioctl)|port/(posix|windows|bare)/' $portable
if grep -rsnE '__(linux|unix|APPLE|FreeBSD|MINGW32)__|_WIN32|VF_PLATFORM_' $portable; then
    echo "lint: test for a capability of vfake/detail/platform.h, not for a platform"
    status=1
fi

# The fakes are models for users, so they include only public headers and their own.
forbid "$runner|$mock|$data|system/|core/|scope/|value/|assert/|port/" fakes include/vfake/fakes
exit $status
