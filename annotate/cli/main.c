#include "annotate/cli/arguments.h"
#include "annotate/cli/commands.h"
#include "annotate/cli/help.h"
#include "annotate/cli/output.h"
#include "annotate/host/progress.h"
#include "parsers/text/nearest.h"

#include <signal.h>

static const struct command *const commands[] = {
    &command_record,  &command_summary, &command_top,       &command_annotate,
    &command_calls,   &command_report,  &command_diff,      &command_compare,
    &command_timings, &command_check,   &command_archive,   &command_verify,
    &command_history, &command_export,  &command_templates, NULL,
};

static const struct command *find_command(const char *name, struct diag *diag)
{
    struct nearest nearest = {.typed = span_of(name)};
    nearest_offer(&nearest, "--help");
    nearest_offer(&nearest, "--version");
    for (const struct command *const *command = commands; *command; command++) {
        if (strcmp(name, (*command)->name) == 0)
            return *command;
        nearest_offer(&nearest, (*command)->name);
    }
    if (nearest_is_close(&nearest))
        diag_report(diag, SEVERITY_ERROR, NULL, 0, "unknown command '%s'; did you mean '%s'?", name,
                    nearest.best);
    else
        diag_report(diag, SEVERITY_ERROR, NULL, 0,
                    "unknown command '%s'; 'linelight --help' lists the commands", name);
    return NULL;
}

static enum status dispatch(struct invocation *invocation, char **words)
{
    if (!words[0])
        return command_status(
            diag_error(invocation->diag, NULL, 0,
                       "usage: linelight COMMAND INPUT...; 'linelight --help' lists "
                       "the commands"));
    struct span first = span_of(words[0]);
    if (span_is(first, "--version"))
        return command_status(
            output_to(invocation, NULL, SPAN("linelight " LINELIGHT_VERSION "\n")));
    bool wants_help = span_is(first, "help") || span_is(first, "--help") || span_is(first, "-h");
    if (wants_help && !words[1])
        return command_status(help_overview(invocation, commands));
    invocation->command = find_command(words[wants_help], invocation->diag);
    if (!invocation->command ||
        (!wants_help && !arguments_parse(invocation, words + 1, &wants_help)))
        return STATUS_FAILED;
    if (wants_help)
        return command_status(help_command(invocation));
    if (!invocation->command->runs_programs) {
        invocation->progress = progress_start();
        progress_phase(invocation->progress, "linelight", invocation->command->name);
    }
    enum status status = invocation->command->run(invocation);
    return status == STATUS_FAILED || output_allowed(invocation) ? status : STATUS_FAILED;
}

int main(int count, char **words)
{
    /* Both then show as failed writes, which leave no unfinished files behind. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);

    AUTO(diag) diag = {.stream = stderr};
    struct invocation invocation = {.diag = &diag};
    enum status status = dispatch(&invocation, words + (count > 0));
    output_end(&invocation);
    free(invocation.operands.at);
    free(invocation.options.at);
    arena_free(&invocation.arena);
    return (int)status;
}
