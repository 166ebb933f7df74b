/* Fixtures for type names that inject.c uses too. */
#include <vfake/test.h>

VF_SUITE("unit.data.inject_elsewhere");

typedef struct {
    char large[64];
} elsewhere, record, wrapper;
typedef struct {
    int unused;
} registry;

VF_FIXTURE(elsewhere) { return (elsewhere){""}; }

VF_FIXTURE(record) { return (record){"local"}; }

VF_TEST_WITH(a_files_own_fixture_wins_and_others_are_shared, (record, own), (registry *, shared)) {
    VF_ASSERT_EQ(own.large, "local");
    VF_ASSERT(shared);
}

typedef struct {
    int from;
} origin, asker;

VF_FIXTURE(origin) { return (origin){2}; }
VF_FIXTURE(asker) { return VF_GET(origin); }

void supply_another_wrapper(void);
void supply_another_wrapper(void) { VF_SUPPLY(wrapper, (wrapper){""}); }
