#include <vfake/containers/list.h>
