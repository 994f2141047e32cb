#include "parsers/formats/timings/entries.h"

void timings_warn(struct timings_reader *reader, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_vprintf(&reader->arena, format, arguments);
    va_end(arguments);
    ARRAY_PUSH(reader->warnings, (struct timings_remark){reader->line, text});
}

bool timings_settle(struct timings_reader *reader, struct duration *duration)
{
    reader->shows_point = reader->shows_point || duration->mark == '.';
    reader->shows_comma = reader->shows_comma || duration->mark == ',';
    struct timings_remark *doubt =
        duration->doubtful == '.' ? &reader->doubtful_point : &reader->doubtful_comma;
    if (duration->doubtful && !doubt->text)
        *doubt = (struct timings_remark){reader->line, arena_copy(&reader->arena, duration->text)};
    if (duration->has_unit)
        return true;
    if (reader->unit_ms == 0)
        return timings_error(reader,
                             "'%.*s' has no unit; print one, or if it is a time, give 'linelight "
                             "timings' --unit ns, us, ms or s",
                             SPAN_ARG(duration->text));
    duration_give_unit(duration, reader->unit_ms);
    duration->unit_is_assumed = true;
    return true;
}

struct timing_entry *timings_add(struct timings_reader *reader, struct span label,
                                 enum timing_clock clock, struct duration duration)
{
    struct timing timing = {
        .label = label.size ? arena_copy(&reader->arena, label) : reader->options.name,
        .clock = clock,
        .ms = duration.amount,
        .resolution_ms = duration.step,
        .runs = 1,
    };
    ARRAY_PUSH(reader->entries,
               (struct timing_entry){.timing = timing, .had_no_unit = duration.unit_is_assumed});
    return &reader->entries.at[reader->entries.count - 1];
}
