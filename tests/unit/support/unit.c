#include "tests/unit/support/unit.h"

#include "annotate/load/formats.h"

struct profile *read_text(const char *text, struct diag *diag)
{
    struct input *input = input_from_memory(span_of(text), "text", diag);
    struct profile *profile =
        formats_read(input, (struct format_request){.detail = DETAIL_INSTRUCTIONS});
    input_close(input);
    return profile;
}

static uint32_t event_named(const struct profile *profile, const char *name)
{
    uint32_t event = profile_find_event(profile, span_of(name));
    assert_int_not_equal(event, NO_ID);
    return event;
}

int64_t total_of(const struct profile *profile, const char *event)
{
    return profile->events.at[event_named(profile, event)].total;
}

int64_t function_self(const struct profile *profile, const char *event, const char *name)
{
    uint32_t column = event_named(profile, event);
    int64_t sum = 0;
    for (uint32_t i = 0; i < profile->self.rows; i++)
        if (strcmp(profile->functions.at[profile_outermost(profile, i)->function].name, name) == 0)
            sum += costs_read(&profile->self, i)[column];
    return sum;
}

int64_t line_self(const struct profile *profile, const char *event, const char *path, uint32_t line)
{
    uint32_t column = event_named(profile, event);
    int64_t sum = 0;
    for (uint32_t i = 0; i < profile->self.rows; i++) {
        const struct location *location = &profile->locations.at[i];
        if (location->line == line && strcmp(profile->files.at[location->file].path, path) == 0)
            sum += costs_read(&profile->self, i)[column];
    }
    return sum;
}

bool was_reported(const struct diag *diag, const char *text)
{
    ARRAY_EACH (message, diag->messages)
        if (strstr(message->text, text))
            return true;
    return false;
}

void assert_span_is(struct span actual, const char *expected)
{
    struct arena arena = {0};
    assert_string_equal(arena_copy(&arena, actual), expected);
    arena_free(&arena);
}
