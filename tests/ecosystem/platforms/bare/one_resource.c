/* Production firmware with one resource, or with EMPTY none. ../firmware.c compares their sizes. */
#include <vfake/resource.h>

VF_RESOURCE(led, (int, level));

#ifdef EMPTY
int main(void) { return 0; }
#else
static int level(led self) { return (int)self.handle; }

static const led_impl lit = {.level = level};
static const led_impl *volatile provider = &lit;

int main(void) {
    const led one = led_create_custom(1, provider);
    const int result = led_level(one);
    led_dispose(one);
    return result;
}
#endif
