/* A failed dlsym leaves a message, which the next one frees. That is this program's first free. */
#include <dlfcn.h>

#include <vfake/redirect.h>

__attribute__((constructor(101))) static void look_up_twice(void) {
    if (dlsym(RTLD_DEFAULT, "no_such_symbol")) vf_redirect_pause();
    if (dlsym(RTLD_DEFAULT, "nor_this_one")) vf_redirect_pause();
}

int main(void) { return 0; }
