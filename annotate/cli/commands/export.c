#include "annotate/cli/commands.h"
#include "annotate/cli/options.h"

static enum status run(struct invocation *invocation)
{
    return status_of(usage_error(invocation, "this command is not built yet"));
}

const struct command command_export = {
    .name = "export",
    .operands = "INPUT...",
    .summary = "Not built yet",
    .example = "linelight export callgrind.out",
    .options = OPTIONS(&option_strict),
    .run = run,
};
