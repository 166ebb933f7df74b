/* Finds the source line of an address in .debug_line. DWARF's section 6.2 defines the table. This
 * reads versions 2 to 5 of its 32-bit form. */
#include "port/platform.h"

#if VF_READS_CODE
#include <stdio.h>
#include <string.h>

#include "port/posix/dwarf.h"

/* The table of one translation unit. */
typedef struct {
    uint64_t version, instruction_size, line_range, first_special;
    int8_t line_base;
    vf_reader operand_counts, names, program, texts;
} line_table;

typedef struct {
    uint64_t address, file, line;
} line_row;

typedef struct {
    const char *path;
    uint64_t folder;
} line_name;

static bool read_line_header(vf_reader unit, line_table *table) {
    table->version = vf_read_fixed(&unit, 2);
    vf_read_part(&unit, table->version >= 5 ? 2 : 0);
    vf_reader header = vf_read_part(&unit, vf_read_fixed(&unit, 4));
    table->instruction_size = vf_read_fixed(&header, 1);
    vf_read_part(&header, table->version >= 4 ? 2 : 1);
    table->line_base = (int8_t)vf_read_fixed(&header, 1);
    table->line_range = vf_read_fixed(&header, 1);
    table->first_special = vf_read_fixed(&header, 1);
    table->operand_counts = vf_read_part(&header, table->first_special - 1);
    table->names = header;
    table->program = unit;
    return table->version >= 2 && table->version <= 5 && table->line_range > 0;
}

typedef enum { NO_ROW, NEW_ROW, LAST_ROW } line_event;

static line_event follow_line_instruction(line_table *table, line_row *row) {
    vf_reader *code = &table->program;
    const uint64_t opcode = vf_read_fixed(code, 1);
    if (opcode >= table->first_special || opcode == 8 /* const_add_pc */) {
        const uint64_t step = (opcode == 8 ? 255 : opcode) - table->first_special;
        row->address += step / table->line_range * table->instruction_size;
        if (opcode == 8) return NO_ROW;
        row->line += (uint64_t)table->line_base + step % table->line_range;
        return NEW_ROW;
    }
    switch (opcode) {
    case 0: {
        vf_reader extended = vf_read_part(code, vf_read_leb(code, false));
        const uint64_t kind = vf_read_fixed(&extended, 1);
        if (kind == 2 /* set_address */) row->address = vf_read_fixed(&extended, sizeof(void *));
        return kind == 1 /* end_sequence */ ? LAST_ROW : NO_ROW;
    }
    case 1: /* copy */ return NEW_ROW;
    case 2: /* advance_pc */
        row->address += vf_read_leb(code, false) * table->instruction_size;
        break;
    case 3: /* advance_line */ row->line += vf_read_leb(code, true); break;
    case 4: /* set_file */ row->file = vf_read_leb(code, false); break;
    case 9: /* fixed_advance_pc */ row->address += vf_read_fixed(code, 2); break;
    default: {
        vf_reader counts = table->operand_counts;
        vf_read_part(&counts, opcode - 1);
        for (uint64_t left = vf_read_fixed(&counts, 1); left > 0; left--) vf_read_leb(code, false);
    }
    }
    return NO_ROW;
}

/* Rows of the file `hidden` count as part of the row before them. A line of 0 means no row. */
static line_row row_at(line_table table, uintptr_t offset, uint64_t hidden) {
    const line_row first = {.file = 1, .line = 1};
    line_row row = first, previous = {0};
    bool was_discarded = false; /* A linker moves the code that it discards to address 0. */
    while (!vf_read_is_done(&table.program)) {
        const line_event event = follow_line_instruction(&table, &row);
        if (event == NO_ROW) continue;
        was_discarded |= row.address == 0;
        if (previous.line && !was_discarded && previous.address <= offset && offset < row.address)
            return previous;
        if (row.file != hidden && row.line) previous = row;
        if (event == NEW_ROW) continue;
        row = first;
        previous.line = 0;
        was_discarded = false;
    }
    return (line_row){0};
}

/* Version 5 lists the forms of an entry's fields, and then the entries. This reads past them all.
 */
static line_name read_described_names(line_table *table, uint64_t wanted) {
    vf_reader *from = &table->names;
    const uint64_t field_count = vf_read_fixed(from, 1);
    const vf_reader all_fields = *from;
    for (uint64_t i = 0; i < 2 * field_count; i++) vf_read_leb(from, false);
    line_name found = {"", 0};
    const uint64_t count = field_count ? vf_read_leb(from, false) : 0;
    for (uint64_t index = 0; index < count && !vf_read_is_done(from); index++) {
        vf_reader fields = all_fields;
        for (uint64_t i = 0; i < field_count; i++) {
            const uint64_t content = vf_read_leb(&fields, false);
            vf_reader texts = table->texts;
            line_name value = {"", 0};
            switch (vf_read_leb(&fields, false)) {
            case 0x08: /* string */ value.path = vf_read_text(from); break;
            case 0x1F: /* line_strp */
                vf_read_part(&texts, vf_read_fixed(from, 4));
                value.path = vf_read_text(&texts);
                break;
            case 0x0F: /* udata */ value.folder = vf_read_leb(from, false); break;
            case 0x1E: /* data16 */ vf_read_part(from, 16); break;
            default: vf_read_part(from, UINT64_MAX);
            }
            if (index == wanted && content == 1 /* path */) found.path = value.path;
            if (index == wanted && content == 2 /* directory_index */) found.folder = value.folder;
        }
    }
    return found;
}

/* Earlier versions count from 1, and end a list with an empty name. */
static line_name read_names(line_table *table, uint64_t wanted, bool are_files) {
    if (table->version == 5) return read_described_names(table, wanted);
    line_name found = {"", 0}, name = {0};
    for (uint64_t index = 1; *(name.path = vf_read_text(&table->names)); index++) {
        if (are_files) name.folder = vf_read_leb(&table->names, false);
        for (int left = are_files ? 2 : 0; left > 0; left--) vf_read_leb(&table->names, false);
        if (index == wanted) found = name;
    }
    return found;
}

/* Folder 0 is where the compiler ran. It is left out, as it is from __FILE__. */
static void name_source(const line_table *table, uint64_t file, vf_code_place *place) {
    line_table files = *table, folders = *table;
    read_names(&files, 0, false);
    const line_name name = read_names(&files, file, true);
    const char *folder =
        name.folder && *name.path != '/' ? read_names(&folders, name.folder, false).path : "";
    snprintf(place->source, sizeof place->source, "%s%s%s", folder, *folder ? "/" : "", name.path);
}

/* A call through an interface is inlined from a header that lies in the folder vfake. */
static bool is_vfakes_header(const char *source) {
    const char *name = strrchr(source, '/');
    return name && name - source >= 5 && strncmp(name - 5, "vfake", 5) == 0 && strstr(name, ".h");
}

void vf_line_find(vf_line_sections sections, uintptr_t offset, vf_code_place *place) {
    while (!vf_read_is_done(&sections.lines)) {
        line_table table = {.texts = sections.line_texts};
        const vf_reader unit = vf_read_part(&sections.lines, vf_read_fixed(&sections.lines, 4));
        if (!read_line_header(unit, &table)) continue;
        line_row row = row_at(table, offset, UINT64_MAX);
        if (!row.line) continue;
        name_source(&table, row.file, place);
        if (is_vfakes_header(place->source)) row = row_at(table, offset, row.file);
        name_source(&table, row.file, place);
        place->line = *place->source ? (unsigned long)row.line : 0;
        return;
    }
}
#endif
