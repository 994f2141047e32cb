#include "parsers/formats/timings/json.h"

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

/* 1: {"command": "./sort", "times": [0.0149, 0.0117], "exit_codes": [0, 0]}
 * 2: {"command": "./sort", "measurements": [
 *        {"time_wall_clock": {"value": 0.0149, "unit": "second"}, "exit_code": 0}]} */
static bool read_hyperfine(struct timings_reader *reader, const json_t *result)
{
    const char *label = text_at(result, text_at(result, "name") ? "name" : "command");
    const json_t *times = json_object_get(result, "times");
    const json_t *runs = times ? times : json_object_get(result, "measurements");
    if (!label || !json_array_size(runs))
        return timings_error(reader, "a result lacks its \"command\" or its \"times\"");
    bool has_failed = false;
    for (size_t i = 0; i < json_array_size(runs); i++) {
        const json_t *run = json_array_get(runs, i),
                     *wall = json_object_get(run, "time_wall_clock");
        const json_t *code = times ? json_array_get(json_object_get(result, "exit_codes"), i)
                                   : json_object_get(run, "exit_code");
        has_failed |= code && (!json_is_integer(code) || json_integer_value(code));
        double unit_ms = times ? MS_PER_SECOND : unit_length(span_of(text_at(wall, "unit")));
        if (unit_ms == 0)
            return timings_error(reader, "'%s' has no \"time_wall_clock\" in a known unit", label);
        if (!add_run(reader, label, TIMING_CLOCK_WALL, times ? run : json_object_get(wall, "value"),
                     unit_ms))
            return false;
    }
    if (has_failed)
        timings_warn(reader, "'%s' failed in some runs, so its time may mean little", label);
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
        reader->entries.at[reader->entries.count - 1].timing.runs =
            span_is(name, "mean") ? runs : TIMING_MEDIAN;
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

/* The document starts a line, and may follow other output. */
static struct span find_document(struct span text)
{
    for (struct span rest = text, line; span_take_line(&rest, &line);)
        if (span_starts(span_trim_left(line), "{"))
            return span_between(line.at, span_end(text));
    return span_from(text, text.size);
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

static bool read_documents(struct timings_reader *reader, const char *key,
                           bool (*read)(struct timings_reader *reader, const json_t *item))
{
    struct span text = with_finite_numbers(&reader->arena, reader->text);
    for (struct span rest = find_document(text); rest.size; rest = find_document(rest)) {
        json_error_t error;
        json_t *document =
            json_loadb(rest.at, rest.size, JSON_DISABLE_EOF_CHECK | JSON_ALLOW_NUL, &error);
        if (!document) {
            reader->line = lines_before(text, rest.at) + (uint64_t)MAX(error.line, 1);
            return timings_error(reader, "bad JSON (%s); was the file cut short?", error.text);
        }
        const json_t *list = json_object_get(document, key);
        bool ok = true;
        for (size_t i = 0; ok && i < json_array_size(list); i++)
            ok = read(reader, json_array_get(list, i));
        json_decref(document);
        if (!ok)
            return false;
        rest = span_from(rest, (size_t)error.position);
    }
    return true;
}

bool timings_read_hyperfine_json(struct timings_reader *reader)
{
    return read_documents(reader, "results", read_hyperfine);
}

bool timings_read_benchmark_json(struct timings_reader *reader)
{
    return read_documents(reader, "benchmarks", read_benchmark);
}
