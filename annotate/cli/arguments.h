/* arguments.h: the options and operands of an invocation. */
#pragma once

#include "annotate/cli/command.h"

/* Sorts `words` into the invocation's options and operands. False, with a message, on bad usage.
 * Sets `wants_help`, and checks nothing, if they ask for it. */
bool arguments_parse(struct invocation *invocation, char **words, bool *wants_help);

bool argument_given(const struct invocation *invocation, const struct option *option);

/* The last value given, or NULL. */
const char *argument_value(const struct invocation *invocation, const struct option *option);

/* Every value given. The list lives in the invocation's arena: do not add to it or free it. */
struct string_list argument_values(struct invocation *invocation, const struct option *option);

/* The position of its value among its choices, or 0 if it is not given. */
unsigned argument_choice(const struct invocation *invocation, const struct option *option);

/* Leaves `number` as it is if the option is not given. False, with a message, if it is no number.
 */
bool argument_number(struct invocation *invocation, const struct option *option, uint32_t *number);

/* Reports bad usage, pointing to the command's help, and is false. */
bool arguments_refuse(struct invocation *invocation, const char *format, ...) PRINTF_LIKE(2, 3);
