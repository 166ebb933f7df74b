#include <vfake/check/text.h>
