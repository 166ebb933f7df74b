/* Every identifier that the tool has met, and the pool of memory that holds them. */
#include "tools/mock/mock.h"

enum { BLOCK_SIZE = 1 << 16 };

static const char *const keywords[] = {
    [KEYWORD_IGNORED] = ("extern register auto _Thread_local __thread thread_local constexpr "
                         "__extension__ _Nonnull _Nullable _Null_unspecified __cdecl"),
    [KEYWORD_TYPEDEF] = "typedef",
    [KEYWORD_STATIC] = "static",
    [KEYWORD_INLINE] = "inline __inline __inline__",
    [KEYWORD_NORETURN] = "_Noreturn",
    [KEYWORD_CONVENTION] = "__stdcall __fastcall __thiscall __vectorcall __regcall",
    [KEYWORD_ATTRIBUTE] = "__attribute__ __attribute __declspec _Alignas alignas",
    [KEYWORD_ASM] = "asm __asm __asm__",
    [KEYWORD_STATIC_ASSERT] = "_Static_assert static_assert",
    [KEYWORD_CONST] = "const __const __const__",
    [KEYWORD_VOLATILE] = "volatile __volatile __volatile__",
    [KEYWORD_RESTRICT] = "restrict __restrict __restrict__",
    [KEYWORD_ATOMIC] = "_Atomic",
    [KEYWORD_SIGNED] = "signed __signed __signed__",
    [KEYWORD_UNSIGNED] = "unsigned",
    [KEYWORD_SHORT] = "short",
    [KEYWORD_LONG] = "long",
    [KEYWORD_COMPLEX] = "_Complex __complex __complex__",
    [KEYWORD_VOID] = "void",
    [KEYWORD_CHAR] = "char",
    [KEYWORD_INT] = "int",
    [KEYWORD_NUMBER] = "float double _Bool",
    [KEYWORD_WIDE_INTEGER] = "__int128 _BitInt",
    [KEYWORD_TYPEOF] = "typeof __typeof __typeof__ typeof_unqual __typeof_unqual__",
    [KEYWORD_STRUCT] = "struct",
    [KEYWORD_UNION] = "union",
    [KEYWORD_ENUM] = "enum",
};

static const char reserved_names[] =
    "alignof and and_eq bitand bitor bool break case catch char8_t char16_t char32_t class compl "
    "concept const_cast consteval constinit continue co_await co_return co_yield decltype default "
    "delete do dynamic_cast else explicit export false for friend goto if mutable namespace new "
    "noexcept not not_eq nullptr operator or or_eq private protected public reinterpret_cast "
    "requires return sizeof static_cast switch template this throw true try typeid typename using "
    "virtual wchar_t while xor xor_eq complex errno linux noreturn stderr stdin stdout unix I NULL";

static vf_table names;
static VF_ARRAY(char *) blocks;
static char *spare;
static size_t spare_size;

void *pooled(size_t size) {
    size = (size + sizeof(void *) - 1) & ~(sizeof(void *) - 1);
    if (size > spare_size) {
        spare_size = size + BLOCK_SIZE;
        spare = vf_heap_zeroed(spare_size, sizeof(void *));
        VF_PUSH(blocks, spare);
    }
    spare_size -= size;
    spare += size;
    return spare - size;
}

name *name_spelled(const char *chars, size_t length) {
    const size_t hash = (size_t)vf_hash_bytes(chars, length);
    for (vf_entry *entry = NULL; (entry = vf_table_find(&names, hash, entry));) {
        name *known = (name *)entry;
        if (known->length == length && memcmp(known->chars, chars, length) == 0) return known;
    }
    name *added = pooled(sizeof *added + length + 1);
    added->length = (uint32_t)length;
    memcpy(added->chars, chars, length);
    vf_table_add(&names, &added->entry, hash);
    return added;
}

name *name_printed(const char *format, ...) {
    vf_text text = {0};
    va_list arguments;
    va_start(arguments, format);
    vf_text_vprintf(&text, format, arguments);
    va_end(arguments);
    name *printed = name_spelled(vf_text_chars(&text), text.count);
    vf_text_free(&text);
    return printed;
}

name *next_listed(const char **list) {
    if (!*list || !**list) return NULL;
    const size_t length = strcspn(*list, " ");
    name *listed = name_spelled(*list, length);
    *list += length + ((*list)[length] == ' ');
    return listed;
}

void begin_names(void) {
    name *listed;
    for (size_t i = 0; i < sizeof keywords / sizeof *keywords; i++)
        for (const char *list = keywords[i]; (listed = next_listed(&list));)
            listed->keyword = (keyword)i;
    for (const char *list = reserved_names; (listed = next_listed(&list));)
        listed->is_reserved = true;
}

void end_names(void) {
    while (blocks.count) vf_heap_free(blocks.items[--blocks.count]);
    vf_heap_free(names.buckets);
    names = (vf_table){0};
    spare_size = 0;
}
