#include "port/platform.h"
