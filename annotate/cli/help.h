/* help.h: the text of --help. Each returns false, with a message, if it cannot be written. */
#pragma once

#include "annotate/cli/command.h"

/* `commands` ends with NULL. */
bool help_overview(struct invocation *invocation, const struct command *const *commands);
bool help_command(struct invocation *invocation);
