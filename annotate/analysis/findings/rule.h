/* rule.h: the table of rules. To add a kind of finding, write a file under rules/ that defines
 * rule_NAME, and add its row here. */
#pragma once

#include "annotate/analysis/findings/sentence.h"

/* Rules run in this order, which also settles ties. */
#define RULES(ROW)                                                                                 \
    ROW(build)                                                                                     \
    ROW(growth)                                                                                    \
    ROW(imbalance)                                                                                 \
    ROW(hot_line)                                                                                  \
    ROW(hot_function)                                                                              \
    ROW(cache_misses)                                                                              \
    ROW(branch_misses)                                                                             \
    ROW(not_vectorised)                                                                            \
    ROW(cheap_calls)                                                                               \
    ROW(library)                                                                                   \
    ROW(allocation)                                                                                \
    ROW(io)                                                                                        \
    ROW(page_faults)                                                                               \
    ROW(kernel)                                                                                    \
    ROW(instrumentation)                                                                           \
    ROW(hot_path)                                                                                  \
    ROW(no_symbols)                                                                                \
    ROW(leak)                                                                                      \
    ROW(peak_heap)                                                                                 \
    ROW(short_lived)                                                                               \
    ROW(lock)                                                                                      \
    ROW(sleep)                                                                                     \
    ROW(slow_io)                                                                                   \
    ROW(waiting)                                                                                   \
    ROW(unseen_time)                                                                               \
    ROW(few_samples)

struct rule {
    const char *kind, *hint;
    void (*seek)(struct inquiry *inquiry);
    bool explains;    /* It says why code is costly, so it runs before rules that only say where. */
    bool leads;       /* It ranks first, as its share understates it. */
    bool always_kept; /* It bears on all other findings, however many there are. */
};

#define DECLARE_RULE(name) extern const struct rule rule_##name;
RULES(DECLARE_RULE)
