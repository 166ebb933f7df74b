#include "support/meter.h"

_Thread_local meter_readings meter;
