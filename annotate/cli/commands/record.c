#include "annotate/archive/pack.h"
#include "annotate/archive/pack_folder.h"
#include "annotate/cli/arguments.h"
#include "annotate/cli/commands.h"
#include "annotate/cli/input.h"
#include "annotate/cli/options.h"
#include "annotate/cli/output.h"
#include "annotate/host/provenance.h"
#include "annotate/record/stages.h"
#include "parsers/base/path.h"
#include "parsers/text/nearest.h"

#define TOOL_NAMES "callgrind, cachegrind, gprof, perf, perf-stat"

static const struct option option_folder = {
    .name = "output",
    .letter = 'o',
    .argument = "DIR",
    .help = "The folder for the run; an earlier run there is replaced",
};
static const struct option option_with = {
    .name = "with",
    .argument = "TOOL,...",
    .help = "Any of " TOOL_NAMES " (all that work)",
};
static const struct option option_tool_flag = {
    .name = "tool-flag",
    .argument = "TOOL=FLAG",
    .help = "Pass one more word to a tool; repeatable",
};
static const struct option option_label = {
    .name = "label",
    .argument = "TEXT",
    .help = "A name for the run, which an archive of it keeps",
};

#define FLAGS_OPTION(tool)                                                                         \
    {                                                                                              \
        .name = tool "-flags", .argument = "FLAGS",                                                \
        .help = "More flags for " tool ", split at spaces"                                         \
    }

static const struct option flags_options[PROFILER_COUNT] = {
    [PROFILER_CALLGRIND] = FLAGS_OPTION("callgrind"),
    [PROFILER_CACHEGRIND] = FLAGS_OPTION("cachegrind"),
    [PROFILER_PERF] = FLAGS_OPTION("perf"),
    [PROFILER_PERF_STAT] = FLAGS_OPTION("perf-stat"),
};

static bool parse_tool(struct invocation *invocation, struct span name, enum profiler_id *tool)
{
    struct nearest nearest = {.typed = name};
    for (*tool = 0; *tool < PROFILER_COUNT; ++*tool) {
        if (span_is(name, profiler_name(*tool)))
            return true;
        nearest_offer(&nearest, profiler_name(*tool));
    }
    return arguments_refuse(
        invocation, "cannot record with '%.*s' (there are " TOOL_NAMES "); did you mean '%s'?",
        SPAN_ARG(name), nearest.best);
}

static bool plan_option(struct invocation *invocation, struct given_option given,
                        struct recording_plan *plan)
{
    struct span value = span_of(given.value);
    enum profiler_id tool;
    if (given.option == &option_with) {
        do {
            if (!parse_tool(invocation, span_trim(span_take_field(&value, ',')), &tool))
                return false;
            plan->wanted[tool] = true;
        } while (value.size);
    } else if (given.option == &option_tool_flag) {
        struct span name = span_take_field(&value, '=');
        if (!value.size)
            return arguments_refuse(invocation,
                                    "--tool-flag needs TOOL=FLAG, as in callgrind=--cache-sim=yes");
        if (!parse_tool(invocation, name, &tool))
            return false;
        ARRAY_PUSH(plan->flags[tool], value.at);
    }
    for (tool = 0; tool < PROFILER_COUNT; tool++)
        for (struct span word;
             given.option == &flags_options[tool] && (word = span_take_word(&value)).size;)
            ARRAY_PUSH(plan->flags[tool], arena_copy(&invocation->arena, word));
    return true;
}

static bool make_plan(struct invocation *invocation, struct recording_plan *plan)
{
    ARRAY_PUSH(invocation->operands, NULL);
    plan->command = invocation->operands.at;
    ARRAY_EACH (given, invocation->options)
        if (!plan_option(invocation, *given, plan))
            return false;
    return true;
}

/* Messages leave out the temporary folder, which is gone by the time that anyone reads them. */
static bool load_files(struct invocation *invocation, const struct recording *recording,
                       struct study *study)
{
    struct diag *diag = invocation->diag, held = {0};
    struct load load = {
        .inputs = recording->files, .detail = DETAIL_INSTRUCTIONS, .wants_sources = true};
    invocation->diag = &held;
    bool ok = input_load(invocation, load, study);
    invocation->diag = diag;
    ARRAY_EACH (message, held.messages) {
        bool is_temporary = span_starts(span_of(message->file), recording->folder);
        diag_report(diag, message->severity,
                    is_temporary ? path_basename(message->file) : message->file, message->line,
                    "%s", message->text);
    }
    diag_free(&held);
    return ok;
}

static bool resolve(struct invocation *invocation, const struct recording *recording,
                    struct study *study)
{
    /* A gmon.out does not name its program. */
    if (recording->chosen[PROFILER_GPROF] && recording->program.writes_gmon)
        ARRAY_PUSH(invocation->options,
                   (struct given_option){&option_binary, recording->program.path});
    if (!load_files(invocation, recording, study))
        return false;
    study->provenance.label = argument_value(invocation, &option_label);
    record_describe(recording, study);
    return true;
}

static bool add_files(const struct recording *recording, struct members *members, struct diag *diag)
{
    ARRAY_EACH (path, recording->files)
        if (!members_add_file(members, path_basename(*path), ROLE_INPUT, *path, diag))
            return false;
    return true;
}

static bool record(struct invocation *invocation, const struct recording_plan *plan,
                   const char *folder, struct moment now)
{
    struct diag *diag = invocation->diag;
    struct study study = {0};
    struct members members = {0};
    struct recording recording;
    /* It comes first, so that the recording's way with signals takes the place of its own. */
    struct staging *staging = staging_new(true, diag);
    bool ok = record_stages(&recording, plan, diag) && resolve(invocation, &recording, &study);
    if (ok)
        provenance_complete(&study, now);
    ok = ok && output_allowed(invocation) && add_files(&recording, &members, diag) &&
         pack_study(&study, &members, folder, diag) && !supervisor_interrupted() &&
         pack_folder(&members, folder, staging, diag);
    staging_free(staging);
    members_free(&members);
    study_free(&study);
    record_end(&recording);
    return ok;
}

static enum status run(struct invocation *invocation)
{
    const char *folder = argument_value(invocation, &option_folder);
    if (!folder || !*folder)
        return command_status(
            arguments_refuse(invocation, "record needs -o and a folder for the run"));
    struct recording_plan plan = {0};
    struct moment now;
    bool ok = make_plan(invocation, &plan) && provenance_now(&now, invocation->diag) &&
              pack_folder_is_usable(folder, invocation->diag) &&
              record(invocation, &plan, folder, now);
    for (int tool = 0; tool < PROFILER_COUNT; tool++)
        free(plan.flags[tool].at);
    return command_status(ok);
}

const struct command command_record = {
    .name = "record",
    .operands = "-- CMD...",
    .summary = "Run a program under the profilers, and keep the results with its sources",
    .example = "linelight record --with callgrind,perf -o run -- ./prog input.txt",
    .options =
        OPTIONS(&option_folder, &option_with, &option_tool_flag, &flags_options[PROFILER_CALLGRIND],
                &flags_options[PROFILER_CACHEGRIND], &flags_options[PROFILER_PERF],
                &flags_options[PROFILER_PERF_STAT], &option_label, &option_notes,
                &option_source_dir, &option_map_path, &option_binary, &option_jobs, &option_strict),
    .least_operands = 1,
    .operands_end_options = true,
    .run = run,
};
