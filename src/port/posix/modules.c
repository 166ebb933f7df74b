/* The ELF files that the program is made of, and the names of their functions. */
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "port/own.h"
#include "port/posix/dwarf.h"

static const char own_program[] = "/proc/self/exe";

typedef struct {
    uintptr_t address;
    size_t visited;
    vf_module found;
} module_search;

static int visit_module(struct dl_phdr_info *info, size_t size, void *context) {
    (void)size;
    module_search *search = context;
    const ElfW(Phdr) *segments = info->dlpi_phdr;
    bool holds_address = false;
    uintptr_t index = 0;
    for (const ElfW(Phdr) *it = segments; it < segments + info->dlpi_phnum; it++) {
        const uintptr_t start = info->dlpi_addr + it->p_vaddr;
        if (it->p_type == PT_LOAD) holds_address |= search->address - start < it->p_memsz;
        if (it->p_type == PT_GNU_EH_FRAME) index = start;
    }
    const bool is_program = search->visited++ == 0;
    if (!holds_address) return 0;
    search->found = (vf_module){is_program ? own_program : info->dlpi_name, info->dlpi_addr,
                                (const unsigned char *)index, // NOLINT(performance-no-int-to-ptr)
                                info->dlpi_subs};
    return 1;
}

vf_module vf_module_at(uintptr_t address) {
    module_search search = {.address = address};
    VF_OWN(dl_iterate_phdr, visit_module, &search);
    return search.found;
}

const char *vf_code_locate(uintptr_t address, uintptr_t *offset) {
    const vf_module module = vf_module_at(address);
    *offset = address - module.base;
    return module.path;
}

static vf_reader part_of_file(vf_reader file, uint64_t offset, uint64_t size) {
    vf_read_part(&file, offset);
    return vf_read_part(&file, size);
}

static bool read_elf_struct(vf_reader *from, void *to, size_t size) {
    const vf_reader part = vf_read_part(from, size);
    return (size_t)(part.end - part.at) == size && memcpy(to, part.at, size);
}

static const char *elf_text_at(vf_reader texts, uint64_t offset) {
    vf_read_part(&texts, offset);
    return vf_read_text(&texts);
}

/* A section that is missing or compressed is empty. */
static vf_reader section_named(vf_reader file, const char *name) {
    ElfW(Ehdr) header;
    ElfW(Shdr) names, section;
    const vf_reader none = {file.end, file.end};
    if (!read_elf_struct(&(vf_reader){file.at, file.end}, &header, sizeof header)) return none;
    vf_reader all = part_of_file(file, header.e_shoff, header.e_shnum * sizeof section);
    vf_reader at_names = part_of_file(all, header.e_shstrndx * sizeof section, sizeof section);
    if (!read_elf_struct(&at_names, &names, sizeof names)) return none;
    const vf_reader texts = part_of_file(file, names.sh_offset, names.sh_size);
    while (read_elf_struct(&all, &section, sizeof section))
        if (strcmp(elf_text_at(texts, section.sh_name), name) == 0 &&
            !(section.sh_flags & SHF_COMPRESSED))
            return part_of_file(file, section.sh_offset, section.sh_size);
    return none;
}

static bool is_vfakes_name(const char *name) { return strncmp(name, "vf_", 3) == 0; }

/* vfake's static functions may have any name. They are known by lying between two of its external
 * functions, since a linker keeps a library's code together. */
static void name_function(vf_reader symbols, vf_reader texts, uintptr_t offset,
                          vf_code_place *place) {
    ElfW(Sym) symbol, before = {0}, after = {.st_value = UINTPTR_MAX};
    const char *name = "";
    while (read_elf_struct(&symbols, &symbol, sizeof symbol)) {
        if (ELF32_ST_TYPE(symbol.st_info) != STT_FUNC || symbol.st_shndx == SHN_UNDEF) continue;
        if (offset - symbol.st_value < symbol.st_size) name = elf_text_at(texts, symbol.st_name);
        if (ELF32_ST_BIND(symbol.st_info) == STB_LOCAL) continue;
        if (symbol.st_value <= offset && symbol.st_value > before.st_value) before = symbol;
        if (symbol.st_value > offset && symbol.st_value < after.st_value) after = symbol;
    }
    /* A compiler names its variants of a function with a suffix, such as .cold. */
    snprintf(place->function, sizeof place->function, "%.*s", (int)strcspn(name, "."), name);
    place->is_vfakes =
        is_vfakes_name(name) || (is_vfakes_name(elf_text_at(texts, before.st_name)) &&
                                 is_vfakes_name(elf_text_at(texts, after.st_name)));
}

void vf_code_describe(const char *path, uintptr_t offset, vf_code_place *place) {
    const char *name = strcmp(path, own_program) == 0 ? program_invocation_name : path;
    const char *slash = strrchr(name, '/');
    snprintf(place->module, sizeof place->module, "%s", slash ? slash + 1 : name);

    const int descriptor = VF_OWN(open, path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return;
    const size_t size = (size_t)VF_OWN(lseek, descriptor, 0, SEEK_END);
    unsigned char *bytes = VF_OWN(mmap, NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    VF_OWN(close, descriptor);
    if (bytes == MAP_FAILED) return;

    const vf_reader file = {bytes, bytes + size}, symbols = section_named(file, ".symtab");
    if (vf_read_is_done(&symbols))
        name_function(section_named(file, ".dynsym"), section_named(file, ".dynstr"), offset,
                      place);
    else
        name_function(symbols, section_named(file, ".strtab"), offset, place);
    vf_line_find((vf_line_sections){section_named(file, ".debug_line"),
                                    section_named(file, ".debug_line_str")},
                 offset, place);
    VF_OWN(munmap, bytes, size);
}
