#include "port/process.h"

#define vf_keeper_begin vf_supervisor_begin
#define vf_keeper_must_stop vf_supervisor_must_stop
