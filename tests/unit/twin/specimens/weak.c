/* Explorations that prove too little, and the blocks that mend them. */
#include <vfake/data.h>
#include <vfake/test.h>
#include <vfake/twin.h>

#include <errno.h>

VF_SUITE("weak");

#define TOKEN_METHODS (int, value)
VF_RESOURCE(token, TOKEN_METHODS);
VF_TWIN(token, TOKEN_METHODS);

#define SAFE_METHODS (int, unlock, (int, code)), (int, redeem, (token, it)), (int, weight)
VF_RESOURCE(safe, SAFE_METHODS);
VF_TWIN(safe, SAFE_METHODS);

static bool is_narrowed;

VF_TWIN_DRAW(safe, unlock) {
    if (is_narrowed) call->code = VF_ANY_OF(int, 0, 48151623);
}

static int unlock(safe self, int code) { return (void)self, code == 48151623 ? 0 : -EACCES; }
static int redeem(safe self, token it) { return (void)self, token_value(it); }
static int weight(safe self) { return (void)self, 40; }
static int value(token self) { return (void)self, 1; }

static void explore(void) {
    static const safe_impl safes = {{0}, unlock, redeem, weight};
    safe_twin_explore(safe_twin_new((safe){1, &safes}, (safe){2, &safes}));
}

VF_TEST(as_a_property, .runs = 20) { explore(); }

VF_TEST(as_one_run) { explore(); }

VF_TEST(mended, .runs = 20) {
    static const token_impl tokens = {.value = value};
    token_twin_new((token){1, &tokens}, (token){2, &tokens});
    is_narrowed = true;
    explore();
    is_narrowed = false;
}
