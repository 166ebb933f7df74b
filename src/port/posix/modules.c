/* The ELF files that the program is made of, and the names of their functions. */
#include "port/platform.h"

#if VF_READS_CODE
#include <link.h>
#include <stdio.h>
#include <string.h>

#include "port/posix/dwarf.h"
#include "port/posix/posix.h"

static const char own_program[] = "/proc/self/exe";

typedef struct {
    uintptr_t address;
    size_t visited;
    vf_module found;
    bool is_constant;
} module_search;

static int visit_module(struct dl_phdr_info *info, size_t size, void *context) {
    (void)size;
    module_search *search = context;
    const ElfW(Phdr) *segments = info->dlpi_phdr;
    bool holds_address = false;
    uintptr_t index = 0;
    for (const ElfW(Phdr) *it = segments; it < segments + info->dlpi_phnum; it++) {
        const uintptr_t start = info->dlpi_addr + it->p_vaddr;
        if (it->p_type == PT_LOAD && search->address - start < it->p_memsz) {
            holds_address = true;
            search->is_constant = !(it->p_flags & PF_W);
        }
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

bool vf_is_constant_memory(const void *address) {
    module_search search = {.address = (uintptr_t)address};
    VF_OWN(dl_iterate_phdr, visit_module, &search);
    return search.is_constant;
}

const char *vf_code_locate(uintptr_t address, uintptr_t *offset) {
    const vf_module module = vf_module_at(address);
    *offset = address - module.base;
    return module.path;
}

bool vf_follows_direct_call(uintptr_t return_address) {
    const unsigned char *end = (const void *)return_address; // NOLINT(performance-no-int-to-ptr)
    int32_t last_word = 0;
    memcpy(&last_word, end - sizeof last_word, sizeof last_word);
#if defined(__x86_64__) || defined(__i386__)
    /* The second form is that of -fno-plt. The target shows that the bytes are one instruction. */
    const bool has_opcode = end[-5] == 0xE8 || (end[-6] == 0xFF && end[-5] == 0x15);
    return has_opcode && vf_module_at(return_address + (uintptr_t)(intptr_t)last_word).path ==
                             vf_module_at(return_address).path;
#elif defined(__aarch64__)
    enum { BRANCH_WITH_LINK = 0x25 };
    return (uint32_t)last_word >> 26 == BRANCH_WITH_LINK;
#else
    return false;
#endif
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

static bool starts_with_text(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* A linker lists the static symbols of each source file after the file's own symbol. vfake's files
 * have the mark from own.h there. Link-time optimisation may join one with a file of tests. */
static bool is_vfakes_file(vf_reader symbols, vf_reader texts) {
    bool has_mark = false;
    for (ElfW(Sym) symbol; read_elf_struct(&symbols, &symbol, sizeof symbol);) {
        if (ELF32_ST_TYPE(symbol.st_info) == STT_FILE) break;
        const char *name = elf_text_at(texts, symbol.st_name);
        if (starts_with_text(name, "vf_detail_test_")) return false;
        has_mark |= strcmp(name, "vf_own_source") == 0;
    }
    return has_mark;
}

static void name_function(vf_reader symbols, vf_reader texts, uintptr_t offset,
                          vf_code_place *place) {
    vf_reader file = {0};
    for (ElfW(Sym) symbol; read_elf_struct(&symbols, &symbol, sizeof symbol);) {
        if (ELF32_ST_TYPE(symbol.st_info) == STT_FILE) file = symbols;
        if (ELF32_ST_TYPE(symbol.st_info) != STT_FUNC || symbol.st_shndx == SHN_UNDEF ||
            offset - symbol.st_value >= symbol.st_size)
            continue;
        /* A compiler names its variants of a function with a suffix, such as .cold. */
        const char *name = elf_text_at(texts, symbol.st_name);
        snprintf(place->function, sizeof place->function, "%.*s", (int)strcspn(name, "."), name);
        place->is_vfakes =
            starts_with_text(name, "vf_") ||
            (ELF32_ST_BIND(symbol.st_info) == STB_LOCAL && file.at && is_vfakes_file(file, texts));
        return;
    }
}

static void describe_code(const char *path, uintptr_t offset, bool with_line,
                          vf_code_place *place) {
    place->is_in_program = strcmp(path, own_program) == 0;
    const char *name = place->is_in_program ? program_invocation_name : path;
    const char *slash = strrchr(name, '/');
    snprintf(place->module, sizeof place->module, "%s", slash ? slash + 1 : name);
    place->is_libcs = starts_with_text(place->module, "libc.so");

    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return;
    const size_t size = (size_t)VF_OWN(lseek, descriptor, 0, SEEK_END);
    unsigned char *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    close(descriptor);
    if (bytes == MAP_FAILED) return;

    const vf_reader file = {bytes, bytes + size}, symbols = section_named(file, ".symtab");
    if (vf_read_is_done(&symbols))
        name_function(section_named(file, ".dynsym"), section_named(file, ".dynstr"), offset,
                      place);
    else
        name_function(symbols, section_named(file, ".strtab"), offset, place);
    if (with_line)
        vf_line_find((vf_line_sections){section_named(file, ".debug_line"),
                                        section_named(file, ".debug_line_str")},
                     offset, place);
    munmap(bytes, size);
}

void vf_code_describe(const char *path, uintptr_t offset, vf_code_place *place) {
    describe_code(path, offset, true, place);
}

void vf_code_name(const char *path, uintptr_t offset, vf_code_place *place) {
    describe_code(path, offset, false, place);
}
#endif
