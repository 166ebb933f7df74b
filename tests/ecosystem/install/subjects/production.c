/* Needs only the production library. */
#include <vfake/allocator.h>
#include <vfake/factory.h>
#include <vfake/version.h>

#include <stdio.h>

int main(void) {
    vf_allocator_free(vf_system_allocator(), NULL);
    printf("%s\n", VF_VERSION);
    return (int)vf_factory_free(vf_factory_new(NULL));
}
