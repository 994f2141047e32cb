/* demangle.c: turns each compiler's symbols into the names of its language. */
#include "annotate/symbols/names/demangle.h"

#include "parsers/base/buffer.h"

#define HAVE_DECL_BASENAME 1 /* Or libiberty declares it in a way that clashes with glibc. */
#include <libiberty/demangle.h>
#include <stdlib.h>

static void add_piece(const char *text, size_t size, void *out)
{
    buffer_add(out, (struct span){text, size});
}

/* _ZN3geo5labelEl   _ZN1r5twice17h5a83e8a1390bd3ddE   _RNvCs6GmmlP4bgsG_1r4main   _Znwm@plt */
static bool demangle(struct span raw, int options, struct buffer *out)
{
    if (span_starts(raw, "__Z")) /* macOS adds an underscore. */
        raw = span_from(raw, 1);
    if (!span_starts(raw, "_Z") && !span_starts(raw, "_R"))
        return false;
    size_t size = span_find(raw, "@");
    AUTO(buffer) symbol = {0};
    buffer_add(&symbol, span_head(raw, size));
    /* Rust comes first, as its older symbols are valid C++ too. */
    bool ok = rust_demangle_callback(buffer_string(&symbol), DMGL_NO_OPTS, add_piece, out);
    if (!ok) {
        out->size = 0;
        ok = cplus_demangle_v3_callback(buffer_string(&symbol), options, add_piece, out);
    }
    buffer_add(out, span_from(raw, size));
    return ok;
}

static bool spell_cxx_or_rust(struct span raw, struct buffer *out)
{
    return demangle(raw, DMGL_PARAMS | DMGL_ANSI, out);
}

const char *name_as_in_perf(struct arena *arena, const char *raw)
{
    AUTO(buffer) out = {0};
    bool mangled = demangle(span_of(raw), DMGL_NO_OPTS, &out);
    return mangled ? arena_copy(arena, buffer_span(&out)) : raw;
}

/* The last of the plain identifiers that a mangled name starts with: "label" in _ZN3geo5labelEl.
 * Rust's hash is not one. Template arguments count up to their first E, which cannot lie beyond
 * them: "vectorIi" in _ZNKSt6vectorIiE4sizeEv. */
struct span name_family(const char *raw)
{
    if (strncmp(raw, "_Z", 2) != 0)
        return (struct span){raw, strcspn(raw, ".@")};
    const char *at = raw + strspn(raw, "_ZNrVKRO");
    at += strncmp(at, "St", 2) == 0 ? 2 : 0;
    struct span family = {at, 0};
    for (at += *at == 'L'; is_digit(*at); at += *at == 'L') {
        char *start;
        size_t size = strtoul(at, &start, 10);
        if (strncmp(at, "17h", 3) != 0)
            family = (struct span){start, strnlen(start, size)};
        at = start + strnlen(start, size);
    }
    if (*at == 'I' && span_end(family) == at)
        family.size += strcspn(at, "E");
    return family;
}

/* Removes and returns what precedes the separator, or everything if there is none. */
static struct span take_until(struct span *text, const char *separator)
{
    struct span head = span_head(*text, span_find(*text, separator));
    *text = span_from(*text, head.size + strlen(separator));
    return head;
}

/* LONGINT$REAL$$INT64, where the last is the result. A long list is replaced: crc8C43652A */
static void add_pascal_parameters(struct span types, struct buffer *out)
{
    if (!types.size || span_starts(types, "$") || span_starts(types, "crc"))
        return;
    types = take_until(&types, "$$");
    for (const char *separator = "("; types.size; separator = ", ") {
        buffer_add_string(out, separator);
        buffer_add(out, span_take_field(&types, '$'));
    }
    buffer_add_char(out, ')');
}

/* P$SORTER_$$_CHURN$LONGINT$$INT64                         a function of a program
 * SYSTEM$_$TOBJECT_$__$$_CREATE$$TOBJECT                   a method, in a unit
 * P$SORTER$_$CHURN$LONGINT$$INT64_$$_INNER$LONGINT$$INT64  a nested function
 * SYSTEM_$$_$assign$BYTE$$VARIANT                          an operator */
static bool spell_pascal(struct span raw, struct buffer *out)
{
    if (!is_letter(*raw.at) || !span_contains(raw, "_$$_") || span_contains(raw, " "))
        return false;
    struct span scopes = take_until(&raw, "_$$_");
    span_take(&scopes, "P$");
    buffer_add(out, take_until(&scopes, "$_$"));
    while (scopes.size) {
        struct span scope = take_until(&scopes, "_$_");
        buffer_add_char(out, '.');
        buffer_add(out, span_take_field(&scope, '$'));
    }
    buffer_add_string(out, span_take(&raw, "$") ? ".operator " : ".");
    struct span name = span_take_field(&raw, '$');
    buffer_add(out, name);
    add_pascal_parameters(raw, out);
    return name.size > 0;
}

/* __solver_MOD_relax */
static bool spell_fortran(struct span raw, struct buffer *out)
{
    if (!span_take(&raw, "__") || !span_contains(raw, "_MOD_"))
        return false;
    struct span module = take_until(&raw, "_MOD_");
    buffer_printf(out, "%.*s::%.*s", SPAN_ARG(module), SPAN_ARG(raw));
    return module.size && raw.size && *module.at >= 'a' && *module.at <= 'z';
}

/* Free Pascal gives a program's body the symbol "main" too, which is the one that Valgrind takes.
 */
static bool spell_main_program(struct span raw, struct buffer *out)
{
    if (span_is(raw, "MAIN__"))
        buffer_add_string(out, "MAIN");
    else if (span_is(raw, "PASCALMAIN"))
        buffer_add_string(out, "main");
    return out->size > 0;
}

const char *name_readable(struct arena *arena, const char *raw)
{
    static bool (*const spellers[])(struct span, struct buffer *) = {
        spell_cxx_or_rust, spell_pascal, spell_fortran, spell_main_program};
    struct span symbol = span_of(raw);
    AUTO(buffer) out = {0};
    const char *readable = raw;
    for (size_t i = 0; readable == raw && i < COUNT_OF(spellers); i++) {
        out.size = 0;
        if (spellers[i](symbol, &out))
            readable = arena_copy(arena, buffer_span(&out));
    }
    return readable;
}
