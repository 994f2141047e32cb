#include "annotate/render/templates.h"
#include "annotate/cli/commands.h"
#include "annotate/cli/options.h"

static enum status run(struct invocation *invocation)
{
    return command_status(templates_export(invocation->operands.at[0], invocation->diag));
}

const struct command command_templates = {
    .name = "templates",
    .operands = "DIR",
    .summary = "Write the built-in templates out for editing",
    .example = "linelight templates my-look",
    .options = OPTIONS(&option_strict),
    .least_operands = 1,
    .most_operands = 1,
    .run = run,
};
