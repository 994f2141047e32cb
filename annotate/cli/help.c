#include "annotate/cli/help.h"

#include "annotate/cli/output.h"
#include "annotate/view/data/grid.h"

static struct grid *two_columns(struct value *data)
{
    struct grid *grid = grid_new(data);
    grid_column(grid, "", "", ALIGN_LEFT);
    grid_column(grid, "", "", ALIGN_LEFT);
    return grid;
}

static void add_row(struct grid *grid, const char *name, const char *meaning)
{
    grid_row(grid);
    grid_cell(grid, name);
    grid_cell(grid, meaning);
}

static bool print(struct invocation *invocation, const char *name, struct value *data)
{
    /* Help goes to standard output, whatever options came before it. */
    invocation->options.count = 0;
    return output_template(invocation, FORM_TEXT, name, data);
}

bool help_overview(struct invocation *invocation, const struct command *const *commands)
{
    struct value *data = value_new_object(&invocation->arena);
    struct grid *grid = two_columns(data);
    for (; *commands; commands++)
        add_row(grid, (*commands)->name, (*commands)->summary);
    grid_finish(grid);
    return print(invocation, "help", data);
}

static void add_option(struct grid *grid, struct arena *arena, const struct option *option)
{
    struct buffer name = {0}, help = {0};
    if (option->letter)
        buffer_printf(&name, "-%c, ", option->letter);
    buffer_printf(&name, "--%s", option->name);
    if (option->argument)
        buffer_printf(&name, " %s", option->argument);
    buffer_add_string(&help, option->help);
    for (const char *const *choice = option->choices; choice && *choice; choice++)
        buffer_printf(&help, "%s%s%s", choice == option->choices ? " [" : "|", *choice,
                      choice[1] ? "" : "]");
    add_row(grid, arena_copy(arena, buffer_span(&name)), arena_copy(arena, buffer_span(&help)));
    buffer_free(&name);
    buffer_free(&help);
}

bool help_command(struct invocation *invocation)
{
    const struct command *command = invocation->command;
    struct value *data = value_new_object(&invocation->arena);
    value_add_text(data, "name", command->name);
    value_add_text(data, "operands", command->operands);
    value_add_text(data, "summary", command->summary);
    value_add_text(data, "example", command->example);
    struct grid *grid = two_columns(data);
    for (const struct option *const *option = command->options; *option; option++)
        add_option(grid, &invocation->arena, *option);
    add_row(grid, "-h, --help", "Show this help");
    grid_finish(grid);
    return print(invocation, "help-command", data);
}
