#include "annotate/archive/pack.h"
#include "annotate/archive/pack_folder.h"
#include "annotate/cli/arguments.h"
#include "annotate/cli/commands.h"
#include "annotate/cli/input.h"
#include "annotate/cli/options.h"
#include "annotate/cli/output.h"
#include "annotate/host/provenance.h"
#include "annotate/record/recording.h"
#include "parsers/base/path.h"
#include "parsers/text/nearest.h"

static const struct option option_folder = {
    .name = "output",
    .letter = 'o',
    .argument = "DIR",
    .help = "The folder for the run; an earlier run there is replaced",
};
static const struct option option_with = {
    .name = "with",
    .argument = "TOOL,...",
    .help = "Any of " PROFILER_NAMES " (all that work)",
};
static const struct option option_tool_flag = {
    .name = "tool-flag",
    .argument = "TOOL=FLAG",
    .help = "Pass one more word to a tool; repeatable",
};
static const struct option option_pid = {
    .name = "pid",
    .argument = "PID",
    .help = "Record a running process, in place of CMD",
};
static const struct option option_duration = {
    .name = "duration",
    .argument = "SECONDS",
    .help = "Stop after so long, as Ctrl-C does",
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

static const struct option flags_options[] = {FLAGS_OPTION("callgrind"), FLAGS_OPTION("cachegrind"),
                                              FLAGS_OPTION("perf"), FLAGS_OPTION("perf-stat")};

static bool parse_tool(struct invocation *invocation, struct span name, int *tool)
{
    struct nearest nearest = {.typed = name};
    for (*tool = 0; *tool < PROFILER_COUNT; ++*tool) {
        if (span_is(name, profilers[*tool].name))
            return true;
        nearest_offer(&nearest, profilers[*tool].name);
    }
    return arguments_refuse(
        invocation, "cannot record with '%.*s' (there are " PROFILER_NAMES "); did you mean '%s'?",
        SPAN_ARG(name), nearest.best);
}

static bool plan_option(struct invocation *invocation, struct given_option given,
                        struct recording_plan *plan)
{
    struct span value = span_of(given.value), name = span_of(given.option->name);
    int tool;
    if (given.option == &option_with) {
        do {
            if (!parse_tool(invocation, span_trim(span_take_field(&value, ',')), &tool))
                return false;
            plan->wanted[tool] = true;
        } while (value.size);
    } else if (given.option == &option_tool_flag) {
        name = span_take_field(&value, '=');
        if (!value.size)
            return arguments_refuse(invocation,
                                    "--tool-flag needs TOOL=FLAG, as in callgrind=--cache-sim=yes");
        if (!parse_tool(invocation, name, &tool))
            return false;
        ARRAY_PUSH(plan->flags[tool], value.at);
    } else if (span_take_suffix(&name, "-flags") && parse_tool(invocation, name, &tool)) {
        for (struct span word; (word = span_take_word(&value)).size;)
            ARRAY_PUSH(plan->flags[tool], arena_copy(&invocation->arena, word));
    }
    return true;
}

static bool plan_subject(struct invocation *invocation, struct recording_plan *plan)
{
    const char *pid = argument_value(invocation, &option_pid),
               *duration = argument_value(invocation, &option_duration);
    uint64_t id = 0;
    struct decimal seconds = {0};
    if (!pid == !invocation->operands.count)
        return arguments_refuse(invocation, "record needs either '-- CMD...' or --pid");
    if (pid && (!span_to_unsigned(span_of(pid), &id) || !id || id > INT32_MAX))
        return arguments_refuse(invocation, "--pid needs the id of one process, not '%s'", pid);
    if (duration && (!decimal_parse(span_of(duration), &seconds) || seconds.units <= 0))
        return arguments_refuse(invocation,
                                "--duration needs a number of seconds above 0, as in 2.5, not '%s'",
                                duration);
    ARRAY_PUSH(invocation->operands, NULL);
    plan->command = invocation->operands.at;
    plan->process = (pid_t)id;
    plan->seconds = decimal_to_double(seconds);
    return true;
}

static bool make_plan(struct invocation *invocation, struct recording_plan *plan)
{
    ARRAY_EACH (given, invocation->options)
        if (!plan_option(invocation, *given, plan))
            return false;
    return plan_subject(invocation, plan);
}

/* Messages leave out the temporary folder, which is gone by the time that anyone reads them. */
static bool load_files(struct invocation *invocation, const struct recording *recording,
                       struct study *study)
{
    struct diag *diag = invocation->diag, held = {0};
    struct load load = {.inputs = recording->files,
                        .detail = DETAIL_INSTRUCTIONS,
                        .inputs_differ = true,
                        .wants_sources = true};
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

static bool resolve(struct invocation *invocation, struct recording *recording, struct study *study)
{
    /* A gmon.out does not name its program. */
    for (uint32_t i = 0; recording->program.writes_gmon && i < recording->stage_count; i++)
        if (recording->stages[i].setup->profiler->needs_pg)
            ARRAY_PUSH(invocation->options,
                       (struct given_option){&option_binary, recording->program.path});
    if (!load_files(invocation, recording, study))
        return false;
    study->provenance.label = argument_value(invocation, &option_label);
    recording_describe(recording, study);
    return true;
}

static bool add_files(const struct recording *recording, struct members *members, struct diag *diag)
{
    ARRAY_EACH (path, recording->files) {
        const char *name = path_basename(*path);
        if (!members_add_file(members, name, ROLE_INPUT, *path, diag))
            return false;
        members_find(members, name)->is_private = span_starts(span_of(name), "perf.data");
    }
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
    bool ok = recording_begin(&recording, plan, diag) && recording_run(&recording) &&
              resolve(invocation, &recording, &study);
    if (ok)
        provenance_complete(&study, now);
    ok = ok && output_allowed(invocation) && add_files(&recording, &members, diag) &&
         pack_study(&study, &members, folder, diag) && !supervisor_cancelled() &&
         pack_folder(&members, folder, staging, diag);
    staging_free(staging);
    members_free(&members);
    study_free(&study);
    recording_end(&recording);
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
    .options = OPTIONS(&option_folder, &option_with, &option_pid, &option_duration,
                       &option_tool_flag, &flags_options[0], &flags_options[1], &flags_options[2],
                       &flags_options[3], &option_label, &option_notes, &option_source_dir,
                       &option_map_path, &option_binary, &option_jobs, &option_strict),
    .operands_end_options = true,
    .run = run,
};
