#include "annotate/export/json.h"

#include "annotate/render/records.h"
#include "annotate/symbols/names/demangle.h"
#include "parsers/model/vocabulary.h"

#include <inttypes.h>

enum {
    FORMAT_VERSION = 1,
};

/* Every value is written with a comma after it, and closing a container takes the last one back. */
static void put_key(struct buffer *out, const char *key)
{
    if (!key)
        return;
    buffer_add_char(out, '"');
    buffer_add_string(out, key);
    buffer_add_string(out, "\":");
}

static void put_word(struct buffer *out, const char *key, struct span word)
{
    put_key(out, key);
    buffer_add(out, word);
    buffer_add_char(out, ',');
}

static void put_decimal(struct buffer *out, const char *key, struct decimal number)
{
    char digits[DECIMAL_TEXT_SIZE];
    put_word(out, key, decimal_format(number, digits));
}

static void put_int(struct buffer *out, const char *key, int64_t number)
{
    put_decimal(out, key, (struct decimal){number, 0});
}

static void put_double(struct buffer *out, const char *key, double number)
{
    put_key(out, key);
    buffer_printf(out, __builtin_isfinite(number) ? "%.15g," : "null,", number);
}

static void put_bool(struct buffer *out, const char *key, bool truth)
{
    put_word(out, key, truth ? SPAN("true") : SPAN("false"));
}

static void put_span(struct buffer *out, const char *key, struct span text)
{
    put_key(out, key);
    records_json_string(out, text);
    buffer_add_char(out, ',');
}

/* What is unknown is null, whether the model has NULL or "" for it. */
static void put_text(struct buffer *out, const char *key, const char *text)
{
    if (text && *text)
        put_span(out, key, span_of(text));
    else
        put_word(out, key, SPAN("null"));
}

/* As text, since readers that hold numbers as doubles would round it. */
static void put_address(struct buffer *out, const char *key, uint64_t address)
{
    put_key(out, key);
    buffer_printf(out, "\"0x%" PRIx64 "\",", address);
}

static void start(struct buffer *out, const char *key, char bracket)
{
    put_key(out, key);
    buffer_add_char(out, bracket);
}

static void start_line(struct buffer *out, const char *key, char bracket)
{
    buffer_add_char(out, '\n');
    start(out, key, bracket);
}

static void end(struct buffer *out, char bracket)
{
    if (out->at[out->size - 1] == ',')
        out->size--;
    put_word(out, NULL, (struct span){&bracket, 1});
}

static void put_costs(struct buffer *out, const char *key, const struct profile *profile,
                      const struct costs *table, uint32_t row)
{
    start(out, key, '[');
    for (uint32_t i = 0; i < profile->events.count; i++)
        put_decimal(out, NULL,
                    (struct decimal){costs_read(table, row)[i], profile->events.at[i].scale});
    end(out, ']');
}

static void put_doubt(struct buffer *out, const struct profile *profile, uint32_t id)
{
    const struct doubt *doubt = &profile->doubts.at[id];
    put_text(out, "kind", doubt_words[doubt->kind]);
    put_text(out, "evidence", doubt->text);
    put_int(out, "count", (int64_t)doubt->count);
    put_int(out, "whole", (int64_t)doubt->whole);
}

static void put_fact(struct buffer *out, const struct profile *profile, uint32_t id)
{
    const struct fact *fact = &profile->facts.at[id];
    put_text(out, "key", fact->key);
    put_text(out, "value", fact->value);
    put_int(out, "run", fact->run);
}

static void put_event(struct buffer *out, const struct profile *profile, uint32_t id)
{
    const struct event *event = &profile->events.at[id];
    put_text(out, "name", event->name);
    put_text(out, "unit", event->unit);
    put_text(out, "kind", event_kind_words[event->kind]);
    put_decimal(out, "total", (struct decimal){event->total, event->scale});
    if (event->sample_counter != NO_ID)
        put_int(out, "sample_counter", event->sample_counter);
    if (event->period > 0)
        put_double(out, "period", event->period);
    if (event->hidden)
        put_bool(out, "hidden", true);
}

static void put_object(struct buffer *out, const struct profile *profile, uint32_t id)
{
    put_text(out, "path", profile->objects.at[id].path);
    put_text(out, "build_id", profile->objects.at[id].build_id);
}

static void put_file(struct buffer *out, const struct profile *profile, uint32_t id)
{
    const struct source_file *file = &profile->files.at[id];
    put_text(out, "path", file->path);
    put_text(out, "state", source_state_words[file->state]);
    put_text(out, "problem", file->problem);
    if (file->state != SOURCE_FOUND)
        return;
    put_text(out, "found_as", file->found_as);
    put_int(out, "lines_above", file->lines_above);
    put_span(out, "text", file->text);
}

static void put_function(struct buffer *out, const struct profile *profile, uint32_t id)
{
    const struct function *function = &profile->functions.at[id];
    struct arena arena = {0};
    put_text(out, "name", name_readable(&arena, function->name));
    put_text(out, "raw_name", function->name);
    put_int(out, "file", function->file);
    put_int(out, "line", function->line);
    put_int(out, "object", function->object);
    if (profile->stated_inclusive.rows)
        put_costs(out, "stated_inclusive", profile, &profile->stated_inclusive, id);
    arena_free(&arena);
}

static void put_location(struct buffer *out, const struct profile *profile, uint32_t id)
{
    static const char *const address_keys[] = {
        [ADDRESS_LINKED] = "address",
        [ADDRESS_FILE_OFFSET] = "file_offset",
        [ADDRESS_RUN_TIME] = "run_time_address",
        [ADDRESS_EITHER] = "raw_address",
    };
    const struct location *location = &profile->locations.at[id];
    put_int(out, "function", location->function);
    put_int(out, "file", location->file);
    put_int(out, "line", location->line);
    if (location->inlined_at != UNKNOWN)
        put_int(out, "inlined_at", location->inlined_at);
    if (location->address_kind != ADDRESS_NONE)
        put_address(out, address_keys[location->address_kind], location->address);
    if (location->flags & LOCATION_HAS_SYMBOL_OFFSET)
        put_int(out, "symbol_offset", location->symbol_offset);
    if (location->flags & LOCATION_RETURN_ADDRESS)
        put_bool(out, "return_address", true);
    if (location->flags & LOCATION_REENTERED)
        put_bool(out, "reentered", true);
    put_costs(out, "self", profile, &profile->self, id);
}

static void put_arc(struct buffer *out, const struct profile *profile, uint32_t id)
{
    const struct arc *arc = &profile->arcs.at[id];
    put_int(out, "site", arc->site);
    put_int(out, "callee", arc->callee);
    put_int(out, "count", arc->count);
    if (arc->reenters)
        put_bool(out, "reenters", true);
    if (profile->arc_costs.rows)
        put_costs(out, "inclusive", profile, &profile->arc_costs, id);
}

static void put_stack(struct buffer *out, const struct profile *profile, uint32_t id)
{
    struct stack stack = profile->stacks.at[id];
    start(out, "frames", '[');
    for (uint32_t i = 0; i < stack.depth; i++)
        put_int(out, NULL, profile->frames.at[stack.first + i]);
    end(out, ']');
    put_costs(out, "costs", profile, &profile->stack_costs, id);
}

static void put_jump(struct buffer *out, const struct profile *profile, uint32_t id)
{
    const struct jump *jump = &profile->jumps.at[id];
    put_int(out, "site", jump->site);
    put_address(out, "target", jump->target);
    put_bool(out, "conditional", jump->conditional);
    put_int(out, "executed", jump->executed);
    put_int(out, "taken", jump->taken);
}

static void put_instruction(struct buffer *out, const struct profile *profile, uint32_t id)
{
    const struct instruction *instruction = &profile->instructions.at[id];
    put_int(out, "object", instruction->object);
    put_address(out, "address", instruction->address);
    put_text(out, "text", instruction->text);
}

static void put_counter(struct buffer *out, const struct profile *profile, uint32_t id)
{
    const struct counter *counter = &profile->counters.at[id];
    put_int(out, "run", counter->run);
    put_text(out, "name", counter->name);
    put_text(out, "unit", counter->unit);
    put_text(out, "state", counter_state_words[counter->state]);
    if (counter->state != COUNTER_COUNTED)
        return;
    put_decimal(out, "value", counter->value);
    put_double(out, "running_percent", counter->running_percent);
}

static void put_profile(struct buffer *out, const struct profile *profile)
{
    const struct {
        const char *key;
        uint32_t count;
        void (*put)(struct buffer *out, const struct profile *profile, uint32_t id);
    } tables[] = {
        {"doubts", profile->doubts.count, put_doubt},
        {"facts", profile->facts.count, put_fact},
        {"events", profile->events.count, put_event},
        {"objects", profile->objects.count, put_object},
        {"files", profile->files.count, put_file},
        {"functions", profile->functions.count, put_function},
        {"locations", profile->locations.count, put_location},
        {"arcs", profile->arcs.count, put_arc},
        {"stacks", profile->stacks.count, put_stack},
        {"jumps", profile->jumps.count, put_jump},
        {"instructions", profile->instructions.count, put_instruction},
        {"counters", profile->counters.count, put_counter},
    };
    start_line(out, NULL, '{');
    put_text(out, "tool", profile->producer->name);
    put_text(out, "partial", profile_partial(profile));
    put_int(out, "skipped_lines", (int64_t)profile_skipped_lines(profile));
    put_bool(out, "inclusive_is_estimated", profile->inclusive_is_estimated);
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        start_line(out, tables[i].key, '[');
        for (uint32_t id = 0; id < tables[i].count; id++) {
            start_line(out, NULL, '{');
            tables[i].put(out, profile, id);
            end(out, '}');
        }
        end(out, ']');
    }
    end(out, '}');
}

static void put_provenance(struct buffer *out, const struct study *study)
{
    const struct provenance *provenance = &study->provenance;
    start_line(out, "provenance", '{');
    put_text(out, "label", provenance->label);
    put_text(out, "date", provenance->date);
    put_text(out, "command", provenance->command);
    put_text(out, "cpu", provenance->cpu);
    put_text(out, "commit", provenance->commit);
    if (provenance->commit)
        put_bool(out, "dirty", provenance->dirty);
    if (provenance->has_exit_status)
        put_int(out, "exit_status", provenance->exit_status);
    start(out, "tool_versions", '{');
    for (size_t i = 0; producer_at(i); i++)
        if (study_version(study, producer_at(i)))
            put_text(out, producer_at(i)->name, study_version(study, producer_at(i)));
    end(out, '}');
    end(out, '}');
}

static void put_timing(struct buffer *out, const struct timing *timing)
{
    start_line(out, NULL, '{');
    put_text(out, "label", timing->label);
    put_text(out, "clock", clock_words[timing->clock]);
    put_double(out, "ms", timing->ms);
    put_double(out, "resolution_ms", timing->resolution_ms);
    put_int(out, "runs", timing->runs);
    put_double(out, "stddev_ms", timing->stddev_ms);
    end(out, '}');
}

void export_json(const struct study *study, struct buffer *out)
{
    start(out, NULL, '{');
    put_text(out, "format", "linelight-model");
    put_int(out, "version", FORMAT_VERSION);
    put_text(out, "notes", study->notes);
    put_provenance(out, study);
    start_line(out, "timings", '[');
    ARRAY_EACH (timing, study->timings)
        put_timing(out, timing);
    end(out, ']');
    start_line(out, "profiles", '[');
    ARRAY_EACH (profile, study->profiles)
        put_profile(out, *profile);
    end(out, ']');
    end(out, '}');
    out->at[out->size - 1] = '\n';
}
