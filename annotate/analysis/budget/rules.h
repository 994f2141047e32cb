/* rules.h: rules such as "Ir +2%" and "D1mr 30% file src/io.c". Does no I/O. */
#pragma once

#include "parsers/base/decimal.h"
#include "parsers/base/diag.h"

enum budget_limit {
    BUDGET_COUNT,
    BUDGET_SHARE,    /* Percent of the total. */
    BUDGET_GROWTH,   /* Percent over the baseline. */
    BUDGET_EXPONENT, /* Of growth with the size of the input. */
};

enum budget_scope {
    BUDGET_TOTAL,
    BUDGET_FUNCTION,
    BUDGET_FILE,
};

struct budget_rule {
    const char *text; /* As it was written. */
    const char *file; /* Where it was written, or NULL for the command line. */
    uint32_t line;

    enum budget_limit kind;
    const char *event;
    struct decimal limit;
    enum budget_scope scope;
    bool is_floor; /* More is better, as for IPC: the limit is the least, or the largest fall. */
    bool inclusive;
    const char *glob; /* NULL for the total. */
};

/* All zeroes is an empty list. It owns the text of its rules. */
struct budget_rules {
    ARRAY(struct budget_rule) all;
    struct arena arena;
};

/* Each is false, with a message for every rule that is wrong. */
bool budget_add_rule(struct budget_rules *rules, struct span text, struct diag *diag);
/* One rule a line, with comments from a # that starts a word. Borrows `path` for the rules. */
bool budget_add_file(struct budget_rules *rules, struct span text, const char *path,
                     struct diag *diag);
void budget_rules_free(struct budget_rules *rules);

/* Whether `cost` is beyond the limit, without any rounding. `base` is the total for a share, the
 * baseline's cost for growth, and otherwise unused; it has the scale of `cost`. */
bool budget_is_exceeded(const struct budget_rule *rule, struct decimal cost, int64_t base);

/* Reports an error that quotes the rule and says where it was written. Returns false. */
bool budget_refuse(const struct budget_rule *rule, struct diag *diag, const char *format, ...)
    PRINTF_LIKE(3, 4);
