#include "annotate/cli/arguments.h"
#include "annotate/cli/commands.h"
#include "annotate/cli/input.h"
#include "annotate/cli/recorded.h"

static const struct option option_folder = {
    .name = "output",
    .letter = 'o',
    .argument = "DIR",
    .help = "The folder for the run; an earlier run there is replaced",
};
static const struct option option_repeat = {
    .name = "repeat",
    .argument = "N",
    .help = "Keep N runs apart, after a warm-up",
};
static const struct option option_sizes_to_run = {
    .name = "sizes",
    .argument = "A,B,C",
    .help = "A run for each size, which replaces " SIZE_MARK " in CMD",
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
    if (pid && argument_given(invocation, &option_repeat))
        return arguments_refuse(invocation, "--repeat needs a command to start, in place of --pid");
    if ((pid || duration) && argument_given(invocation, &option_sizes_to_run))
        return arguments_refuse(invocation, "--sizes needs whole runs, so no --pid or --duration");
    ARRAY_PUSH(invocation->operands, NULL);
    plan->commands->words = invocation->operands.at;
    plan->process = (pid_t)id;
    plan->seconds = decimal_to_double(seconds);
    return true;
}

static int by_size(const void *left, const void *right)
{
    const struct planned_size *a = left, *b = right;
    return ORDER(decimal_to_double(a->value), decimal_to_double(b->value));
}

static bool plan_sizes(struct invocation *invocation, struct recording_plan *plan)
{
    AUTO_FREE struct input_sizes sizes = {0};
    if (!input_read_sizes(invocation, &option_sizes_to_run, &sizes))
        return false;
    if (!sizes.count)
        return true;
    ARRAY_EACH (size, sizes)
        ARRAY_PUSH(plan->sizes, (struct planned_size){size->value, size->text});
    ARRAY_SORT(plan->sizes, by_size);
    ARRAY_EACH (word, invocation->operands)
        if (*word && strstr(*word, SIZE_MARK))
            return true;
    return arguments_refuse(invocation, "--sizes needs " SIZE_MARK
                                        " in the command, as in './prog " SIZE_MARK "'");
}

static enum status run(struct invocation *invocation)
{
    const char *folder = argument_value(invocation, &option_folder);
    if (!folder || !*folder)
        return command_status(
            arguments_refuse(invocation, "record needs -o and a folder for the run"));
    struct recording_plan plan = {.command_count = 1};
    bool ok = plan_subject(invocation, &plan) && plan_sizes(invocation, &plan) &&
              recorded_plan(invocation, &option_repeat, &plan) &&
              recorded_save(invocation, &plan, &folder, argument_value(invocation, &option_label));
    recorded_free_plan(&plan);
    return command_status(ok);
}

const struct command command_record = {
    .name = "record",
    .operands = "-- CMD...",
    .summary = "Run a program under the profilers, and keep the results with its sources",
    .example = "linelight record --with callgrind,perf -o run -- ./prog input.txt",
    .options =
        OPTIONS(&option_folder, &option_repeat, &option_sizes_to_run, &option_pid, &option_duration,
                TOOL_OPTIONS, &option_label, &option_notes, &option_source_dir, &option_map_path,
                &option_binary, &option_jobs, &option_strict),
    .operands_end_options = true,
    .runs_programs = true,
    .run = run,
};
