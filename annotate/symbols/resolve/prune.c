#include "annotate/symbols/resolve/prune.h"

#include "parsers/model/builder.h"

static void clear_unused_locations(struct profile *profile)
{
    bool *used = memory_zeroed(profile->locations.count, sizeof *used);
    ARRAY_EACH (frame, profile->frames)
        used[*frame] = true;
    ARRAY_EACH (arc, profile->arcs)
        used[arc->site] = true;
    ARRAY_EACH (jump, profile->jumps)
        used[jump->site] = true;
    for (uint32_t id = 0; id < profile->self.rows; id++)
        used[id] |= costs_any(costs_read(&profile->self, id), profile->self.width);
    for (uint32_t id = 0; id < profile->locations.count; id++) {
        uint32_t outer = used[id] ? profile->locations.at[id].inlined_at : UNKNOWN;
        for (; !used[outer]; outer = profile->locations.at[outer].inlined_at)
            used[outer] = true;
    }
    for (uint32_t id = 0; id < profile->locations.count; id++)
        if (!used[id])
            profile->locations.at[id] = (struct location){0};
    free(used);
}

/* The old tables, and the new id of each record that has been carried over; 0 if none has. */
struct pruning {
    struct profile *profile;
    struct source_file *files;
    struct function *functions;
    uint32_t *file_ids, *function_ids;
};

static uint32_t keep_file(struct pruning *pruning, uint32_t id)
{
    if (id != UNKNOWN && !pruning->file_ids[id]) {
        pruning->file_ids[id] = build_file(pruning->profile, span_of(pruning->files[id].path));
        pruning->profile->files.at[pruning->file_ids[id]] = pruning->files[id];
    }
    return pruning->file_ids[id];
}

static uint32_t keep_function(struct pruning *pruning, uint32_t id)
{
    if (id != UNKNOWN && !pruning->function_ids[id]) {
        struct function function = pruning->functions[id];
        function.file = keep_file(pruning, function.file);
        pruning->function_ids[id] = build_function_from(pruning->profile, function);
    }
    return pruning->function_ids[id];
}

void prune_profile(struct profile *profile)
{
    clear_unused_locations(profile);
    struct pruning pruning = {
        .profile = profile,
        .files = profile->files.at,
        .functions = profile->functions.at,
        .file_ids = memory_zeroed(profile->files.count, sizeof(uint32_t)),
        .function_ids = memory_zeroed(profile->functions.count, sizeof(uint32_t)),
    };
    memset(&profile->files, 0, sizeof profile->files);
    memset(&profile->functions, 0, sizeof profile->functions);
    index_free(&profile->index.files);
    index_free(&profile->index.functions);
    build_file(profile, SPAN(""));
    profile->files.at[UNKNOWN] = pruning.files[UNKNOWN];
    build_function(profile, SPAN(""), UNKNOWN, UNKNOWN);
    ARRAY_EACH (location, profile->locations) {
        location->file = keep_file(&pruning, location->file);
        location->function = keep_function(&pruning, location->function);
    }
    ARRAY_EACH (arc, profile->arcs)
        arc->callee = keep_function(&pruning, arc->callee);
    free(pruning.files);
    free(pruning.functions);
    free(pruning.file_ids);
    free(pruning.function_ids);
}
