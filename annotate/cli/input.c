#include "annotate/cli/input.h"

#include "annotate/analysis/tally/tables.h"
#include "annotate/cli/arguments.h"
#include "annotate/cli/options.h"
#include "annotate/load/filter_labels.h"
#include "annotate/load/formats.h"

#include <math.h>
#include <unistd.h>

bool input_jobs(struct invocation *invocation, unsigned *jobs)
{
    enum {
        MOST_JOBS = 64
    };
    uint32_t count = 0;
    if (!argument_number(invocation, &option_jobs, &count))
        return false;
    if (!count)
        count = (uint32_t)MAX(sysconf(_SC_NPROCESSORS_ONLN), 1);
    *jobs = MIN(count, MOST_JOBS);
    return true;
}

unsigned input_name_flags(const struct invocation *invocation)
{
    return argument_given(invocation, &option_raw_names) ? TALLY_RAW_NAMES : 0;
}

bool input_read_sizes(struct invocation *invocation, const struct option *option,
                      struct input_sizes *sizes)
{
    const double least_span = 3;
    double least = INFINITY, most = 0;
    if (!argument_given(invocation, option))
        return true;
    for (struct span rest = span_of(argument_value(invocation, option)); rest.size;) {
        struct span text = span_trim(span_take_field(&rest, ','));
        struct input_size size = {.text = arena_copy(&invocation->arena, text)};
        if (!decimal_parse(text, &size.value) || size.value.units <= 0)
            return arguments_refuse(invocation,
                                    "--sizes needs numbers above 0, as in 1000,2000,4000, not '%s'",
                                    size.text);
        double value = decimal_to_double(size.value);
        ARRAY_EACH (earlier, *sizes)
            if (decimal_to_double(earlier->value) == value)
                return arguments_refuse(invocation, "--sizes has %s twice", size.text);
        least = fmin(least, value);
        most = fmax(most, value);
        ARRAY_PUSH(*sizes, size);
    }
    if (sizes->count < STUDY_FEWEST_SIZES)
        return arguments_refuse(
            invocation,
            "--sizes needs at least three sizes to tell how cost grows, as in 1000,2000,4000");
    if (most < least * least_span)
        diag_note(invocation->diag, NULL, 0,
                  "sizes so close together may not tell how cost grows; double each");
    return true;
}

/* A baseline keeps the sizes that it has, unless it too is an input for each. */
static bool size_inputs(struct invocation *invocation, struct load *load)
{
    AUTO_FREE struct input_sizes sizes = {0};
    if (load->old_side && load->inputs.count < STUDY_FEWEST_SIZES)
        return true;
    if (!input_read_sizes(invocation, &option_sizes, &sizes))
        return false;
    if (!sizes.count)
        return true;
    if (sizes.count != load->inputs.count)
        return arguments_refuse(invocation,
                                "--sizes needs one %s for each of its %u sizes, and there %s %u",
                                load->old_side ? "--baseline" : "input", sizes.count,
                                load->inputs.count == 1 ? "is" : "are", load->inputs.count);
    struct decimal *values = arena_alloc(&invocation->arena, sizes.count, sizeof *values);
    for (uint32_t i = 0; i < sizes.count; i++)
        values[i] = sizes.at[i].value;
    load->sizes = values;
    load->detail = MAX(load->detail, DETAIL_LINES);
    return true;
}

static bool read_options(struct invocation *invocation, struct load *load)
{
    load->format_name = argument_value(invocation, &option_input_format);
    load->notes_path = argument_value(invocation, &option_notes);
    load->binaries =
        argument_values(invocation, load->old_side ? &option_old_binary : &option_binary);
    load->roots =
        (struct source_roots){.folders = argument_values(invocation, &option_old_source_dir)};
    if (!load->old_side)
        load->roots =
            (struct source_roots){.current_folder = true,
                                  .folders = argument_values(invocation, &option_source_dir),
                                  .path_maps = argument_values(invocation, &option_map_path)};
    load->filters = (struct filters){
        .focus = argument_values(invocation, &option_focus),
        .ignore = argument_values(invocation, &option_ignore),
        .hide = argument_values(invocation, &option_hide),
        .library = argument_values(invocation, &option_library),
        .own = argument_given(invocation, &option_own),
        .threads = argument_values(invocation, &option_thread),
        .time = argument_value(invocation, &option_time),
    };
    if (load->filters.time && !filter_parse_window(load->filters.time, &load->filters.window))
        return arguments_refuse(invocation,
                                "--time takes FROM-TO in seconds from the start, the earlier "
                                "first, as in 1.5-3, 2- or 100-250ms; not '%s'",
                                load->filters.time);
    load->labelling.wanted |= filters_labelling(&load->filters).wanted;
    load->labelling.window = load->filters.window;
    if (filters_are_on(&load->filters))
        load->detail = MAX(load->detail, DETAIL_LINES);
    load->weighs_doubts = invocation->command->weighs_doubts;
    load->judges_self_cost = invocation->command->judges_self_cost;
    load->progress = invocation->progress;
    load->next_phase = invocation->command->name;
    const char *fault = formats_check_name(load->format_name, &invocation->arena);
    return fault ? arguments_refuse(invocation, "%s", fault)
                 : size_inputs(invocation, load) && input_jobs(invocation, &load->jobs);
}

static bool note_filters(struct invocation *invocation, const struct study *studies, uint32_t count)
{
    static const char *const sides[SIDES] = {"the old run by ", "the new run by "};
    struct string_list *notes = &invocation->filtered;
    *notes = (struct string_list){.at = arena_alloc(&invocation->arena, count, sizeof *notes->at)};
    for (uint32_t i = 0; i < count; i++)
        if (studies[i].filtered)
            notes->at[notes->count++] =
                arena_printf(&invocation->arena, "Filtered %s%s.", count > 1 ? sides[i] : "by ",
                             studies[i].filtered);
    return true;
}

bool input_load(struct invocation *invocation, struct load load, struct study *study)
{
    return read_options(invocation, &load) && load_study(&load, study, invocation->diag) &&
           note_filters(invocation, study, 1);
}

static bool names_standard_input(const struct string_list *inputs)
{
    ARRAY_EACH (input, *inputs)
        if (strcmp(*input, "-") == 0)
            return true;
    return false;
}

bool input_load_sides(struct invocation *invocation, const struct string_list inputs[SIDES],
                      struct sides *sides)
{
    *sides = (struct sides){0};
    if (names_standard_input(&inputs[SIDE_OLD]) && names_standard_input(&inputs[SIDE_NEW]))
        return arguments_refuse(invocation, "only one side can come from standard input");
    struct load loads[SIDES] = {
        {.inputs = inputs[SIDE_OLD], .detail = DETAIL_LINES, .old_side = true},
        {.inputs = inputs[SIDE_NEW], .detail = DETAIL_LINES, .wants_sources = true},
    };
    return read_options(invocation, &loads[SIDE_OLD]) &&
           read_options(invocation, &loads[SIDE_NEW]) &&
           sides_load(loads, sides, invocation->diag) &&
           note_filters(invocation, sides->studies, SIDES);
}
