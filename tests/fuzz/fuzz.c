#include "tests/fuzz/fuzz.h"

#include "annotate/analysis/query/ranking.h"
#include "annotate/load/formats.h"

void fuzz_fail(const char *condition, const char *file, int line)
{
    fprintf(stderr, "%s:%d: does not hold: %s\n", file, line, condition);
    abort();
}

static void check_view(const struct tally *tally, const struct measure *measure, enum rank_by by)
{
    uint32_t column = measure->column;
    const struct event *event = tally->columns.at[column].event;
    bool has_negative_costs = event->total < 0 || event->magnitude != (uint64_t)event->total;
    struct ranking ranking = ranking_of(tally, measure, by, ORDER_INCLUSIVE);
    int64_t sum = 0;
    ARRAY_EACH (row, ranking) {
        sum += row->self[column];
        REQUIRE(row->calls >= 0);
        REQUIRE(has_negative_costs || row->inclusive[column] <= event->total);
        REQUIRE(has_negative_costs || row->inclusive[column] >= row->self[column]);
    }
    REQUIRE(sum == event->total);
    free(ranking.at);
}

void fuzz_study(const struct study *study)
{
    struct tally *tally = tally_new(study, TALLY_GROUPS | TALLY_CALLS);
    struct measures measures = measures_of(tally);
    /* The last is a derived one, if there is any. */
    for (int by = BY_FUNCTION; measures.all.count && by <= BY_OBJECT; by++) {
        check_view(tally, &measures.all.at[0], (enum rank_by)by);
        const struct measure *last = &measures.all.at[measures.all.count - 1];
        if (measure_adds_up(last))
            free(ranking_of(tally, last, (enum rank_by)by, ORDER_SELF).at);
    }
    measures_free(&measures);
    tally_free(tally);
}

static struct profile *read_bytes(struct span bytes, const char *format_name, enum detail detail,
                                  struct diag *diag)
{
    uint32_t errors = diag->errors;
    struct input *input = input_from_memory(bytes, "fuzz", diag);
    struct profile *profile = formats_read(
        input, (struct format_request){.name = format_name,
                                       .detail = detail,
                                       .labelling.wanted = detail == DETAIL_INSTRUCTIONS});
    input_close(input);
    REQUIRE((profile == NULL) == (diag->errors > errors));
    REQUIRE(!profile || diag->warnings ||
            !(profile_partial(profile) || profile_skipped_lines(profile)));
    return profile;
}

static void check_same_totals(const struct profile *one, const struct profile *other)
{
    REQUIRE(one->events.count == other->events.count);
    for (uint32_t i = 0; i < one->events.count; i++)
        REQUIRE(one->events.at[i].total == other->events.at[i].total);
}

int fuzz_format(struct span bytes, const char *format_name)
{
    struct diag diag = {0};
    struct study study = {0};
    struct profile *whole = read_bytes(bytes, format_name, DETAIL_INSTRUCTIONS, &diag);
    if (whole) {
        study_add(&study, whole, &diag);
        fuzz_study(&study);
        /* Readers have faster paths for less detail. The second reading is a shard, too. */
        struct profile *brief = read_bytes(bytes, format_name, DETAIL_FUNCTIONS, &diag);
        if (brief)
            check_same_totals(whole, brief);
        if (brief && study_add(&study, brief, &diag))
            fuzz_study(&study);
    }
    study_free(&study);
    diag_free(&diag);
    return 0;
}
