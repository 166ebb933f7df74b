/* Fixtures for type names that inject.c uses too. */
#include <vfake/test.h>

VF_SUITE("unit.data.inject_elsewhere");

typedef struct {
    char large[64];
} elsewhere, record;
typedef struct {
    int unused;
} registry;

VF_FIXTURE(elsewhere) { return (elsewhere){""}; }

VF_FIXTURE(record) { return (record){"local"}; }

VF_TEST_WITH(a_files_own_fixture_wins_and_others_are_shared, (record, own), (registry *, shared)) {
    VF_ASSERT_EQ(own.large, "local");
    VF_ASSERT(shared);
}
