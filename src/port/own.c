#include "port/own.h"

VF_THREAD_LOCAL unsigned vf_own_depth;
