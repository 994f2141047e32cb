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

/* Removes what comes before the first `mark` outside brackets, and the mark. */
static struct span take_until(struct span *name, const char *mark)
{
    size_t at = 0;
    while (at < name->size && !span_starts(span_from(*name, at), mark))
        at = group_end(*name, at);
    struct span head = span_head(*name, at);
    *name = span_from(*name, at + strlen(mark));
    return head;
}

/* map<int, int>   get[abi:cxx11]<int>(long) const. A conversion keeps the type that it is to. */
static struct span without_arguments(struct span scope)
{
    scope = without_parameters(scope);
    int nesting;
    for (size_t at = 0; at < scope.size; at += token_size(scope, at, &nesting)) {
        bool opens = scope.at[at] == '<' && at && scope.at[at - 1] != '.' && span_ends(scope, ">");
        if (opens || span_starts(span_from(scope, at), "[abi:"))
            return span_trim_right(span_head(scope, at));
    }
    return scope;
}

/* Rust's <a::Vec<T> as Clone>, <a::Vec<T>> and <impl Clone for a::Vec<T>> are all of Vec. */
static struct span implementing_type(struct span scope)
{
    struct span rest = span_from(span_head(scope, scope.size - 1), 1);
    bool is_impl = span_take(&rest, "impl ");
    struct span type = take_until(&rest, is_impl ? " for " : " as ");
    if (is_impl && rest.size)
        type = rest;
    for (rest = type; rest.size;)
        type = take_until(&rest, "::");
    return without_arguments(type);
}

static bool is_unspoken(struct span scope)
{
    return span_is(scope, "__cxx11") || span_is(scope, "__1") ||
           span_is(scope, "(anonymous namespace)");
}

enum {
    MOST_SCOPES = 8
};

/* The innermost parts of a name, the function's own last. */
struct scopes {
    struct span at[MOST_SCOPES];
    size_t count;
};

static struct scopes scopes_of(struct arena *arena, struct span name)
{
    struct scopes scopes = {0};
    for (bool is_first = true; name.size; is_first = false) {
        struct span scope = take_until(&name, "::");
        bool is_bracket = span_starts(scope, "<") && span_ends(scope, ">");
        if (is_bracket && name.size && (is_first || span_starts(scope, "<impl "))) {
            scopes.count = 0;
            scope = implementing_type(scope);
        } else if ((is_bracket && !is_first) || (name.size && is_unspoken(scope))) {
            continue;
        } else if (span_starts(scope, "{lambda(") && span_contains(scope, ")#")) {
            struct span number = span_from(scope, span_find_last(scope, '#'));
            scope = span_of(arena_printf(arena, "{lambda%.*s", SPAN_ARG(number)));
        } else {
            scope = span_starts(scope, "basic_string<char,") ? SPAN("string")
                                                             : without_arguments(scope);
        }
        if (scopes.count == MOST_SCOPES)
            memmove(scopes.at, scopes.at + 1, --scopes.count * sizeof *scopes.at);
        scopes.at[scopes.count++] = scope;
    }
    return scopes;
}

/* The last `kept` of the scopes. A closure or lambda has no name, so it does not count. */
static const char *joined(struct arena *arena, const struct scopes *scopes, size_t kept)
{
    size_t first = scopes->count;
    while (first && kept)
        kept -= !span_starts(scopes->at[--first], "{");
    AUTO(buffer) out = {0};
    for (size_t i = first; i < scopes->count; i++)
        buffer_printf(&out, "%s%.*s", i > first ? "::" : "", SPAN_ARG(scopes->at[i]));
    return arena_copy(arena, buffer_span(&out));
}

const char *name_brief(struct arena *arena, const char *readable, size_t width)
{
    struct span name = without_rust_hash(without_clone(without_version(span_of(readable))));
    struct scopes scopes = scopes_of(arena, without_parameters(without_return_type(name)));
    const char *brief = joined(arena, &scopes, MOST_SCOPES), *inner = joined(arena, &scopes, 2);
    if (scopes.count > 3 || (width && utf8_width(span_of(brief)) > width))
        brief = inner;
    if (!width || utf8_width(span_of(brief)) <= width)
        return *brief ? brief : readable;
    /* The last resort: the function's own name matters more than its type's. */
    const size_t mark = strlen(ELLIPSIS);
    struct span own = span_of(joined(arena, &scopes, 1));
    if (utf8_width(own) + mark <= width)
        return arena_printf(arena, ELLIPSIS "%.*s", SPAN_ARG(own));
    struct span head = utf8_width(own) <= width ? own : utf8_head(own, MAX(width, mark + 1) - mark);
    return arena_printf(arena, "%.*s%s", SPAN_ARG(head), head.size < own.size ? ELLIPSIS : "");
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
    if (span_contains(name, "::<impl ")) /* These brackets hold its type. */
        return name_brief(arena, readable, width);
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
    return utf8_width(buffer_span(&out)) <= width ? arena_copy(arena, buffer_span(&out))
                                                  : name_brief(arena, readable, width);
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
