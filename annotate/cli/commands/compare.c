#include "annotate/cli/arguments.h"
#include "annotate/cli/commands.h"
#include "annotate/cli/recorded.h"
#include "annotate/host/files.h"

enum {
    DEFAULT_REPEATS = 10
};

static const struct option option_folder = {
    .name = "output",
    .letter = 'o',
    .argument = "DIR",
    .help = "The runs go to DIR/old and DIR/new, in place of earlier ones",
};
static const struct option option_repeat = {
    .name = "repeat",
    .argument = "N",
    .help = "Runs of each command, after a warm-up (10)",
};
static const struct option option_old_dir = {
    .name = "old-dir",
    .argument = "DIR",
    .help = "Run the old command in this folder, which has its sources too",
};

/* Those of its options that are for the diff. */
static const struct option *const diff_options[] = {
    &option_event, &option_format, &option_raw_names, &option_strict, TEXT_OPTIONS};

static bool plan_commands(struct invocation *invocation, struct recording_plan *plan)
{
    for (enum side side = 0; side < SIDES; side++) {
        const char *text = invocation->operands.at[side];
        plan->commands[side].words = program_words(text, &invocation->arena);
        if (!plan->commands[side].words)
            return arguments_refuse(invocation, "the %s command is empty, or has an open quote",
                                    side == SIDE_OLD ? "old" : "new");
    }
    plan->commands[SIDE_OLD].folder = argument_value(invocation, &option_old_dir);
    return true;
}

/* Before the runs, which may be long. */
static bool check_folders(struct invocation *invocation)
{
    ARRAY_EACH (given, invocation->options)
        if ((given->option == &option_old_dir || given->option == &option_old_source_dir ||
             given->option == &option_source_dir) &&
            !file_is_folder(given->value))
            return diag_error(invocation->diag, given->value, 0, "--%s needs a folder",
                              given->option->name);
    return true;
}

/* The command turns into a diff of the folders, so that it prints just what that would. */
static enum status print_diff(struct invocation *invocation, const char *const *folders)
{
    uint32_t kept = 0;
    ARRAY_EACH (given, invocation->options)
        for (size_t i = 0; i < COUNT_OF(diff_options); i++)
            if (given->option == diff_options[i])
                invocation->options.at[kept++] = *given;
    invocation->options.count = kept;
    for (enum side side = 0; side < SIDES; side++)
        invocation->operands.at[side] = folders[side];
    return command_diff.run(invocation);
}

static enum status run(struct invocation *invocation)
{
    const char *folder = argument_value(invocation, &option_folder);
    if (!folder || !*folder)
        return command_status(
            arguments_refuse(invocation, "compare needs -o and a folder for the runs"));
    const char *folders[SIDES] = {arena_printf(&invocation->arena, "%s/old", folder),
                                  arena_printf(&invocation->arena, "%s/new", folder)};
    struct recording_plan plan = {.command_count = SIDES,
                                  .repeats = DEFAULT_REPEATS,
                                  .repeats_by_default =
                                      !argument_given(invocation, &option_repeat)};
    bool ok = plan_commands(invocation, &plan) && check_folders(invocation) &&
              recorded_plan(invocation, &option_repeat, &plan) &&
              recorded_save(invocation, &plan, folders, NULL);
    recorded_free_plan(&plan);
    return ok ? print_diff(invocation, folders) : STATUS_FAILED;
}

const struct command command_compare = {
    .name = "compare",
    .operands = "OLD_COMMAND NEW_COMMAND",
    .summary = "Record two commands in turn, several times, and print what changed",
    .example = "linelight compare -o runs './before input.txt' './after input.txt'",
    .options =
        OPTIONS(&option_folder, &option_repeat, TOOL_OPTIONS, &option_old_dir,
                &option_old_source_dir, &option_source_dir, &option_map_path, &option_event,
                &option_format, &option_raw_names, &option_jobs, &option_strict, TEXT_OPTIONS),
    .least_operands = 2,
    .most_operands = 2,
    .runs_programs = true,
    .run = run,
};
