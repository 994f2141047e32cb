/* spelling.c: takes readable names apart. demangle.c makes them. */
#include "annotate/symbols/names/spelling.h"

#include "parsers/base/utf8.h"
#include "parsers/text/words.h"

#define ELLIPSIS "..."

/* The original, if the part is the whole of it. */
static const char *text_of(struct arena *arena, struct span part, const char *original)
{
    return part.at == original && !original[part.size] ? original : arena_copy(arena, part);
}

static bool is_symbol_character(char c)
{
    return is_word_character(c) || c == '$';
}

static bool is_number(struct span text)
{
    for (size_t i = 0; i < text.size; i++)
        if (!is_digit(text.at[i]))
            return false;
    return text.size > 0;
}

static bool is_clone_word(struct span word)
{
    static const char *const words[] = {"isra", "constprop", "part",       "cold",       "lto_priv",
                                        "llvm", "__uniq",    "localalias", "specialized"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (span_is(word, words[i]))
            return true;
    return false;
}

/* f.constprop.0.isra.0   f.cold   f(int) [clone .part.0] [clone .cold] */
static struct span without_clone(struct span name)
{
    if (span_ends(name, "]"))
        return span_head(name, span_find(name, " [clone ."));
    /* Clones are numbered, except cold parts: Python's "path.part" is a name like any other. */
    bool numbered = false;
    for (struct span rest = name;;) {
        size_t dot = span_find_last(rest, '.');
        if (dot == SPAN_NOT_FOUND || dot == 0)
            return name;
        struct span word = span_from(rest, dot + 1);
        rest = span_head(rest, dot);
        if (is_clone_word(word) && (numbered || span_is(word, "cold")))
            name = rest;
        else if (!is_number(word))
            return name;
        numbered = is_number(word);
    }
}

/* memcpy@@GLIBC_2.14. A stub such as memcpy@plt is code of its own. */
static struct span without_version(struct span name)
{
    size_t at = span_find_last(name, '@');
    if (at == SPAN_NOT_FOUND || at == 0 || at + 1 == name.size)
        return name;
    if (name.at[at - 1] == '@')
        return at > 1 ? span_head(name, at - 1) : name;
    return name.at[at + 1] >= 'A' && name.at[at + 1] <= 'Z' ? span_head(name, at) : name;
}

/* r::twice::h5a83e8a1390bd3dd, as some demanglers leave it. */
static struct span without_rust_hash(struct span name)
{
    const size_t size = sizeof "::h0123456789abcdef" - 1;
    uint64_t value;
    struct span hash = span_from(name, name.size - size);
    bool hashed = name.size > size && span_take(&hash, "::h") && span_to_hex(hash, &value);
    return hashed ? span_head(name, name.size - size) : name;
}

static bool is_operator_at(struct span name, size_t at)
{
    if (name.at[at] != 'o' || (at && is_symbol_character(name.at[at - 1])))
        return false;
    struct span rest = span_from(name, at);
    return span_take(&rest, "operator") && (!rest.size || !is_symbol_character(*rest.at));
}

/* Box::get(long) const &. The brackets of "operator()", "(below main)" and "run (app.py:3)" stay.
 */
static struct span without_parameters(struct span name)
{
    struct span head = name;
    while (span_take_suffix(&head, " const") || span_take_suffix(&head, " volatile") ||
           span_take_suffix(&head, " &") || span_take_suffix(&head, " &&"))
        continue;
    if (!span_ends(head, ")"))
        return name;
    size_t at = head.size, depth = 0;
    do {
        at--;
        depth += head.at[at] == ')';
        depth -= head.at[at] == '(';
    } while (depth && at);
    if (at == 0 || strchr(" :", head.at[at - 1]))
        return name;
    const size_t keyword = strlen("operator");
    if (at >= keyword && at + 2 == head.size && is_operator_at(head, at - keyword))
        return head;
    return span_head(head, at);
}

/* The size of the token at `at`: one byte, or more where that keeps a sign from being taken for a
 * bracket, as in operator<<, ->, and the expression (1)<<(2). */
static size_t token_size(struct span name, size_t at, int *nesting)
{
    static const char *const signs[] = {"<=>", "<<", ">>", "->", "()", "[]", "<", ">"};
    *nesting = 0;
    struct span rest = span_from(name, at);
    bool is_operator = is_operator_at(name, at);
    bool is_sign = *rest.at == '<' && span_ends(span_head(name, at), ")") &&
                   !span_ends(span_head(name, at), "operator()");
    if (is_operator || is_sign) {
        size_t keyword = is_operator ? strlen("operator") : 0;
        for (size_t i = 0; i < COUNT_OF(signs); i++)
            if (span_starts(span_from(rest, keyword), signs[i]))
                return keyword + strlen(signs[i]);
        return keyword;
    }
    char c = *rest.at;
    if (c == '-' && span_starts(rest, "->"))
        return 2;
    if (c == '<' || c == '(' || c == '{' || c == '[')
        *nesting = 1;
    else if (c == '>' || c == ')' || c == '}' || c == ']')
        *nesting = -1;
    return 1;
}

/* Where the group that opens at `at` ends. Within round brackets, < and > may be comparisons. */
static size_t group_end(struct span name, size_t at)
{
    int depth = 0, round = 0, nesting;
    do {
        char c = name.at[at];
        at += token_size(name, at, &nesting);
        if (c == '(' || c == ')')
            round += nesting;
        else if (!round)
            depth += nesting;
    } while (at < name.size && (depth > 0 || round > 0));
    return at;
}

/* Only a function template has its return type in its name: std::pair<int, int>* fill<int>(long) */
static struct span without_return_type(struct span name)
{
    struct span head = without_parameters(name);
    if (head.size == name.size || !span_ends(head, ">"))
        return name;
    size_t start = 0;
    for (size_t at = 0; at < head.size && !is_operator_at(head, at); at = group_end(head, at))
        if (head.at[at] == ' ' && !span_starts(span_from(head, at), " const::"))
            start = at + 1;
    return span_from(name, start);
}

const char *name_without_clone(struct arena *arena, const char *readable)
{
    return text_of(arena, without_clone(span_of(readable)), readable);
}

uint32_t name_signature_number(const char *readable)
{
    /* FNV-1a. Saved runs hold these numbers, so it must never change. */
    uint32_t hash = 2166136261U;
    for (const char *c = readable; *c; c++)
        if (*c != ' ')
            hash = (hash ^ (unsigned char)*c) * 16777619U;
    return hash | SIGNATURE_BIT;
}

const char *name_as_in_source(struct arena *arena, const char *readable, const char *path)
{
    struct span extension = span_of(strrchr(path, '.'));
    struct span name = without_clone(span_of(readable));
    const char *clone = readable + name.size;
    if (!span_take_suffix(&name, "_") || span_contains(name, "::") ||
        !words_is_listed(extension, ".f|.for|.ftn|.f77|.f90|.f95|.f03|.f08|.f18"))
        return readable;
    return arena_printf(arena, "%.*s%s", SPAN_ARG(name), clone);
}

const char *name_stem(struct arena *arena, const char *readable)
{
    struct span name = without_rust_hash(without_clone(without_version(span_of(readable))));
    name = without_parameters(without_return_type(name));
    if (!span_contains(name, "> >") && !span_contains(name, "[abi:"))
        return text_of(arena, name, readable);
    /* Demanglers differ in the space between closing brackets, and builds in their ABI tags. */
    char *stem = arena_alloc(arena, name.size + 1, 1), *end = stem;
    for (size_t at = 0; at < name.size; at++) {
        char c = name.at[at];
        if (c == '[' && span_starts(span_from(name, at), "[abi:"))
            at = group_end(name, at) - 1;
        else if (c != ' ' || !at || !span_starts(span_from(name, at - 1), "> >"))
            *end++ = c;
    }
    return stem;
}

/* Copies the name with "<...>" for template arguments nested more than `kept` deep. */
static void add_elided(struct buffer *out, struct span name, int kept)
{
    int depth = 0, nesting;
    for (size_t at = 0, size; at < name.size; at += size) {
        size = token_size(name, at, &nesting);
        /* Rust's <Grid as Sum>::sum starts with a bracket that holds no arguments. */
        bool opens = name.at[at] == '<' && nesting && at > 0;
        if (opens && depth >= kept) {
            size = group_end(name, at) - at;
            bool saves = size > strlen("<" ELLIPSIS ">");
            buffer_add(out, saves ? SPAN("<" ELLIPSIS ">") : (struct span){name.at + at, size});
            continue;
        }
        if (opens || (name.at[at] == '>' && depth))
            depth += nesting;
        buffer_add(out, (struct span){name.at + at, size});
    }
}

/* What follows the first "::" outside brackets; empty if there is none. */
static struct span without_outer_scope(struct span name)
{
    size_t at = 0;
    while (at < name.size && !span_starts(span_from(name, at), "::"))
        at = group_end(name, at);
    return span_from(name, at + 2);
}

/* The last resort: the function's own name matters more than its scopes, so those go first. */
static const char *cut(struct arena *arena, struct span name, size_t width)
{
    const size_t mark = strlen(ELLIPSIS);
    const char *opening = "";
    for (size_t needed = utf8_width(name); needed + strlen(opening) > width;) {
        struct span inner = without_outer_scope(name);
        if (!inner.size) {
            struct span head = utf8_head(name, MAX(width, mark + 1) - mark);
            return arena_printf(arena, "%.*s%s", SPAN_ARG(head),
                                head.size < name.size ? ELLIPSIS : "");
        }
        needed -= utf8_width(span_between(name.at, inner.at));
        name = inner;
        opening = ELLIPSIS;
    }
    return arena_printf(arena, "%s%.*s", opening, SPAN_ARG(name));
}

const char *name_shortened(struct arena *arena, const char *readable, size_t width)
{
    static const struct {
        int template_depth;
        bool parameters;
    } steps[] = {{1, true}, {0, true}, {0, false}};
    struct span name = span_of(readable);
    if (name.size <= width || utf8_width(name) <= width)
        return readable;
    struct span plain = without_clone(name), clone = span_from(name, plain.size);
    plain = without_return_type(plain);
    struct span head = without_parameters(plain);
    bool long_parameters = plain.size - head.size > strlen("(" ELLIPSIS ")");
    AUTO(buffer) out = {0};
    for (size_t i = 0; i < COUNT_OF(steps) && (!i || utf8_width(buffer_span(&out)) > width); i++) {
        bool whole = steps[i].parameters || !long_parameters;
        out.size = 0;
        add_elided(&out, whole ? plain : head, steps[i].template_depth);
        buffer_add_string(&out, whole ? "" : "(" ELLIPSIS ")");
        if (steps[i].parameters || !span_ends(clone, "]"))
            buffer_add(&out, clone);
    }
    return cut(arena, buffer_span(&out), width);
}

bool name_is_missing(const char *name)
{
    return !*name || strcmp(name, "???") == 0 || strcmp(name, "[unknown]") == 0 ||
           span_starts(span_of(name), "0x");
}

bool name_is_start_up(const char *name)
{
    /* Without its symbols, the loader's entry point is known by address. */
    return strcmp(name, "_start") == 0 || strcmp(name, "(below main)") == 0 ||
           span_starts(span_of(name), "__libc_start_") || span_starts(span_of(name), "0x");
}
