#ifndef SAFE_SAVE_SURVIVES_H
#define SAFE_SAVE_SURVIVES_H

#include <vfake/fs.h>

/* After any cut the save is the old one or the new one, and the new one once `save` has said so. */
void assert_survives_power_cuts(int (*save)(vf_fs fs, const char *text));

#endif
