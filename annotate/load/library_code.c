#include "annotate/load/library_code.h"

#include "annotate/symbols/names/demangle.h"
#include "annotate/symbols/names/patterns.h"
#include "annotate/symbols/names/spelling.h"
#include "annotate/symbols/names/well_known.h"
#include "parsers/model/ownership.h"

static bool declare_in(struct profile *profile, const char *glob)
{
    bool found = false;
    ARRAY_EACH (file, profile->files)
        if (pattern_matches_source(file, glob))
            found = file->declared_library = true;
    ARRAY_EACH (function, profile->functions)
        if (pattern_matches_name(function->name, profile->files.at[function->file].path, glob))
            found = function->declared_library = true;
    return found;
}

/* The end of a path does not show that a file is the system's. That only others were found does. */
static void declare_base_names(struct profile *profile)
{
    bool found_any = false;
    ARRAY_EACH (file, profile->files)
        found_any |= file->state == SOURCE_FOUND;
    ARRAY_EACH (file, profile->files)
        file->declared_library |=
            found_any && file->state == SOURCE_MISSING && *file->path && *file->path != '/';
}

/* Go's library may be installed anywhere, but every profile has a function of its runtime. */
static void declare_go_root(struct profile *profile)
{
    struct span root = {0};
    ARRAY_EACH (function, profile->functions) {
        if (!span_starts(span_of(function->name), "runtime."))
            continue;
        struct span path = span_of(profile->files.at[function->file].path);
        size_t at = span_find(path, "/src/runtime/");
        root = at == SPAN_NOT_FOUND ? root : span_head(path, at + strlen("/src/"));
    }
    ARRAY_EACH (file, profile->files)
        file->declared_library |= root.size && file->state != SOURCE_FOUND &&
                                  strncmp(file->path, root.at, root.size) == 0;
}

const char *library_declare(struct study *study, struct string_list globs)
{
    ARRAY_EACH (run, study->runs) {
        ARRAY_EACH (profile, run->profiles) {
            declare_go_root(*profile);
            if (profile_has(*profile, TRAIT_BASE_NAMES))
                declare_base_names(*profile);
        }
    }
    const char *unmatched = NULL;
    ARRAY_EACH (glob, globs) {
        bool found = false;
        ARRAY_EACH (run, study->runs)
            ARRAY_EACH (profile, run->profiles)
                found |= declare_in(*profile, *glob);
        unmatched = found || unmatched ? unmatched : *glob;
    }
    return unmatched;
}

/* The languages keep these names for their own libraries, wherever a compiler says they lie. */
static bool has_reserved_name(const struct function *function)
{
    static const char *const starts[] = {"std::",  "__gnu_cxx::", "__cxxabiv1::",
                                         "core::", "alloc::",     "__rust",
                                         "__rdl_", "__libc_",     "__GI_"};
    AUTO(arena) arena = {0};
    struct span name = span_of(name_stem(&arena, name_readable(&arena, function->name)));
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (span_starts(name, starts[i]))
            return true;
    return false;
}

/* Rust's compiler writes its allocator's shims into the user's crate. */
static bool is_shim(const struct function *function)
{
    return strstr(function->name, "__rust_") != NULL;
}

/* For code that no path tells of. */
static bool has_library_name(struct well_known *known, const struct profile *profile,
                             const struct function *function)
{
    return name_is_missing(function->name) || name_is_start_up(function->name) ||
           has_reserved_name(function) ||
           well_known_cause(known, well_known_bare(known, function->name), false,
                            profile->objects.at[function->object].path) != CAUSE_OWN;
}

struct library_code library_code_of(const struct profile *profile)
{
    struct library_code code = {memory_zeroed(profile->functions.count, sizeof(bool)),
                                memory_zeroed(profile->locations.count, sizeof(bool))};
    AUTO_FREE bool *has_own_line = memory_zeroed(profile->functions.count, sizeof(bool));
    /* By function: a location of it. Most of the others are in the same file. */
    AUTO_FREE uint32_t *latest = memory_zeroed(profile->functions.count, sizeof *latest);
    AUTO(well_known) known = {0};
    bool any_own = false;
    for (uint32_t id = 1; id < profile->locations.count; id++) {
        uint32_t function = profile->locations.at[id].function;
        uint32_t alike = latest[function];
        code.locations[id] =
            alike && profile->locations.at[alike].file == profile->locations.at[id].file
                ? code.locations[alike]
                : ownership_of_location(profile, id) != OWNER_USER ||
                      is_shim(&profile->functions.at[function]);
        latest[function] = id;
        has_own_line[function] |= !code.locations[id];
        any_own |= !code.locations[id];
    }
    /* A function's file is that of its first instruction, which may be inlined from a header. So
     * its lines decide; and where no code has lines, its name. */
    for (uint32_t id = 0; id < profile->functions.count; id++) {
        const struct function *function = &profile->functions.at[id];
        enum owner owner = ownership_of_function(profile, id);
        if (has_own_line[id])
            code.functions[id] = owner != OWNER_USER && has_reserved_name(function);
        else if (owner == OWNER_UNKNOWN)
            code.functions[id] = any_own || has_library_name(&known, profile, function);
        else
            code.functions[id] = owner != OWNER_USER || is_shim(function);
    }
    for (uint32_t id = 1; id < profile->locations.count; id++)
        if (!any_own && ownership_of_location(profile, id) == OWNER_UNKNOWN)
            code.locations[id] = code.functions[profile->locations.at[id].function];
    return code;
}

void library_code_free(struct library_code *code)
{
    free(code->functions);
    free(code->locations);
}
