// VF_MOCK_TABLE and VF_FOLLOW, as C++ spells them.
#include <vfake/gtest.h>

struct counter {
    const struct counter_api *api;
};

struct counter_api {
    int version;
    int (*add)(counter *self, int amount);
    void (*label)(const counter *self, const char *text);
};

VF_MOCK_TABLE(counter, counter_api, self->api, (int, add, (counter *, self), (int, amount)),
              (void, label, (const counter *, it), (const char *, text, VF_STRING)));

TEST(Tables, AMockAndASpyOnItAnswerAndRecord) {
    counter_mock *mock = counter_mock_new();
    mock->impl.version = 2;
    counter_mock *spy = counter_spy_new(&mock->impl);
    counter object{&spy->impl};
    VF_STUB(
        mock->add, .does = [](counter *, int amount) { return amount + 1; });
    VF_LENIENT(mock);
    EXPECT_EQ(object.api->add(&object, 4), 5);
    object.api->label(&object, "laps");
    EXPECT_EQ(object.api->version, 2);
    VF_ASSERT_CALLED(spy->label, 1, .text = VF_EQ("laps"));
    VF_ASSERT_CALLED(mock->add, 1, .self = VF_EQ(&object));
}

#define PAGE_METHODS (int, number)
#define BOOK_METHODS (page, open, (int, number))
VF_RESOURCE(page, PAGE_METHODS);
VF_RESOURCE(book, BOOK_METHODS);
VF_MOCK(page, PAGE_METHODS);
VF_MOCK(book, BOOK_METHODS);

TEST(Spies, FollowAChild) {
    static page_impl pages;
    static book_impl books;
    pages.number = [](page self) { return static_cast<int>(self.handle); };
    books.open = [](book, int number) {
        return page_create_custom(static_cast<vf_handle>(number), &pages);
    };
    book_mock *spy = book_spy_new(&books);
    page_mock *opened = VF_FOLLOW(spy, page);
    EXPECT_EQ(page_number(book_open(book_create_custom(1, &spy->impl), 7)), 7);
    VF_ASSERT_CALLED(opened->number, 1);
}
