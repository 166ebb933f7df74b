/* A user's program in three files, built by compiling.c with a user's flags. */
#ifndef SHELF_H
#define SHELF_H

#include <vfake/factory.h>

VF_RESOURCE_TYPE(shelf);
VF_RESOURCE(book, (shelf, home), (size_t, copy_title, (char *, into), (const size_t, capacity)));
VF_RESOURCE_METHODS(shelf, (vf_status, put, (book, book)), (void, dust));

shelf_pool *new_shelf_pool(vf_factory *factory);

#endif
