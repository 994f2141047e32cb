#include "annotate/analysis/findings/causes.h"

#include "annotate/symbols/names/spelling.h"
#include "parsers/base/path.h"
#include "parsers/model/ownership.h"

/* Sets the function's alias too. */
static enum cause cause_of(struct causes *causes, struct well_known *known,
                           struct strings *bare_names, uint32_t id)
{
    const struct tally *tally = causes->tally;
    const struct tally_function *function = &tally->functions.at[id];
    causes->aliases[id] = NO_ID;
    if (function->is_own)
        return CAUSE_OWN;
    const char *object = tally->objects.at[function->object].path;
    struct span object_name = span_of(path_basename(object));
    enum owner owner =
        ownership_of_code(function->name, tally->files.at[function->file].source, object);
    bool in_kernel = owner == OWNER_KERNEL;
    if (span_starts(object_name, "ld-linux") || span_starts(object_name, "ld-2."))
        return CAUSE_START_UP;
    if (name_is_missing(function->name))
        return in_kernel ? CAUSE_KERNEL : CAUSE_NO_SYMBOLS;
    struct span name = well_known_bare(known, function->raw_name);
    if (owner == OWNER_LIBRARY)
        causes->aliases[id] = strings_id(bare_names, name);
    enum cause cause = well_known_cause(known, name, in_kernel, object);
    return cause != CAUSE_OWN ? cause : in_kernel ? CAUSE_KERNEL : CAUSE_LIBRARY;
}

struct causes causes_of(const struct tally *tally)
{
    struct causes causes = {
        .tally = tally,
        .of = memory_zeroed(tally->functions.count, sizeof *causes.of),
        .aliases = memory_zeroed(tally->functions.count, sizeof *causes.aliases),
    };
    AUTO(well_known) known = {0};
    AUTO(strings) bare_names = {0};
    for (uint32_t id = 0; id < tally->functions.count; id++)
        causes.of[id] = cause_of(&causes, &known, &bare_names, id);
    return causes;
}

void causes_free(struct causes *causes)
{
    free(causes->of);
    free(causes->aliases);
}
