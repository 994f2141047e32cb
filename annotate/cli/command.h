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
    bool weighs_doubts;        /* It tells which doubts about a run matter, so --strict need not. */
    bool judges_self_cost;     /* Its verdicts hold though stacks are broken. */
    bool operands_end_options; /* They are another program's command line. */
    bool runs_programs;        /* It leaves the terminal to them. */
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
    struct string_list filtered; /* What filters did to the inputs last loaded. In the arena. */
    struct templates *templates; /* Private to output.c. */
};

static inline enum status command_status(bool ok)
{
    return ok ? STATUS_DONE : STATUS_FAILED;
}
