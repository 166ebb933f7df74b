#include "shelf.h"

typedef struct {
    book_impl impl;
    shelf home;
} fake_book;

static shelf home(book self) {
    VF_REQUIRE_LIVE(self);
    return VF_PROVIDER(const fake_book, self)->home;
}

static bool works(shelf_pool *shelves, book_pool *books) {
    const int one = 1;
    shelf top, listed[2];
    book real, found;
    if (VF_CREATE(shelves, &top, .object = VF_COPY(one), ) != VF_OK) return false;
    if (VF_CREATE(books, &real, .name = "atlas", .uses = VF_USES(top, top)) != VF_OK) return false;
    const fake_book fake = {.impl = {.home = home}, .home = top};
    const book unreal = book_create_custom(vf_handle_from_pointer(&fake), &fake.impl);
    return shelf_put(book_home(unreal), unreal) == VF_ERR_FAKE && shelf_put(top, real) == VF_OK &&
           *(int *)VF_OBJECT(top) == 2 && VF_FIND(books, "atlas", &found) == VF_OK &&
           book_equal(found, real) && VF_LIST(shelves, listed, 2) == VF_COUNT(books);
}

int main(void) {
    static const book_impl no_methods = {0};
    vf_factory *factory = vf_factory_new(NULL);
    const bool worked = works(new_shelf_pool(factory), VF_POOL(factory, book, .impl = &no_methods));
    return vf_factory_free(factory) == 2 && worked ? 0 : 1;
}
