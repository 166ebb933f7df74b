/* ../data.c times the properties whose shrinking the unit tests check. */
#include "unit/data/specimens/long_lists.c" // NOLINT(bugprone-suspicious-include)
