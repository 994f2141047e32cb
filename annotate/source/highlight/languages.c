#include "annotate/source/highlight/languages.h"

#include "parsers/base/path.h"

#include <stdio.h>

/* clang-format off */
static const char *const c_keywords[] = {
    "NULL", "_Alignas", "_Alignof", "_Atomic", "_Generic", "_Noreturn", "_Static_assert",
    "_Thread_local", "__asm__", "__attribute__", "__restrict", "__restrict__", "alignas", "alignof",
    "asm", "auto", "break", "case", "const", "constexpr", "continue", "default", "do", "else",
    "enum", "extern", "false", "for", "goto", "if", "inline", "nullptr", "register", "restrict",
    "return", "sizeof", "static", "static_assert", "struct", "switch", "thread_local", "true",
    "typedef", "typeof", "union", "volatile", "while",
};
static const char *const c_types[] = {
    "FILE", "_Bool", "_Complex", "__int128", "bool", "char", "double", "float", "int", "long",
    "short", "signed", "unsigned", "void",
};
static const char *const cxx_keywords[] = {
    "and", "catch", "class", "co_await", "co_return", "co_yield", "concept", "const_cast",
    "consteval", "constinit", "decltype", "delete", "dynamic_cast", "explicit", "export", "final",
    "friend", "mutable", "namespace", "new", "noexcept", "not", "operator", "or", "override",
    "private", "protected", "public", "reinterpret_cast", "requires", "static_cast", "template",
    "this", "throw", "try", "typeid", "typename", "using", "virtual",
};
static const char *const cuda_keywords[] = {
    "__constant__", "__device__", "__forceinline__", "__global__", "__host__", "__launch_bounds__",
    "__managed__", "__shared__", "__syncthreads", "blockDim", "blockIdx", "gridDim", "threadIdx",
    "warpSize",
};
static const char *const cuda_types[] = {
    "dim3", "double2", "double3", "double4", "float2", "float3", "float4", "half", "int2", "int3",
    "int4", "uint2", "uint3", "uint4",
};
static const char *const rust_keywords[] = {
    "as", "async", "await", "break", "const", "continue", "crate", "dyn", "else", "enum", "extern",
    "false", "fn", "for", "if", "impl", "in", "let", "loop", "match", "mod", "move", "mut", "pub",
    "ref", "return", "self", "static", "struct", "super", "trait", "true", "type", "unsafe", "use",
    "where", "while",
};
static const char *const rust_types[] = {
    "Box", "Option", "Result", "Self", "String", "Vec", "bool", "char", "f32", "f64", "i128", "i16",
    "i32", "i64", "i8", "isize", "str", "u128", "u16", "u32", "u64", "u8", "usize",
};
static const char *const pascal_keywords[] = {
    "and", "array", "asm", "begin", "case", "class", "const", "constructor", "destructor", "div",
    "do", "downto", "else", "end", "except", "false", "file", "finalization", "finally", "for",
    "function", "goto", "if", "implementation", "in", "inherited", "initialization", "inline",
    "interface", "label", "mod", "nil", "not", "object", "of", "or", "overload", "override",
    "packed", "private", "procedure", "program", "property", "protected", "public", "raise",
    "record", "repeat", "set", "shl", "shr", "then", "to", "true", "try", "type", "unit", "until",
    "uses", "var", "virtual", "while", "with", "xor",
};
static const char *const pascal_types[] = {
    "ansistring", "boolean", "byte", "cardinal", "char", "double", "extended", "int64", "integer",
    "longint", "longword", "pchar", "pointer", "qword", "real", "shortint", "single", "smallint",
    "string", "word",
};
static const char *const fortran_keywords[] = {
    "allocatable", "allocate", "associate", "block", "call", "case", "class", "close", "common",
    "concurrent", "contains", "continue", "cycle", "data", "deallocate", "default", "dimension",
    "do", "elemental", "else", "elseif", "elsewhere", "end", "enddo", "endif", "equivalence",
    "exit", "external", "forall", "format", "function", "goto", "if", "implicit", "in", "include",
    "inout", "intent", "interface", "intrinsic", "module", "none", "only", "open", "optional",
    "out", "parameter", "pointer", "print", "private", "procedure", "program", "public", "pure",
    "read", "recursive", "result", "return", "save", "select", "stop", "submodule", "subroutine",
    "target", "then", "type", "use", "where", "while", "write",
};
static const char *const fortran_types[] = {
    "character", "complex", "double", "integer", "logical", "precision", "real",
};

#define KEYWORDS(list) {list, COUNT_OF(list), TOKEN_KEYWORD}
#define TYPES(list) {list, COUNT_OF(list), TOKEN_TYPE}
/* clang-format on */

static const struct region c_regions[] = {
    {"//", NULL, TOKEN_COMMENT, CONTINUES},
    {"/*", "*/", TOKEN_COMMENT, SPANS_LINES},
    {"\"", "\"", TOKEN_STRING, ESCAPES | CONTINUES},
    {"'", "'", TOKEN_STRING, ESCAPES},
    {0},
};
static const struct region rust_regions[] = {
    {"//", NULL, TOKEN_COMMENT, 0},
    {"/*", "*/", TOKEN_COMMENT, SPANS_LINES | NESTS},
    {"\"", "\"", TOKEN_STRING, ESCAPES | SPANS_LINES},
    {"'", "'", TOKEN_STRING, ESCAPES},
    {"#[", "]", TOKEN_DIRECTIVE, 0},
    {"#![", "]", TOKEN_DIRECTIVE, 0},
    {0},
};
static const struct region pascal_regions[] = {
    {"//", NULL, TOKEN_COMMENT, 0},
    {"{$", "}", TOKEN_DIRECTIVE, SPANS_LINES},
    {"{", "}", TOKEN_COMMENT, SPANS_LINES},
    {"(*", "*)", TOKEN_COMMENT, SPANS_LINES},
    {"'", "'", TOKEN_STRING, 0},
    {0},
};
static const struct region fortran_regions[] = {
    {"!$", NULL, TOKEN_DIRECTIVE, 0},
    {"!", NULL, TOKEN_COMMENT, 0},
    {"\"", "\"", TOKEN_STRING, 0},
    {"'", "'", TOKEN_STRING, 0},
    {0},
};
static const struct region gas_regions[] = {
    {"//", NULL, TOKEN_COMMENT, 0},
    {"/*", "*/", TOKEN_COMMENT, SPANS_LINES},
    {"\"", "\"", TOKEN_STRING, ESCAPES},
    {0},
};
static const struct region nasm_regions[] = {
    {";", NULL, TOKEN_COMMENT, 0},
    {"\"", "\"", TOKEN_STRING, 0},
    {"'", "'", TOKEN_STRING, 0},
    {0},
};

enum {
    C_TRAITS = HASH_DIRECTIVES | DIGIT_QUOTES | TYPES_END_IN_T
};

static const struct language languages[] = {
    {" .c .i ", C_TRAITS, c_regions, {KEYWORDS(c_keywords), TYPES(c_types)}},
    {" .C .H .c++ .cc .cp .cpp .cppm .cxx .h .h++ .hh .hpp .hxx .ii .inl .ipp .ixx .tcc .tpp ",
     C_TRAITS | CXX_RAW_STRINGS,
     c_regions,
     {KEYWORDS(c_keywords), TYPES(c_types), KEYWORDS(cxx_keywords)}},
    {" .cu .cuh .hip ",
     C_TRAITS | CXX_RAW_STRINGS,
     c_regions,
     {KEYWORDS(c_keywords), TYPES(c_types), KEYWORDS(cxx_keywords), KEYWORDS(cuda_keywords),
      TYPES(cuda_types)}},
    {" .rs ",
     RUST_RAW_STRINGS | LIFETIMES,
     rust_regions,
     {KEYWORDS(rust_keywords), TYPES(rust_types)}},
    {" .dpr .lpr .p .pas .pp ",
     IGNORES_CASE | DOLLAR_NUMBERS,
     pascal_regions,
     {KEYWORDS(pascal_keywords), TYPES(pascal_types)}},
    {" .f03 .f08 .f18 .f90 .f95 ",
     IGNORES_CASE | HASH_DIRECTIVES,
     fortran_regions,
     {KEYWORDS(fortran_keywords), TYPES(fortran_types)}},
    {" .f .f77 .for .ftn ",
     IGNORES_CASE | HASH_DIRECTIVES | FIXED_FORM,
     fortran_regions,
     {KEYWORDS(fortran_keywords), TYPES(fortran_types)}},
    {" .s .sx ", MNEMONICS | HASH_DIRECTIVES | HASH_COMMENTS | DOLLAR_NUMBERS, gas_regions, {{0}}},
    {" .asm .nasm ", MNEMONICS, nasm_regions, {{0}}},
};

static const struct language *by_ending(const char *ending,
                                        char *(*find)(const char *, const char *))
{
    for (size_t i = 0; i < COUNT_OF(languages); i++)
        if (find(languages[i].endings, ending))
            return &languages[i];
    return NULL;
}

const struct language *language_for(const char *path)
{
    const char *ending = strrchr(path_basename(path), '.');
    /* The headers of the C++ library have no ending. */
    if (!ending)
        ending = strstr(path, "/c++/") ? ".hpp" : "";
    /* A line table's title may go on after the file's name. */
    char word[16];
    snprintf(word, sizeof word, " %.*s ", (int)strcspn(ending, " ,:;)"), ending);
    const struct language *exact = by_ending(word, strstr);
    return exact ? exact : by_ending(word, strcasestr);
}
