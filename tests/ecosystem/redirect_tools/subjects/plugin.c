/* A library that makes the file NAME when it is unloaded. */
#include <fcntl.h>
#include <unistd.h>

#ifndef NAME
#define NAME "plugin"
#endif

__attribute__((destructor)) static void save(void) { close(creat(NAME ".saved", 0600)); }

/* The linker's -fini names this. */
void save_at_last(void);
void save_at_last(void) { close(creat(NAME ".saved", 0600)); }
