/* command.h: what a command declares, and what it is given when it runs. */
#pragma once

#include "parsers/base/diag.h"

enum status {
    STATUS_DONE = 0,
    STATUS_EXCEEDED = 1, /* A budget is exceeded, or an archive does not verify. */
    STATUS_FAILED = 2,
};

/* Known by its address. Those that several commands share are in options.h. */
struct option {
    const char *name;     /* Without the dashes. */
    char letter;          /* Or 0. */
    const char *argument; /* As in "FILE", or NULL if it takes none. */
    /* Ends with NULL. If there are any, no other value is accepted, and the help lists them. */
    const char *const *choices;
    const char *help;
};

struct invocation;

struct command {
    const char *name;
    const char *operands; /* As in "INPUT...". */
    const char *summary;  /* One line. */
    const char *example;
    const struct option *const *options;    /* Ends with NULL. */
    uint32_t least_operands, most_operands; /* 0 for the second means no limit. */
    bool operands_end_options;              /* They are another program's command line. */
    enum status (*run)(struct invocation *invocation);
};

struct given_option {
    const struct option *option;
    const char *value;
};

struct invocation {
    const struct command *command;
    struct string_list operands;
    ARRAY(struct given_option) options;
    struct diag *diag;
    struct arena arena;          /* For whatever should last until the command ends. */
    struct progress *progress;   /* NULL if none is shown, or no longer. */
    struct templates *templates; /* Private to output.c. */
};

/* Sorts `words` into the invocation's options and operands. False, with a message, on bad usage.
 * Sets `wants_help`, and checks nothing, if they ask for it. */
bool parse_arguments(struct invocation *invocation, char **words, bool *wants_help);

bool option_given(const struct invocation *invocation, const struct option *option);
/* The last value given, or NULL. */
const char *option_value(const struct invocation *invocation, const struct option *option);
/* Every value given. The list lives in the invocation's arena: do not add to it or free it. */
struct string_list option_values(struct invocation *invocation, const struct option *option);
/* The position of its value among its choices, or 0 if it is not given. */
unsigned option_choice(const struct invocation *invocation, const struct option *option);
/* Leaves `number` as it is if the option is not given. False, with a message, if it is no number.
 */
bool option_number(struct invocation *invocation, const struct option *option, uint32_t *number);

/* Reports bad usage, pointing to the command's help, and is false. */
bool usage_error(struct invocation *invocation, const char *format, ...) PRINTF_LIKE(2, 3);

static inline enum status status_of(bool ok)
{
    return ok ? STATUS_DONE : STATUS_FAILED;
}
