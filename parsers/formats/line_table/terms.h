/* terms.h: what the words of a line table mean, in any letter case. */
#pragma once

#include "parsers/base/span.h"

enum role {
    ROLE_COST, /* Any column that is none of the others. */
    ROLE_LINE,
    ROLE_ADDRESS,
    ROLE_FILE,
    ROLE_FUNCTION,
    ROLE_OBJECT,
    ROLE_SOURCE,
    ROLE_IGNORED,
    ROLE_COUNT,
};

enum role terms_column_role(struct span name);

/* A quick test that every header passes and most other lines fail. */
bool terms_mention_line_column(struct span line);

/* Whether two words that only a space separates belong to one cost's name, as in "CPU Time". */
bool terms_name_one_cost(struct span first, struct span second);

bool terms_name_a_count(struct span name); /* Its values are whole: "Clockticks". */
bool terms_name_a_ratio(struct span name); /* Its values do not add up: "CPI Rate". */
bool terms_name_a_share(struct span name); /* Its percentages are of one whole: "% Time". */
bool terms_name_the_total(struct span cell);
bool terms_name_a_statistic(struct span cell); /* Of the rows above it: "Average". */
