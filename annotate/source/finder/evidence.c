#include "annotate/source/finder/evidence.h"

#include "parsers/base/path.h"
#include "parsers/model/ownership.h"

/* _ZN4Grid3sumEv: its first identifier, which is the function's own or its scope's. */
static struct span first_mangled_word(struct span name)
{
    size_t at = 2 + strspn(name.at + 2, "NKL"), size = 0;
    for (; is_digit(name.at[at]) && size < name.size; at++)
        size = size * 10 + (size_t)(name.at[at] - '0');
    return span_head(span_from(name, at), size);
}

/* A word that the source of a function with this name must hold; empty where none is sure.
 *   void ns::sort<int>(int*)    sort.part.0    sort'2    __grid_MOD_sort    sort_ */
static struct span defining_word(const char *name)
{
    static const char *const made_up[] = {"MAIN__", "_GLOBAL_", "__static_", "_R", "0x"};
    struct span word = span_of(name);
    if (span_starts(word, "_Z"))
        word = first_mangled_word(word);
    if (span_contains(word, "$"))
        return SPAN("");
    for (size_t i = 0; i < COUNT_OF(made_up); i++)
        if (span_starts(word, made_up[i]))
            return SPAN("");
    word = span_head(word, strcspn(word.at, "(<[{.'@"));
    size_t start = word.size;
    while (start && (is_alphanumeric(word.at[start - 1]) || word.at[start - 1] == '_'))
        start--;
    word = span_from(word, start);
    size_t module = span_find(word, "_MOD_");
    if (module != SPAN_NOT_FOUND)
        word = span_from(word, module + strlen("_MOD_"));
    while (span_take(&word, "_") || span_take_suffix(&word, "_")) {
    }
    return word;
}

static void add_name(struct path_evidence *known, struct evidence *evidence, const char *name)
{
    struct span word = defining_word(name);
    if (!word.size)
        return;
    const char *interned = strings_intern(&known->words, word);
    for (uint32_t i = 0; i < evidence->name_count; i++)
        if (evidence->names[i] == interned)
            return;
    evidence->names[evidence->name_count++] = interned;
}

/* Cachegrind lists a function under every file that was inlined into it, so a name counts only
 * where it is listed under one file name. The result holds that file name, or NULL, by function. */
static const char **sole_homes(const struct profile *profile)
{
    AUTO(strings) names = {0};
    AUTO_FREE struct string_list homes = {0};
    AUTO_FREE struct id_list ids = {0};
    ARRAY_EACH (function, profile->functions) {
        const char *home = path_basename(profile->files.at[function->file].path);
        uint32_t id = strings_id(&names, span_of(function->name));
        if (id >= homes.count)
            ARRAY_PUSH(homes, home);
        else if (homes.at[id] && strcmp(homes.at[id], home) != 0)
            homes.at[id] = NULL;
        ARRAY_PUSH(ids, id);
    }
    const char **by_function = memory_zeroed(ids.count, sizeof *by_function);
    for (uint32_t i = 0; i < ids.count; i++)
        by_function[i] = homes.at[ids.at[i]];
    return by_function;
}

static uint32_t add_mention(struct path_evidence *known, struct profile *profile,
                            struct source_file *file)
{
    const char *path = path_normalise(&known->arena, file->path);
    if (!*path || strcmp(path, "???") == 0 || file->state == SOURCE_FOUND || file->text.size)
        return NO_ID;
    const char *key = arena_printf(&known->arena, "%d%s", profile->saved, path);
    uint32_t id = strings_id(&known->keys, span_of(key));
    if (id >= known->paths.count)
        ARRAY_PUSH(known->paths, (struct evidence){.path = path, .saved = profile->saved});
    struct evidence *evidence = &known->paths.at[id];
    if (!evidence->profiles.count ||
        evidence->profiles.at[evidence->profiles.count - 1] != known->profile_count)
        ARRAY_PUSH(evidence->profiles, known->profile_count);
    if (!evidence->latest || profile->recorded_at > evidence->latest->recorded_at)
        evidence->latest = profile;
    ARRAY_PUSH(known->mentions, (struct mention){profile, file, id, 0});
    return known->mentions.count - 1;
}

static void gather_lines(struct path_evidence *known, const struct profile *profile,
                         const uint32_t *mention_of)
{
    AUTO_FREE bool *system = memory_zeroed(profile->objects.count, sizeof *system);
    for (uint32_t i = 0; i < profile->objects.count; i++)
        system[i] = ownership_is_library_path(profile->objects.at[i].path);
    ARRAY_EACH (location, profile->locations) {
        if (mention_of[location->file] == NO_ID)
            continue;
        struct mention *mention = &known->mentions.at[mention_of[location->file]];
        struct evidence *evidence = &known->paths.at[mention->evidence];
        uint32_t object = profile->functions.at[location->function].object;
        mention->last_line = MAX(mention->last_line, location->line);
        evidence->last_line = MAX(evidence->last_line, location->line);
        evidence->in_system_object |= system[object];
        evidence->in_own_object |= object != UNKNOWN && !system[object];
    }
}

static void gather_names(struct path_evidence *known, const struct profile *profile,
                         const uint32_t *mention_of)
{
    AUTO_FREE const char **homes = sole_homes(profile);
    for (uint32_t i = 0; i < profile->functions.count; i++) {
        const struct function *function = &profile->functions.at[i];
        uint32_t mention = mention_of[function->file];
        if (mention == NO_ID || !homes[i])
            continue;
        struct evidence *evidence = &known->paths.at[known->mentions.at[mention].evidence];
        if (evidence->name_count < EVIDENCE_NAMES)
            add_name(known, evidence, function->name);
    }
}

static void gather_profile(struct path_evidence *known, struct profile *profile)
{
    AUTO_FREE uint32_t *mention_of = memory_zeroed(profile->files.count, sizeof *mention_of);
    uint32_t before = known->mentions.count;
    for (uint32_t i = 0; i < profile->files.count; i++)
        mention_of[i] = add_mention(known, profile, &profile->files.at[i]);
    if (known->mentions.count > before) {
        gather_lines(known, profile, mention_of);
        gather_names(known, profile, mention_of);
    }
}

struct path_evidence evidence_gather(struct study *study)
{
    struct path_evidence known = {0};
    for (; known.profile_count < study->profiles.count; known.profile_count++) {
        struct profile *shown = study->profiles.at[known.profile_count];
        gather_profile(&known, shown);
        ARRAY_EACH (run, study->runs)
            ARRAY_EACH (profile, run->profiles)
                if (*profile != shown && (*profile)->producer == shown->producer)
                    gather_profile(&known, *profile);
    }
    ARRAY_EACH (evidence, known.paths)
        evidence->system = ownership_is_library_path(evidence->path) ||
                           (evidence->in_system_object && !evidence->in_own_object);
    return known;
}

void evidence_free(struct path_evidence *known)
{
    ARRAY_EACH (evidence, known->paths)
        free(evidence->profiles.at);
    free(known->paths.at);
    free(known->mentions.at);
    strings_free(&known->keys);
    strings_free(&known->words);
    arena_free(&known->arena);
}

bool evidence_shares_profile(const struct evidence *a, const struct evidence *b)
{
    ARRAY_EACH (one, a->profiles)
        ARRAY_EACH (other, b->profiles)
            if (*one == *other)
                return true;
    return false;
}

static bool holds_word(const char *text, const char *word)
{
    size_t size = strlen(word);
    for (const char *at = text; (at = strstr(at, word)); at += size)
        if ((at == text || !is_alphanumeric(at[-1])) && !is_alphanumeric(at[size]))
            return true;
    return false;
}

uint32_t evidence_names_in(const struct evidence *evidence, const char *text)
{
    uint32_t count = 0;
    /* Pascal and Fortran ignore case. Folding both sides once is much quicker than strcasestr. */
    AUTO(arena) arena = {0};
    const char *folded = arena_lower_case(&arena, span_of(text));
    for (uint32_t i = 0; i < evidence->name_count; i++)
        count += holds_word(folded, arena_lower_case(&arena, span_of(evidence->names[i])));
    return count;
}
