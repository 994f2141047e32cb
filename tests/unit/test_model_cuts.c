/* Cuts each sample file at every byte. Less cost with no message is allowed only where what is
 * left could be a whole file. */
#include "tests/unit/support/unit.h"

#include "annotate/analysis/tally/tables.h"
#include "annotate/load/formats.h"
#include "parsers/base/buffer.h"

#include <glob.h>

struct outcome {
    bool refused, warned;
    double sum; /* Of every total and counter. */
    const struct producer *producer;
};

static struct outcome outcome_of(struct span text)
{
    struct diag diag = {0};
    struct input *input = input_from_memory(text, "cut", &diag);
    struct profile *profile = formats_read(input, (struct format_request){.detail = DETAIL_LINES});
    input_close(input);
    struct outcome outcome = {.refused = !profile, .warned = diag.warnings > 0};
    assert_int_equal(outcome.refused, diag.errors > 0);
    if (profile) {
        assert_true(outcome.warned ||
                    !(profile_partial(profile) || profile_skipped_lines(profile)));
        outcome.producer = profile->producer;
        ARRAY_EACH (event, profile->events)
            outcome.sum += decimal_to_double((struct decimal){event->total, event->scale});
        ARRAY_EACH (counter, profile->counters)
            outcome.sum += decimal_to_double(counter->value);
        struct study study = {0};
        assert_true(study_add(&study, profile, &diag));
        tally_free(tally_new(&study, TALLY_GROUPS | TALLY_CALLS));
        study_free(&study);
    }
    diag_free(&diag);
    return outcome;
}

/* If the whole file has the sign, its writer always puts the closing text after the costs. */
static const struct {
    const char *sign, *closing;
} closings[] = {
    {"creator: callgrind", "\ntotals:"},
    {"creator: xdebug", "\nsummary:"},
    {"Call graph", "Call graph"},
    {"seconds time elapsed", "seconds time elapsed"},
};

static bool could_be_whole(struct span whole, size_t size, struct outcome outcome)
{
    struct span cut = span_head(whole, size);
    for (size_t i = 0; i < COUNT_OF(closings); i++)
        if (span_contains(whole, closings[i].sign) && !span_contains(cut, closings[i].closing))
            return false;
    /* Its last line must parse, so ending that line makes no difference. */
    struct buffer ended = {0};
    buffer_printf(&ended, "%.*s\n", SPAN_ARG(cut));
    struct outcome other = outcome_of(buffer_span(&ended));
    buffer_free(&ended);
    return outcome.producer != producer_named("cachegrind") && !other.refused &&
           other.sum == outcome.sum;
}

static void cut_everywhere(const char *path)
{
    struct diag diag = {0};
    struct input *input = input_open(path, &diag);
    assert_non_null(input);
    struct span whole = input_peek(input);
    struct outcome expected = outcome_of(whole);
    assert_false(expected.refused);
    for (size_t size = 0; size < whole.size; size++) {
        struct outcome outcome = outcome_of(span_head(whole, size));
        /* The commands warn of a profile with no cost. */
        bool noticed = outcome.refused || outcome.warned || outcome.sum == 0;
        if (!noticed && outcome.sum != expected.sum && !could_be_whole(whole, size, outcome))
            fail_msg("%s passes for whole when cut to %zu bytes", path, size);
    }
    input_close(input);
}

static void no_cut_that_shows_goes_unnoticed(void **state)
{
    (void)state;
    glob_t cases;
    assert_int_equal(glob("tests/fixtures/cases/*/*", 0, NULL, &cases), 0);
    for (size_t i = 0; i < cases.gl_pathc; i++)
        cut_everywhere(cases.gl_pathv[i]);
    globfree(&cases);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_cut_that_shows_goes_unnoticed)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
