#include <vfake/containers/table.h>
