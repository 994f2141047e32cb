#include "annotate/analysis/diff/own_diff.h"

#include "annotate/analysis/query/own_lines.h"
#include "annotate/load/library_code.h"
#include "parsers/filter/hide.h"

static void spare_real_functions(struct library_code *library, const struct profile *profile)
{
    for (uint32_t id = 1; id < profile->locations.count; id++) {
        if (profile->locations.at[id].inlined_at == UNKNOWN) {
            library->functions[profile->locations.at[id].function] = false;
            library->locations[id] = false;
        }
    }
}

static bool add_side(struct own_diff *diff, enum side which, struct diag *diag)
{
    const struct metric_side *side = &diff->whole->side[which];
    struct study *to = &diff->studies[which];
    AUTO_FREE struct study_repeats repeats = study_repeats(side->study, side->profile);
    to->provenance.pairing = side->study->provenance.pairing;
    ARRAY_EACH (file, side->study->own_files)
        ARRAY_PUSH(to->own_files, *file);
    ARRAY_EACH (repeat, repeats) {
        AUTO(library_code) library = library_code_of(repeat->profile);
        if (diff->reach == OWN_ONLY_INLINED)
            spare_real_functions(&library, repeat->profile);
        bool estimated;
        struct profile *own =
            filter_hide(repeat->profile, library.functions, library.locations, &estimated);
        if (!own || !study_add_to_run(to, (struct run_key){.repeat = repeat->number}, own, diag))
            return false;
    }
    return true;
}

static const struct metric *pair_sides(struct own_diff *own)
{
    AUTO(diag) unheard = {0};
    const struct study *studies[SIDES] = {&own->studies[SIDE_OLD], &own->studies[SIDE_NEW]};
    if (!add_side(own, SIDE_OLD, &unheard) || !add_side(own, SIDE_NEW, &unheard) ||
        !metrics_pair(&own->metrics, studies, &unheard))
        return NULL;
    ARRAY_EACH (metric, own->metrics)
        if (strcmp(metric->name, own->whole->name) == 0 && metric_has_places(metric))
            return metric;
    return NULL;
}

struct own_diff *own_diff_new(const struct metric *metric, enum own_reach reach,
                              const struct string_list *touched)
{
    struct own_diff *own = memory_zeroed(1, sizeof *own);
    own->whole = metric;
    own->reach = reach;
    const struct metric *filtered = pair_sides(own);
    own->comparison = filtered ? comparison_new(filtered, touched) : NULL;
    if (!own->comparison || !comparison_has_lines(own->comparison)) {
        comparison_free(own->comparison);
        own->comparison = NULL;
    }
    return own;
}

void own_diff_free(struct own_diff *own)
{
    if (!own)
        return;
    for (enum side side = 0; side < SIDES; side++) {
        measures_free(&own->wholes[side].measures);
        tally_free(own->wholes[side].tally);
        free(own->wholes[side].study.profiles.at);
    }
    comparison_free(own->comparison);
    free(own->metrics.at);
    study_free(&own->studies[SIDE_OLD]);
    study_free(&own->studies[SIDE_NEW]);
    free(own);
}

static const struct own_whole *whole_side(struct own_diff *own, enum side side)
{
    struct own_whole *whole = &own->wholes[side];
    if (!whole->tally) {
        ARRAY_PUSH(whole->study.profiles, (struct profile *)own->whole->side[side].profile);
        whole->tally = tally_new(&whole->study, TALLY_OWN);
        whole->measures = measures_of(whole->tally);
    }
    return whole;
}

const char *own_diff_spent_in(struct arena *arena, struct own_diff *own, const struct mover *line)
{
    enum side side = diff_delta(line->change) < 0 ? SIDE_OLD : SIDE_NEW;
    const struct source_file *source = own->comparison->files.at[line->file].source[side];
    const struct own_whole *whole = whole_side(own, side);
    const struct measure *measure = measures_find(&whole->measures, own->whole->side[side].name);
    for (uint32_t file = 1; source && measure && file < whole->tally->files.count; file++) {
        uint32_t id = strcmp(whole->tally->files.at[file].path, source->path) == 0
                          ? tally_find_line(whole->tally, file, line->line[side])
                          : NO_ID;
        if (id != NO_ID && measure_adds_up(measure))
            return own_lines_spent_in(arena, whole->tally, measure, id);
    }
    return "";
}
