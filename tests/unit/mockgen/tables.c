/* Which structs get a VF_MOCK_TABLE, and with which slots. */
#include "tool.h"

VF_SUITE("unit.mockgen.tables");

static const struct {
    const char *name, *header, *options, *wanted;
} tables[] = {
    {"the_table_itself",
     "typedef struct vfs { int (*sync)(struct vfs *it); int (*now)(int); } vfs;", "",
     "VF_MOCK_TABLE(vfs, vfs, self, (int, sync, (struct vfs *, it)));"},
    {"a_member",
     "struct file { const struct io *methods; }; struct io { void (*close)(struct file *f); };", "",
     "VF_MOCK_TABLE(io, struct io, self->methods, (void, close, (struct file *, f)));"},
    {"two_pointers",
     "typedef const struct api *env; struct api { int (*get)(env *e); int (*log)(env *, ...); };",
     "", "VF_MOCK_TABLE(api, struct api, *self, (int, get, (env *, e)));"},
    {"a_given_member",
     "struct device { const void *api; };\n"
     "struct uart { int (*scan)(char *c); int (*put)(struct device *dev); };",
     "--table 'uart=self->api'",
     "VF_MOCK_TABLE(uart, struct uart, self->api, (int, put, (struct device *, dev)));"},
    {"a_given_cast", "struct ops { int (*run)(void *it); int (*scan)(char *c); };",
     "--table 'ops=*(struct ops **)self'",
     "VF_MOCK_TABLE(ops, struct ops, *(struct ops **)self, (int, run, (void *, it)));"},
    {"several_ways",
     "struct port { struct io *in, *out; }; struct io { int (*go)(struct port *); };", "",
     "io gets no VF_MOCK_TABLE: its slots lead to it in several ways; name one with --table"},
    {"a_taken_name", "struct bus { int (*go)(struct bus *); }; int bus(void);", "",
     "bus gets no VF_MOCK_TABLE: the header uses one of its names"},
};

VF_TEST_EACH(a_table_lists_the_slots_that_lead_to_it, tables) {
    VF_ASSERT_CONTAINS(mocks_of(vf_format("%s\n", row->header), row->options), row->wanted);
    const shell_result built =
        shell(USER_CC " -I%s -fsyntax-only %s/out/mock_hal.c", scratch_folder(), scratch_folder());
    VF_ASSERT_EQ(built.status, 0, "%s", built.output);
}

VF_TEST(a_slot_that_is_not_listed_holds_its_function_mock) {
    VF_ASSERT_CONTAINS(
        mocks_of("struct io { int (*go)(struct io *); void (*log)(struct io *, ...); };\n", ""),
        "VF_DETAIL_FILL_TABLE(io, io_mocks);");
}

static const char ops[] = "struct ops { int (*run)(struct ops *it); };\n";

VF_TEST(a_table_can_be_left_out) {
    VF_ASSERT_LACKS(mocks_of(ops, "--table ops=none"), "VF_MOCK_TABLE");
}

VF_TEST(a_path_that_cannot_apply_is_refused) {
    assert_refused(run_on(ops, "--table ops"), "this is not STRUCT=PATH");
    assert_refused(run_on(ops, "--table opz=self"), "matches no struct");
    assert_refused(run_on(ops, "--table 'ops=self->api'"), "fits the first parameter of no slot");
}
