#include "annotate/archive/saved_run.h"
#include "annotate/cli/arguments.h"
#include "annotate/cli/commands.h"
#include "annotate/cli/options.h"
#include "annotate/cli/output.h"
#include "annotate/host/files.h"
#include "annotate/view/timings/tables.h"
#include "parsers/base/path.h"
#include "parsers/formats/timings/perf_stat.h"
#include "parsers/formats/timings/reader.h"
#include "parsers/text/nearest.h"

static const struct option option_baseline = {
    .name = "baseline",
    .argument = "LABEL",
    .help = "What the others are compared with (the first label)",
};
static const struct option option_unit = {
    .name = "unit",
    .argument = "UNIT",
    .help = "The unit of times that are printed without one: ns, us, ms or s",
};
static const struct option option_decimal_mark = {
    .name = "decimal-mark",
    .argument = "MARK",
    .choices = CHOICES("point", "comma"),
    .help = "What parts off the decimals, where the input does not show it",
};
static const struct option option_match = {
    .name = "match",
    .argument = "REGEX",
    .help = "Read only what this matches; its groups are the label and the time",
};
static const struct option option_by_file = {
    .name = "by-file",
    .help = "Compare the inputs, rather than count a label in several of them as runs",
};

static const char *short_name(struct arena *arena, const char *path)
{
    return strcmp(path, "-") == 0 ? "standard input" : path_basename(path_normalise(arena, path));
}

/* Without its folders, unless it takes them to tell old/time.txt from new/time.txt. */
static const char *input_name(struct invocation *invocation, const char *path)
{
    const char *name = short_name(&invocation->arena, path);
    ARRAY_EACH (other, invocation->operands)
        if (strcmp(*other, path) != 0 && strcmp(short_name(&invocation->arena, *other), name) == 0)
            return path;
    return name;
}

static void take_repeats(const struct study *saved, const struct profile *counters,
                         const char *label, struct study *study)
{
    AUTO_FREE struct study_repeats repeats = study_repeats(saved, counters);
    ARRAY_EACH (repeat, repeats)
        timings_from_perf_stat(repeat->profile, label, true, study);
}

/* Its stored timings, or else what perf stat measured. The folder or archive names that, as the
 * command is commonly the same before and after a change. */
static bool take_saved(const struct study *saved, const char *name, struct study *study)
{
    uint32_t before = study->timings.count;
    const struct profile *counters = study_profile_with(saved, TRAIT_WHOLE_RUNS);
    ARRAY_EACH (timing, saved->timings) {
        struct timing copy = *timing;
        copy.label = arena_copy(&study->arena, span_of(timing->label));
        ARRAY_PUSH(study->timings, copy);
    }
    if (!counters || saved->timings.count)
        return study->timings.count > before;
    const char *label = saved->provenance.label ? saved->provenance.label : name;
    AUTO_FREE struct study_sizes sizes = study_sizes(saved, counters);
    ARRAY_EACH (size, sizes)
        take_repeats(saved, size->profile,
                     arena_printf(&study->arena, "%s n=%.15g", label, size->size), study);
    if (!sizes.count)
        take_repeats(saved, counters, label, study);
    const char *pairing = saved->provenance.pairing;
    for (uint32_t i = before; pairing && i < study->timings.count; i++)
        study->timings.at[i].pairing = arena_copy(&study->arena, span_of(pairing));
    return study->timings.count > before;
}

static bool read_path(struct invocation *invocation, const char *path, const char *name,
                      struct study *study)
{
    struct timings_options options = {.pattern = argument_value(invocation, &option_match),
                                      .unit = argument_value(invocation, &option_unit),
                                      .name = name};
    if (argument_given(invocation, &option_decimal_mark))
        options.mark = argument_choice(invocation, &option_decimal_mark) ? ',' : '.';
    struct study saved = {0};
    struct input *input = NULL;
    bool ok = file_is_folder(path) ? saved_folder_read(path, &saved, invocation->diag)
                                   : (input = input_open(path, invocation->diag)) != NULL;
    if (input && !saved_run_recognise(input_peek_magic(input)))
        ok = timings_read_with(input, options, study);
    else
        ok = ok && (!input || saved_run_read(input, path, &saved)) &&
             (take_saved(&saved, name, study) ||
              diag_error(invocation->diag, path, 0,
                         "this run holds no timings; record it with --with perf-stat, or give "
                         "timings to 'linelight archive'"));
    input_close(input);
    study_free(&saved);
    return ok;
}

static void prefix_labels(struct study *study, uint32_t first, const char *name)
{
    for (uint32_t i = first; i < study->timings.count; i++) {
        const char **label = &study->timings.at[i].label;
        if (strcmp(*label, name) != 0)
            *label = arena_printf(&study->arena, "%s: %s", name, *label);
    }
}

/* A label that the timings from `first` on share with those seen before, or NULL. */
static const char *see_labels(struct strings *seen, const struct study *study, uint32_t first)
{
    const char *shared = NULL;
    uint32_t known = seen->texts.count;
    for (uint32_t i = first; i < study->timings.count; i++)
        if (strings_id(seen, span_of(study->timings.at[i].label)) < known && !shared)
            shared = study->timings.at[i].label;
    return shared;
}

static bool read_inputs(struct invocation *invocation, struct study *study)
{
    struct strings seen = {0};
    const char *shared = NULL;
    bool ok = true;
    for (uint32_t i = 0; ok && i < invocation->operands.count; i++) {
        const char *path = invocation->operands.at[i], *name = input_name(invocation, path);
        uint32_t first = study->timings.count;
        ok = read_path(invocation, path, name, study);
        if (argument_given(invocation, &option_by_file))
            prefix_labels(study, first, name);
        if (!shared)
            shared = see_labels(&seen, study, first);
    }
    if (ok && shared)
        diag_note(invocation->diag, NULL, 0,
                  "the times of '%s' in several inputs count as its runs; to compare the inputs "
                  "with each other, add --by-file",
                  shared);
    strings_free(&seen);
    return ok;
}

static bool refuse_baseline(struct invocation *invocation, const struct timings *timings)
{
    struct nearest nearest = {.typed = span_of(timings->baseline)};
    ARRAY_EACH (row, timings->rows)
        nearest_offer(&nearest, row->label);
    return diag_error(invocation->diag, NULL, 0, "no timing has the label '%s'; did you mean '%s'?",
                      timings->baseline, nearest.best);
}

static bool show(struct invocation *invocation, const struct timings *timings, enum form form,
                 struct look look)
{
    struct value *data = value_new_object(&invocation->arena);
    struct value *cautions = value_new_list(&invocation->arena);
    timings_cautions(cautions, timings);
    VALUE_EACH (caution, cautions)
        diag_warning(invocation->diag, NULL, 0, "%.*s", SPAN_ARG(caution->text));
    if (output_is_records(form)) {
        timings_records(data, timings);
        value_add(data, "cautions", cautions);
        return output_records(invocation, form, data);
    }
    const char *title = argument_value(invocation, &option_title);
    value_add_text(data, "title", title ? title : "Timings");
    look.width = form == FORM_TEXT ? look.width : 0;
    timings_view(data, timings, look);
    return output_template(invocation, form, "timings", data);
}

static enum status run(struct invocation *invocation)
{
    enum form form;
    struct look look;
    struct study study = {0};
    struct timings timings = {0};
    bool ok = output_form(invocation, &form) && output_look(invocation, &look) &&
              read_inputs(invocation, &study) &&
              (timings_compare(&study, argument_value(invocation, &option_baseline), &timings) ||
               refuse_baseline(invocation, &timings)) &&
              show(invocation, &timings, form, look);
    timings_free(&timings);
    study_free(&study);
    return command_status(ok);
}

const struct command command_timings = {
    .name = "timings",
    .operands = "INPUT...",
    .summary = "Elapsed times and speed-ups",
    .example = "linelight timings times.log --baseline naive -o times.html",
    .options = OPTIONS(&option_baseline, &option_unit, &option_decimal_mark, &option_match,
                       &option_by_file, &option_format, &option_output, &option_title,
                       &option_strict, TEXT_OPTIONS),
    .least_operands = 1,
    .run = run,
};
