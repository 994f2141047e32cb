/* The compiler says that it did not vectorise a hot loop. */
#include "annotate/analysis/findings/rule.h"
#include "annotate/analysis/query/hot_remarks.h"

static const double LEAST_SHARE = 0.2;
enum {
    MOST_LINES = 50 /* A longer loop, such as an interpreter's, is no candidate. */
};

#define HINT_CARRIED                                                                               \
    "If each pass needs the result of the last, split the work into independent chains; a sum of " \
    "floats also needs -ffast-math."
#define HINT_REORDER                                                                               \
    "Let the sum be reordered: -ffast-math, or '#pragma omp simd' with -fopenmp-simd."
#define HINT_EXITS "Give the loop a count that is known at its start, one exit, and no switch."
/* gcc's check of errno after sqrt is such a branch. */
#define HINT_BRANCHES                                                                              \
    "Give the loop one exit, no switch, and only branches that choose a value; sqrt and the like " \
    "need -fno-math-errno."
#define HINT_ERRNO "Build with -fno-math-errno, unless the program reads errno after such a call."
#define HINT_OVERLAP                                                                               \
    "Do not read what an earlier pass wrote; if the arrays never overlap, declare them restrict."
#define HINT_ORDER                                                                                 \
    "Go through the arrays one element after another, without strides or indirection."
#define HINT_CALL                                                                                  \
    "Move the call out of the loop, or let it be inlined: define it here, or use -flto."
#define HINT_COST                                                                                  \
    "Build with -O3, and with -march=native or your target's -march for wider vectors."
/* gcc tries each width of vector, and reports what stopped the last. */
#define HINT_MASKED                                                                                \
    "Build with -O3; if this reason stays, it often hides another: see whether each pass needs "   \
    "the result of the last."

/* The first that the compiler's words hold. */
static const struct {
    const char *words, *hint;
} hints[] = {
    {"floating-point", HINT_REORDER},
    {"no vectype", HINT_MASKED},
    {"data-type", HINT_MASKED},
    {"math-errno", HINT_ERRNO},
    {"call", HINT_CALL},
    {"exception", HINT_CALL},
    {"iterations", HINT_EXITS},
    {"control flow", HINT_BRANCHES},
    {"exit", HINT_EXITS},
    {"switch", HINT_EXITS},
    {"gather", HINT_ORDER},
    {"scatter", HINT_ORDER},
    {"access pattern", HINT_ORDER},
    {"array bounds", HINT_ORDER},
    {"depend", HINT_OVERLAP},
    {"alias", HINT_OVERLAP},
    {"reduction", HINT_CARRIED},
    {"phi", HINT_CARRIED},
    {"unsupported use", HINT_CARRIED},
    {"cost", HINT_COST},
    {"profitable", HINT_COST},
};

static void weigh(struct inquiry *inquiry, const struct hot_remarks *remarks,
                  const struct hot_remark *loop, const uint32_t *owners)
{
    const struct tally *tally = inquiry->tally;
    const struct annotation *remark = loop->annotation;
    AUTO_FREE struct id_list lines = {0};
    double share = 0, most = 0;
    uint32_t hottest = UNKNOWN;
    for (uint64_t number = loop->first; number <= loop->last; number++) {
        uint32_t line = tally_find_line(tally, loop->file, (uint32_t)number);
        if (line == NO_ID || !causes_line_is_own(&inquiry->causes, line))
            continue;
        double part = measure_share(inquiry->cost, tally, costs_read(&remarks->spent, line));
        ARRAY_PUSH(lines, line);
        share += part;
        hottest = part > most ? line : hottest;
        most = MAX(most, part);
    }
    share = MIN(share, 1);
    if (share < LEAST_SHARE || !inquiry_is_solid(inquiry, inquiry->cost, share))
        return;
    ARRAY_EACH (found, inquiry->found)
        if (found->kind == inquiry->rule->kind && found->place.line == hottest)
            return;
    const char *cause = strchr(remark->text, ':');
    SAY(inquiry, "The loop at %s:%u has %s, and %s did not vectorise it%s%s",
        tally->files.at[loop->file].label, remark->line,
        sentence_share(inquiry, inquiry->cost, share), remark->origin, span_of(cause).at,
        remark->stale ? ANNOTATION_STALE : "");
    struct finding *finding = inquiry_add(inquiry, share, (struct spot){owners[hottest], hottest});
    for (size_t i = COUNT_OF(hints); i-- > 0;)
        if (span_contains(span_of(cause), hints[i].words))
            finding->hint = hints[i].hint;
    ARRAY_EACH (line, lines)
        ARRAY_PUSH(inquiry->explained, (struct explained){.spot = {owners[*line], *line}});
}

static void seek(struct inquiry *inquiry)
{
    if (!inquiry->cost || !inquiry->tally->study->annotations.count)
        return;
    AUTO(hot_remarks) remarks = hot_remarks_of(inquiry->tally);
    AUTO_FREE uint32_t *owners = tally_line_owners(inquiry->tally, inquiry->cost->column);
    ARRAY_EACH (remark, remarks.all)
        if (remark->annotation->topic == TOPIC_LOOP &&
            remark->annotation->kind == ANNOTATION_MISSED &&
            remark->last - remark->first < MOST_LINES)
            weigh(inquiry, &remarks, remark, owners);
}

const struct rule rule_not_vectorised = {
    .kind = "not-vectorised",
    .hint = "Make it a counted loop over arrays, without calls, in which no pass needs another's "
            "result.",
    .seek = seek,
    .explains = true,
};
