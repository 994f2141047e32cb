#include "parsers/text/nearest.h"

#include "parsers/base/memory.h"

enum {
    LONGEST_COMPARED = 63,
    EDIT = 4,
    CASE_CHANGE = 1,
};

static size_t replacement_cost(char a, char b)
{
    if (a == b)
        return 0;
    return is_letter(a) && (a ^ 0x20) == b ? CASE_CHANGE : EDIT;
}

/* Edit distance in which swapping two neighbours is one edit. */
static size_t edit_distance(struct span a, struct span b)
{
    size_t cost[LONGEST_COMPARED + 1][LONGEST_COMPARED + 1] = {{0}};
    for (size_t i = 0; i <= a.size; i++) {
        for (size_t j = 0; j <= b.size; j++) {
            if (!i || !j) {
                cost[i][j] = (i + j) * EDIT;
                continue;
            }
            size_t best = cost[i - 1][j - 1] + replacement_cost(a.at[i - 1], b.at[j - 1]);
            best = MIN(best, MIN(cost[i - 1][j], cost[i][j - 1]) + EDIT);
            if (i > 1 && j > 1 && a.at[i - 1] == b.at[j - 2] && a.at[i - 2] == b.at[j - 1])
                best = MIN(best, cost[i - 2][j - 2] + EDIT);
            cost[i][j] = best;
        }
    }
    return cost[a.size][b.size];
}

void nearest_offer(struct nearest *nearest, const char *candidate)
{
    struct span typed = span_head(nearest->typed, LONGEST_COMPARED);
    struct span name = span_head(span_of(candidate), LONGEST_COMPARED);
    size_t distance = edit_distance(typed, name);
    /* An abbreviation is as good as one slip. */
    if (typed.size >= 3 && span_equal(typed, span_head(name, typed.size)))
        distance = MIN(distance, EDIT);
    if (!nearest->best || distance < nearest->distance) {
        nearest->best = candidate;
        nearest->distance = distance;
    }
}

bool nearest_is_close(const struct nearest *nearest)
{
    return nearest->best && nearest->distance <= EDIT * (1 + nearest->typed.size / 3);
}
