/* The JSON of hyperfine and of Google Benchmark. */
#include "parsers/formats/timings/entries.h"

#include <jansson.h>

static const char *text_at(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static double number_at(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

static bool add_run(struct timings_reader *reader, const char *label, enum timing_clock clock,
                    const json_t *number, double unit_ms)
{
    if (!json_is_number(number) || json_number_value(number) < 0)
        return timings_error(reader, "a time of '%s' is missing, negative or not a number", label);
    timings_add(reader, span_of(label), clock,
                (struct duration){.amount = json_number_value(number) * unit_ms});
    return true;
}

static struct timing *last_timing(struct timings_reader *reader)
{
    return &reader->entries.at[reader->entries.count - 1].timing;
}

static void warn_of_failures(struct timings_reader *reader, const char *label, const json_t *codes)
{
    for (size_t i = 0; i < json_array_size(codes); i++) {
        const json_t *code = json_array_get(codes, i);
        if (!json_is_integer(code) || json_integer_value(code)) {
            timings_warn(reader, "'%s' failed in some runs, so its time may mean little", label);
            return;
        }
    }
}

/* {"command": "./sort", "mean": 0.0128, "stddev": 0.0018, "times": [0.0149, 0.0117]} */
static bool read_hyperfine(struct timings_reader *reader, const json_t *result)
{
    const char *label = text_at(result, "command");
    const json_t *times = json_object_get(result, "times");
    if (!label || !json_array_size(times))
        return timings_error(reader, "a result lacks its \"command\" or its \"times\"");
    warn_of_failures(reader, label, json_object_get(result, "exit_codes"));
    for (size_t i = 0; i < json_array_size(times); i++)
        if (!add_run(reader, label, TIMING_CLOCK_WALL, json_array_get(times, i), MS_PER_SECOND))
            return false;
    return true;
}

bool timings_is_aggregate(struct span name)
{
    static const char *const endings[] = {"_mean", "_median", "_stddev", "_cv", "_BigO", "_RMS"};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (span_ends(name, endings[i]))
            return true;
    return false;
}

/* With --benchmark_report_aggregates_only, the mean, median and deviation are all there is. */
static bool read_aggregate(struct timings_reader *reader, const json_t *benchmark,
                           const char *label, double unit_ms)
{
    static const char *const keys[] = {
        [TIMING_CLOCK_WALL] = "real_time", [TIMING_CLOCK_CPU] = "cpu_time"};
    struct span name = span_of(text_at(benchmark, "aggregate_name"));
    for (uint32_t i = reader->entries.count; i-- > 0;) {
        struct timing *earlier = &reader->entries.at[i].timing;
        if (strcmp(earlier->label, label) != 0)
            break;
        if (earlier->runs == 1)
            return true;
        if (earlier->runs != TIMING_MEDIAN && span_is(name, "stddev"))
            earlier->stddev_ms = number_at(benchmark, keys[earlier->clock]) * unit_ms;
    }
    if (!span_is(name, "mean") && !span_is(name, "median"))
        return true;
    double repetitions = number_at(benchmark, "repetitions");
    uint32_t runs = repetitions >= 2 && repetitions < TIMING_UNCOUNTED ? (uint32_t)repetitions
                                                                       : TIMING_UNCOUNTED;
    for (enum timing_clock clock = TIMING_CLOCK_WALL; clock <= TIMING_CLOCK_CPU; clock++) {
        if (!add_run(reader, label, clock, json_object_get(benchmark, keys[clock]), unit_ms))
            return false;
        last_timing(reader)->runs = span_is(name, "mean") ? runs : TIMING_MEDIAN;
    }
    return true;
}

/* {"name": "BM_Sum/100", "run_type": "iteration", "real_time": 133.0, "cpu_time": 78.3,
 *  "time_unit": "ns"} */
static bool read_benchmark(struct timings_reader *reader, const json_t *benchmark)
{
    const char *label = text_at(benchmark, text_at(benchmark, "run_name") ? "run_name" : "name");
    if (!label)
        return timings_error(reader, "a benchmark lacks its \"name\"");
    if (json_is_true(json_object_get(benchmark, "error_occurred")) ||
        json_is_true(json_object_get(benchmark, "skipped"))) {
        if (number_at(benchmark, "repetition_index") == 0)
            timings_warn(reader, "left out '%s', which failed or was skipped", label);
        return true;
    }
    double unit_ms = unit_length(span_of(text_at(benchmark, "time_unit")));
    if (span_is(span_of(text_at(benchmark, "run_type")), "aggregate"))
        return unit_ms == 0 || read_aggregate(reader, benchmark, label, unit_ms);
    if (!text_at(benchmark, "run_type") && timings_is_aggregate(span_of(label)))
        return true;
    if (unit_ms == 0)
        return timings_error(reader, "'%s' has no known \"time_unit\"", label);
    return add_run(reader, label, TIMING_CLOCK_WALL, json_object_get(benchmark, "real_time"),
                   unit_ms) &&
           add_run(reader, label, TIMING_CLOCK_CPU, json_object_get(benchmark, "cpu_time"),
                   unit_ms);
}

static bool read_document(struct timings_reader *reader, const json_t *document)
{
    const json_t *results = json_object_get(document, "results");
    const json_t *list = results ? results : json_object_get(document, "benchmarks");
    for (size_t i = 0; i < json_array_size(list); i++)
        if (!(results ? read_hyperfine : read_benchmark)(reader, json_array_get(list, i)))
            return false;
    return true;
}

/* The document starts a line, and may follow other output. */
static struct span find_document(struct span text)
{
    for (struct span rest = text, line; span_take_line(&rest, &line);)
        if (span_starts(span_trim_left(line), "{"))
            return span_between(line.at, span_end(text));
    return span_from(text, text.size);
}

bool timings_is_json(struct span text)
{
    text = find_document(text);
    return (span_contains(text, "\"results\"") && span_contains(text, "\"command\"")) ||
           (span_contains(text, "\"benchmarks\"") &&
            (span_contains(text, "\"real_time\"") || span_contains(text, "\"context\"")));
}

/* Google Benchmark writes NaN and Infinity for counters, which JSON does not have. */
static struct span with_finite_numbers(struct arena *arena, struct span text)
{
    static const char *const spellings[] = {": NaN", ": -NaN", ": Infinity", ": -Infinity"};
    char *copy = arena_copy(arena, text);
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        size_t size = strlen(spellings[i]);
        for (char *at = copy; (at = strstr(at, spellings[i])); at += size) {
            if (!strchr(",\n", at[size]))
                continue;
            memset(at + 1, ' ', size - 1);
            at[1] = at[2] = '"';
        }
    }
    return (struct span){copy, text.size};
}

static uint64_t lines_before(struct span text, const char *place)
{
    uint64_t count = 0;
    for (const char *at = text.at; at < place; at++)
        count += *at == '\n';
    return count;
}

bool timings_read_json(struct timings_reader *reader)
{
    reader->is_sure = true;
    struct span text = with_finite_numbers(&reader->arena, reader->text);
    for (struct span rest = find_document(text); rest.size; rest = find_document(rest)) {
        json_error_t error;
        json_t *document =
            json_loadb(rest.at, rest.size, JSON_DISABLE_EOF_CHECK | JSON_ALLOW_NUL, &error);
        if (!document) {
            reader->line = lines_before(text, rest.at) + (uint64_t)MAX(error.line, 1);
            return timings_error(reader, "bad JSON (%s); was the file cut short?", error.text);
        }
        bool ok = read_document(reader, document);
        json_decref(document);
        if (!ok)
            return false;
        rest = span_from(rest, (size_t)error.position);
    }
    return true;
}
