#include "annotate/symbols/resolve/locator.h"

#include "annotate/symbols/names/demangle.h"
#include "annotate/symbols/names/spelling.h"
#include "parsers/model/builder.h"

struct symbol_function {
    const char *name;
    uint32_t function;
};

/* The key is the address of a path or of a scope. */
struct known_id {
    const void *key;
    uint32_t id;
};

struct known_name {
    const char *key;
    struct function function;
};

void locator_open(struct locator *locator, struct profile *profile, struct binary *binary,
                  uint32_t object)
{
    *locator = (struct locator){
        .profile = profile,
        .binary = binary,
        .object = object,
        .functions = memory_zeroed(binary->symbols.count, sizeof *locator->functions),
    };
}

void locator_close(struct locator *locator)
{
    places_free(&locator->places);
    binary_release(locator->binary);
    free(locator->functions);
    free(locator->known.at);
    free(locator->chain.at);
    free(locator->names.at);
    index_free(&locator->known_index);
    index_free(&locator->name_index);
}

void locator_ask(struct locator *locator, uint64_t address, const struct symbol *symbol)
{
    places_ask(&locator->places, address);
    if (symbol)
        places_ask(&locator->places, symbol->address);
}

bool locator_look_up(struct locator *locator, unsigned jobs)
{
    return places_look_up(&locator->places, locator->binary, jobs);
}

/* The entry's position. Its id is NO_ID the first time. */
static uint32_t remember(struct locator *locator, const void *key)
{
    uint32_t at = index_intern(&locator->known_index, KEYED(locator->known, sizeof key), &key);
    if (at == locator->known.count)
        ARRAY_PUSH(locator->known, (struct known_id){key, NO_ID});
    return at;
}

static uint32_t file_id(struct locator *locator, const char *path)
{
    uint32_t at = remember(locator, path);
    if (locator->known.at[at].id == NO_ID)
        locator->known.at[at].id = build_file(locator->profile, span_of(path));
    return locator->known.at[at].id;
}

/* perf prints no parameters, so where there are overloads, a number stands for them. */
static uint32_t overload_number(struct locator *locator, struct symbol *symbol)
{
    if (!profile_has(locator->profile, TRAIT_OMITS_PARAMETERS) ||
        !span_starts(span_of(symbol->name), "_Z"))
        return 0;
    struct binary *binary = locator->binary;
    struct stem_search search = binary_search_namesakes(binary, symbol);
    for (const struct symbol *other; (other = binary_next_with_stem(&search));)
        if (strcmp(other->signature, symbol->signature) != 0)
            return name_signature_number(symbol->signature);
    return 0;
}

/* As the profiler would print it, so that every copy of a function has one record. */
static const char *spell(struct locator *locator, const char *linker_name)
{
    bool is_short = profile_has(locator->profile, TRAIT_OMITS_PARAMETERS);
    const char *name =
        is_short ? name_as_in_perf(&locator->binary->arena, linker_name) : linker_name;
    return build_text(locator->profile, span_of(name));
}

static struct function name_inlined(struct locator *locator, const char *linker_name)
{
    return (struct function){
        .name = spell(locator, linker_name),
        .object = locator->object,
        .twin = overload_number(locator, &(struct symbol){.name = linker_name}),
    };
}

/* Each inlined copy has a scope of its own, but most share the address of their name. */
static uint32_t inlined_function(struct locator *locator, const struct inline_scope *scope)
{
    uint32_t at = remember(locator, scope);
    if (locator->known.at[at].id != NO_ID)
        return locator->known.at[at].id;
    uint32_t name_at =
        index_intern(&locator->name_index, KEYED(locator->names, sizeof scope->name), &scope->name);
    if (name_at == locator->names.count)
        ARRAY_PUSH(locator->names,
                   (struct known_name){scope->name, name_inlined(locator, scope->name)});
    struct function function = locator->names.at[name_at].function;
    function.file = file_id(locator, scope->file);
    function.line = scope->line;
    if (places_twin(scope))
        function.twin = places_twin(scope);
    return locator->known.at[at].id = build_function_from(locator->profile, function);
}

/* How many symbols of the same name come before it. */
static uint32_t count_namesakes(struct binary *binary, struct symbol *symbol)
{
    uint32_t count = 0;
    struct stem_search search = binary_search_namesakes(binary, symbol);
    for (const struct symbol *other; (other = binary_next_with_stem(&search));)
        count += other->address < symbol->address && strcmp(other->name, symbol->name) == 0;
    return count;
}

static void describe(struct locator *locator, struct symbol *symbol, struct function *function)
{
    const struct place *start = places_answer(&locator->places, symbol->address);
    const struct inline_scope *scope = start->scope;
    while (scope && scope->caller)
        scope = scope->caller;
    bool declared = scope && *scope->file;
    function->file = file_id(locator, declared ? scope->file : start->file);
    function->line = declared ? scope->line : start->line;
    function->twin = overload_number(locator, symbol);
    function->build = locator_build(locator->binary, scope);
    if (function->file == UNKNOWN) /* Nothing else tells two static functions apart. */
        function->twin += count_namesakes(locator->binary, symbol);
}

uint32_t locator_function(struct locator *locator, struct symbol *symbol, const char *name)
{
    struct function function = {.name = name, .object = locator->object};
    if (!symbol)
        return build_function_from(locator->profile, function);
    struct symbol_function *last = &locator->functions[symbol - locator->binary->symbols.at];
    if (last->function == UNKNOWN || last->name != name) {
        if (!name)
            function.name = spell(locator, symbol->name);
        describe(locator, symbol, &function);
        *last = (struct symbol_function){name, build_function_from(locator->profile, function)};
    }
    return last->function;
}

struct location locator_locate(struct locator *locator, struct location real, uint64_t asked)
{
    const struct place *place = places_answer(&locator->places, asked);
    locator->chain.count = 0;
    for (const struct inline_scope *scope = place->scope; scope && scope->caller;
         scope = scope->caller)
        ARRAY_PUSH(locator->chain, scope);
    struct location location = real;
    for (uint32_t i = locator->chain.count; i-- > 0;) {
        const struct inline_scope *inlined = locator->chain.at[i];
        location.file = file_id(locator, inlined->call_file);
        location.line = inlined->call_line;
        location.inlined_at = build_location(locator->profile, location);
        location.function = inlined_function(locator, inlined);
    }
    location.file = file_id(locator, place->file);
    location.line = place->line;
    return location;
}
