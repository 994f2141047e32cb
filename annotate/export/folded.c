#include "annotate/export/folded.h"

struct folded_line {
    struct span stack;
    int64_t cost;
};

struct folding {
    const struct profile *profile;
    struct strings stacks;
    ARRAY(struct folded_line) lines; /* By id in `stacks`, until they are sorted. */
    struct id_list functions;        /* Of the stack at hand, innermost first. */
    struct buffer text;
};

/* The format has no escapes. */
static void add_name(struct buffer *text, const char *name)
{
    size_t start = text->size;
    buffer_add_string(text, *name ? name : "[unknown]");
    for (size_t i = start; i < text->size; i++) {
        if (text->at[i] == ';')
            text->at[i] = ':';
        else if ((unsigned char)text->at[i] < ' ')
            text->at[i] = ' ';
    }
}

/* Empties `functions`. */
static void add_line(struct folding *folding, int64_t cost)
{
    folding->text.size = 0;
    while (folding->functions.count) {
        uint32_t function = folding->functions.at[--folding->functions.count];
        add_name(&folding->text, folding->profile->functions.at[function].name);
        if (folding->functions.count)
            buffer_add_char(&folding->text, ';');
    }
    uint32_t id = strings_id(&folding->stacks, buffer_span(&folding->text));
    if (id == folding->lines.count)
        ARRAY_PUSH(folding->lines, (struct folded_line){folding->stacks.texts.at[id], 0});
    folding->lines.at[id].cost += cost;
}

static void add_stack(struct folding *folding, struct stack stack, int64_t cost)
{
    const struct profile *profile = folding->profile;
    for (uint32_t i = 0; i < stack.depth; i++) {
        uint32_t location = profile->frames.at[stack.first + i];
        do {
            ARRAY_PUSH(folding->functions, profile->locations.at[location].function);
            location = profile->locations.at[location].inlined_at;
        } while (location != UNKNOWN);
    }
    add_line(folding, cost);
}

static void fold(struct folding *folding, uint32_t event)
{
    const struct profile *profile = folding->profile;
    int64_t *in_stacks = memory_zeroed(profile->locations.count, sizeof *in_stacks);
    for (uint32_t id = 0; id < profile->stacks.count; id++) {
        int64_t cost = costs_read(&profile->stack_costs, id)[event];
        if (!cost)
            continue;
        add_stack(folding, profile->stacks.at[id], cost);
        in_stacks[profile->frames.at[profile->stacks.at[id].first]] += cost;
    }
    for (uint32_t location = 0; location < profile->locations.count; location++) {
        int64_t rest = costs_read(&profile->self, location)[event] - in_stacks[location];
        if (!rest)
            continue;
        ARRAY_PUSH(folding->functions, profile_outermost(profile, location)->function);
        add_line(folding, rest);
    }
    free(in_stacks);
}

static int compare_lines(const void *a, const void *b)
{
    const struct folded_line *left = a, *right = b;
    return strcmp(left->stack.at, right->stack.at);
}

bool export_folded(const struct profile *profile, uint32_t event, struct buffer *out)
{
    if (event >= profile->events.count)
        return false;
    struct folding folding = {.profile = profile};
    fold(&folding, event);
    ARRAY_SORT(folding.lines, compare_lines);
    ARRAY_EACH (line, folding.lines) {
        if (!line->cost)
            continue;
        char digits[DECIMAL_TEXT_SIZE];
        struct decimal cost = {line->cost, profile->events.at[event].scale};
        buffer_add(out, line->stack);
        buffer_printf(out, " %s\n", decimal_format(cost, digits).at);
    }
    strings_free(&folding.stacks);
    free(folding.lines.at);
    free(folding.functions.at);
    buffer_free(&folding.text);
    return true;
}
