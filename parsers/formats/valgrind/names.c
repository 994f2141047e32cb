#include "parsers/formats/valgrind/names.h"

enum {
    SMALL_NUMBERS = 1 << 20,
};

/* (12) main
 * (12)
 * but not "(below main)". Something other than a digit must follow the text. */
static inline bool take_number(struct span *text, uint64_t *number)
{
    if (text->size < 3 || text->at[0] != '(')
        return false;
    const char *at = text->at + 1;
    if (scan_number(&at, number) || at >= span_end(*text) || *at != ')')
        return false;
    *text = span_between(at + 1, span_end(*text));
    return true;
}

static struct name *find(const struct name_table *table, uint64_t number)
{
    if (number < SMALL_NUMBERS)
        return names_find_small(table, number);
    uint32_t id = index_find(&table->index, KEYED(table->large, sizeof number), &number);
    return id == NO_ID ? NULL : &table->large.at[id].name;
}

/* Files that were joined end to end use the same numbers for other names. */
static void define(struct name_table *table, uint64_t number, struct name name)
{
    name.defined = true;
    if (number < SMALL_NUMBERS) {
        while (table->small.count <= number)
            ARRAY_PUSH(table->small, (struct name){0});
        table->small.at[number] = name;
        return;
    }
    uint32_t id = index_intern(&table->index, KEYED(table->large, sizeof number), &number);
    if (id == table->large.count)
        ARRAY_PUSH(table->large, (struct numbered_name){.number = number});
    table->large.at[id].name = name;
}

static struct span without_digits(struct span text)
{
    while (text.size && is_digit(text.at[0]))
        text = span_from(text, 1);
    return text;
}

static bool inside_brackets(struct span before)
{
    ptrdiff_t depth = 0;
    for (size_t i = 0; i < before.size; i++) {
        char c = before.at[i];
        bool arrow = c == '>' && i && before.at[i - 1] == '-';
        depth += (c == '<' || c == '(') - ((c == '>' && !arrow) || c == ')');
    }
    return depth > 0;
}

/* How many bytes of the function's own name start with this apostrophe; 0 if a context does.
 *   run()::'lambda0'(int)::operator()(int) const
 *   <Parser<'a> as Iterator>::next */
static size_t quoted_size(struct span name, size_t apostrophe)
{
    struct span rest = span_from(name, apostrophe + 1);
    if (!apostrophe || !rest.size || rest.at[0] == '\'')
        return 1;
    char before = name.at[apostrophe - 1];
    if (!strchr(":<(& ", before) || is_digit(rest.at[0]))
        return 0;
    if (span_take(&rest, "lambda") || span_take(&rest, "unnamed")) {
        rest = without_digits(rest);
        if (span_take(&rest, "'"))
            return name.size - apostrophe - rest.size;
    }
    return inside_brackets(span_head(name, apostrophe)) ? 1 : 0;
}

/* unfurl'2'main'(below main): the function, its depth of recursion, and its callers. */
static struct span fold_context(struct span name, bool *reentered)
{
    for (const char *at = name.at; (at = memchr(at, '\'', (size_t)(span_end(name) - at)));) {
        size_t offset = (size_t)(at - name.at), quoted = quoted_size(name, offset);
        if (!quoted) {
            struct span rest = without_digits(span_from(name, offset + 1));
            *reentered = !rest.size || rest.at[0] == '\'';
            return span_head(name, offset);
        }
        at += quoted;
    }
    return name;
}

/* line2000 [1/2]: one of a function's places in pprof's call tree. */
static struct span fold_tree_node(struct span name)
{
    size_t space = span_find_last(name, ' ');
    struct span rest = span_from(name, space);
    if (!span_take(&rest, " ["))
        return name;
    rest = without_digits(rest);
    return span_take(&rest, "/") && span_is(without_digits(rest), "]") ? span_head(name, space)
                                                                       : name;
}

/* init'#1'2: a twin, reentered. A final '1 shields a name that would otherwise look like these. */
static struct span fold_exported(struct span text, struct name *name)
{
    name->reentered = span_take_suffix(&text, "'2");
    size_t apostrophe = span_find_last(text, '\'');
    struct span suffix = span_from(text, apostrophe);
    uint64_t twin;
    if (span_take(&suffix, "'#") && span_to_unsigned(suffix, &twin)) {
        name->id = (uint32_t)twin;
        text = span_head(text, apostrophe);
    }
    return span_take_suffix(&text, "'1") || !span_is(text, "???") ? text : SPAN("");
}

static bool has_valgrind_contexts(const struct header *header)
{
    return header->writer == WRITER_CALLGRIND ||
           (header->writer == WRITER_OTHER && !header->has_creator &&
            profile_find_event(header->reading->profile, SPAN("Ir")) == 0);
}

static struct name function_name(const struct names *names, const struct header *header,
                                 struct span text)
{
    struct name name = {0};
    if (has_valgrind_contexts(header)) {
        text = fold_context(text, &name.reentered);
        /* With --compress-mangled=yes, a context is made of numbers: "(7)'2'(3)". */
        struct span rest = text;
        uint64_t number;
        const struct name *known = take_number(&rest, &number) && !rest.size
                                       ? find(&names->tables[NAME_FUNCTION], number)
                                       : NULL;
        text = known ? span_of(known->text) : text;
    } else if (header->writer == WRITER_PPROF) {
        text = fold_tree_node(text);
    } else if (header->writer == WRITER_LINELIGHT) {
        text = fold_exported(text, &name);
    }
    name.text = build_text(header->reading->profile, text);
    return name;
}

static struct name spelled_name(const struct names *names, const struct header *header,
                                enum name_kind kind, struct span text)
{
    if (kind == NAME_FUNCTION)
        return function_name(names, header, text);
    /* gperftools writes two question marks. */
    if (span_is(text, "???") || span_is(text, "??") || span_is(text, "UnknownFile???"))
        return (struct name){.id = UNKNOWN};
    struct profile *profile = header->reading->profile;
    return (struct name){.id = kind == NAME_FILE ? build_file(profile, text)
                                                 : build_object(profile, text)};
}

bool names_read(struct names *names, const struct header *header, enum name_kind kind,
                struct span text, struct name *name)
{
    uint64_t number = 0;
    bool numbered = header->writer != WRITER_CACHEGRIND && take_number(&text, &number);
    struct span spelling = text.size ? span_trim(text) : text;
    if (numbered && !spelling.size) {
        const struct name *known = find(&names->tables[kind], number);
        if (known) {
            *name = *known;
            return true;
        }
        /* Some files never name an object. It is then unknown, and no cost changes. */
        if (!text.size && kind == NAME_OBJECT)
            spelling = SPAN("???");
        /* A blank after the number defines it as the empty name. */
        else if (!text.size)
            return false;
    }
    *name = spelled_name(names, header, kind, spelling);
    if (numbered)
        define(&names->tables[kind], number, *name);
    return true;
}

void names_free(struct names *names)
{
    for (size_t i = 0; i < NAME_KINDS; i++) {
        free(names->tables[i].small.at);
        free(names->tables[i].large.at);
        index_free(&names->tables[i].index);
    }
}
