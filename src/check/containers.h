#include <vfake/check/containers.h>
