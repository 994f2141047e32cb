#include "annotate/analysis/tally/own.h"

#include "annotate/analysis/tally/part.h"
#include "annotate/load/library_code.h"
#include "parsers/base/buffer.h"
#include "parsers/filter/hide.h"
#include "parsers/model/ownership.h"

/* Cachegrind files a library's function under the user's lambda that it inlines. */
static bool only_seems_own(const struct tally *tally, const struct part *part, uint32_t function)
{
    const struct tally_function *joined = &tally->functions.at[function];
    return !part->has_inclusive && tally->parts.count > 1 &&
           ownership_is_library_file(tally->files.at[joined->file].source);
}

static void mark_owners(struct tally *tally, const struct part *part,
                        const struct library_code *library)
{
    for (uint32_t id = 1; id < part->profile->functions.count; id++)
        tally->functions.at[part->functions[id]].is_own |=
            !library->functions[id] && !only_seems_own(tally, part, part->functions[id]);
    for (uint32_t id = 1; id < part->profile->locations.count; id++)
        tally->lines.at[part_line(tally, part, id)].is_own |= !library->locations[id];
    tally->functions.at[UNKNOWN].is_own = tally->lines.at[UNKNOWN].is_own = false;
}

/* By file of the filtered profile, which numbers them anew: the tally's. The caller frees it. */
static uint32_t *files_of(const struct part *part, const struct profile *filtered)
{
    struct strings paths = {0};
    AUTO_FREE uint32_t *by_path = memory_zeroed(part->profile->files.count + 1U, sizeof *by_path);
    for (uint32_t id = 0; id < part->profile->files.count; id++)
        by_path[strings_id(&paths, span_of(part->profile->files.at[id].path))] = part->files[id];
    uint32_t *files = memory_zeroed(filtered->files.count, sizeof *files);
    for (uint32_t id = 0; id < filtered->files.count; id++)
        files[id] = by_path[strings_id(&paths, span_of(filtered->files.at[id].path))];
    strings_free(&paths);
    return files;
}

/* For a stack that leads to no line of the user's: the nearest function of theirs, or UNKNOWN. */
static uint32_t own_function_in(const struct part *part, const struct library_code *library,
                                struct stack stack)
{
    for (uint32_t i = 0; i < stack.depth; i++) {
        uint32_t frame = part->profile->frames.at[stack.first + i];
        if (!library->functions[profile_outermost(part->profile, frame)->function])
            return part_real_function(part, frame);
    }
    return UNKNOWN;
}

/* With no calls to follow, cost stays on its line or on one that inlines it, or else has none. */
static void add_flat(struct tally *tally, struct part *part, const struct library_code *library)
{
    const struct profile *profile = part->profile;
    for (uint32_t id = 0; id < profile->self.rows; id++) {
        uint32_t own = id;
        while (own != UNKNOWN && library->locations[own])
            own = profile->locations.at[own].inlined_at;
        tally_add_counts(tally_part_row(part, &tally->line_own, part_line(tally, part, own)),
                         costs_read(&profile->self, id), profile->events.count);
        bool is_library = library->functions[profile_outermost(profile, id)->function];
        uint32_t function = own == UNKNOWN && is_library ? UNKNOWN : part_real_function(part, id);
        tally_add_counts(tally_part_row(part, &tally->function_own, function),
                         costs_read(&profile->self, id), profile->events.count);
    }
}

static void add_stacks(struct tally *tally, struct part *part, const struct library_code *library)
{
    const struct profile *profile = part->profile;
    for (uint32_t id = 0; id < profile->stacks.count; id++) {
        uint32_t leaf = filter_hide_leaf(profile, library->functions, library->locations,
                                         profile->stacks.at[id]);
        tally_add_counts(tally_part_row(part, &tally->line_own, part_line(tally, part, leaf)),
                         costs_read(&profile->stack_costs, id), profile->events.count);
        uint32_t function = leaf == UNKNOWN ? own_function_in(part, library, profile->stacks.at[id])
                                            : part_real_function(part, leaf);
        tally_add_counts(tally_part_row(part, &tally->function_own, function),
                         costs_read(&profile->stack_costs, id), profile->events.count);
    }
}

static uint32_t function_key(struct strings *keys, struct buffer *text,
                             const struct profile *profile, uint32_t id)
{
    const struct function *function = &profile->functions.at[id];
    text->size = 0;
    buffer_printf(text, "%u\n%s\n%s\n%s", function->twin, function->name,
                  profile->files.at[function->file].path,
                  profile->objects.at[function->object].path);
    return strings_id(keys, buffer_span(text));
}

/* The same for functions. */
static uint32_t *functions_of(const struct part *part, const struct profile *filtered)
{
    struct strings keys = {0};
    AUTO(buffer) text = {0};
    uint32_t count = part->profile->functions.count;
    AUTO_FREE uint32_t *by_key =
        memory_zeroed(1 + (size_t)count + filtered->functions.count, sizeof *by_key);
    for (uint32_t id = 0; id < count; id++)
        by_key[function_key(&keys, &text, part->profile, id)] = part->functions[id];
    uint32_t *functions = memory_zeroed(filtered->functions.count, sizeof *functions);
    for (uint32_t id = 0; id < filtered->functions.count; id++)
        functions[id] = by_key[function_key(&keys, &text, filtered, id)];
    strings_free(&keys);
    return functions;
}

static void add_part(struct tally *tally, struct part *part)
{
    AUTO(library_code) library = library_code_of(part->profile);
    mark_owners(tally, part, &library);
    if (part->profile->stacks.count) {
        add_stacks(tally, part, &library);
        return;
    }
    if (!part->profile->arcs.count) {
        add_flat(tally, part, &library);
        return;
    }
    struct profile *own = filter_hide_by_line(part->profile, library.functions, library.locations,
                                              &part->own_is_estimated);
    if (!own)
        return;
    AUTO_FREE uint32_t *files = files_of(part, own);
    AUTO_FREE uint32_t *functions = functions_of(part, own);
    for (uint32_t id = 0; id < own->self.rows; id++) {
        const struct location *location = &own->locations.at[id];
        uint32_t file =
            location->file ? location->file : own->functions.at[location->function].file;
        uint32_t line = tally_find_line(tally, files[file], location->line);
        tally_add_counts(tally_part_row(part, &tally->line_own, line == NO_ID ? UNKNOWN : line),
                         costs_read(&own->self, id), own->events.count);
        uint32_t function = functions[profile_outermost(own, id)->function];
        tally_add_counts(tally_part_row(part, &tally->function_own, function),
                         costs_read(&own->self, id), own->events.count);
    }
    profile_free(own);
}

void own_add_costs(struct tally *tally)
{
    ARRAY_EACH (part, tally->parts)
        add_part(tally, part);
}
