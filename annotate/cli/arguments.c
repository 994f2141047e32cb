#include "annotate/cli/arguments.h"

#include "parsers/base/buffer.h"
#include "parsers/text/nearest.h"

bool arguments_refuse(struct invocation *invocation, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *cause = arena_vprintf(&invocation->arena, format, arguments);
    va_end(arguments);
    return diag_error(invocation->diag, NULL, 0, "%s%s 'linelight %s --help'", cause,
                      span_ends(span_of(cause), "?") ? " See" : "; see", invocation->command->name);
}

static const struct option *find_option(struct invocation *invocation, struct span word)
{
    struct span name = word;
    bool is_long = span_take(&name, "--");
    struct nearest nearest = {.typed = is_long ? name : span_from(word, 1)};
    nearest_offer(&nearest, "help");
    for (const struct option *const *option = invocation->command->options; *option; option++) {
        if (is_long ? span_is(name, (*option)->name)
                    : word.at[1] == (*option)->letter && !span_is(nearest.typed, (*option)->name))
            return *option;
        nearest_offer(&nearest, (*option)->name);
    }
    if (nearest_is_close(&nearest))
        arguments_refuse(invocation, "unknown option '%.*s'; did you mean '--%s'?", SPAN_ARG(word),
                         nearest.best);
    else
        arguments_refuse(invocation, "unknown option '%.*s'", SPAN_ARG(word));
    return NULL;
}

static bool check_choice(struct invocation *invocation, struct given_option given)
{
    struct nearest nearest = {.typed = span_of(given.value)};
    AUTO(buffer) choices = {0};
    bool found = false;
    for (const char *const *choice = given.option->choices; *choice; choice++) {
        found = found || strcmp(*choice, given.value) == 0;
        nearest_offer(&nearest, *choice);
        buffer_printf(&choices, "%s%s", !choices.size ? "" : choice[1] ? ", " : " or ", *choice);
    }
    if (!found && nearest_is_close(&nearest))
        buffer_printf(&choices, "; did you mean '%s'?", nearest.best);
    if (!found)
        arguments_refuse(invocation, "--%s cannot be '%s': it takes %s", given.option->name,
                         given.value, buffer_string(&choices));
    return found;
}

/* --limit 5   --limit=5   -o FILE   -oFILE */
static bool take_option(struct invocation *invocation, char ***words)
{
    const char *word = *(*words)++;
    bool is_long = word[1] == '-';
    size_t name_size = is_long ? strcspn(word, "=") : strlen(word);
    struct given_option given = {find_option(invocation, (struct span){word, name_size}), NULL};
    if (!given.option)
        return false;
    if (is_long ? word[name_size] : word[2])
        given.value = is_long ? word + name_size + 1 : word + 2;
    if (given.value && !given.option->argument)
        return arguments_refuse(invocation, "--%s takes no value", given.option->name);
    if (!given.value && given.option->argument) {
        given.value = **words;
        if (!given.value)
            return arguments_refuse(invocation, "--%s needs %s", given.option->name,
                                    given.option->argument);
        (*words)++;
    }
    ARRAY_PUSH(invocation->options, given);
    return !given.value || !given.option->choices || check_choice(invocation, given);
}

static bool check_operands(struct invocation *invocation)
{
    const struct command *command = invocation->command;
    uint32_t count = invocation->operands.count;
    if (count < command->least_operands)
        return arguments_refuse(invocation, "%s needs %s", command->name, command->operands);
    if (command->most_operands && count > command->most_operands)
        return arguments_refuse(invocation, "%s takes %s, so '%s' is one too many", command->name,
                                command->operands, invocation->operands.at[command->most_operands]);
    return true;
}

bool arguments_parse(struct invocation *invocation, char **words, bool *wants_help)
{
    bool options_ended = false;
    while (*words) {
        struct span word = span_of(*words);
        if (options_ended || word.size < 2 || word.at[0] != '-') {
            ARRAY_PUSH(invocation->operands, *words++);
            options_ended = options_ended || invocation->command->operands_end_options;
        } else if (span_is(word, "--")) {
            options_ended = true;
            words++;
        } else if (span_is(word, "--help") || span_is(word, "-h")) {
            *wants_help = true;
            return true;
        } else if (!take_option(invocation, &words)) {
            return false;
        }
    }
    return check_operands(invocation);
}

bool argument_given(const struct invocation *invocation, const struct option *option)
{
    ARRAY_EACH (given, invocation->options)
        if (given->option == option)
            return true;
    return false;
}

const char *argument_value(const struct invocation *invocation, const struct option *option)
{
    const char *value = NULL;
    ARRAY_EACH (given, invocation->options)
        if (given->option == option)
            value = given->value;
    return value;
}

struct string_list argument_values(struct invocation *invocation, const struct option *option)
{
    struct string_list values = {
        .at = arena_alloc(&invocation->arena, invocation->options.count, sizeof *values.at)};
    ARRAY_EACH (given, invocation->options)
        if (given->option == option)
            values.at[values.count++] = given->value;
    return values;
}

unsigned argument_choice(const struct invocation *invocation, const struct option *option)
{
    const char *value = argument_value(invocation, option);
    unsigned position = 0;
    while (value && strcmp(option->choices[position], value) != 0)
        position++;
    return position;
}

bool argument_number(struct invocation *invocation, const struct option *option, uint32_t *number)
{
    const char *text = argument_value(invocation, option);
    uint64_t value;
    if (!text)
        return true;
    if (!span_to_unsigned(span_of(text), &value))
        return arguments_refuse(invocation, "--%s needs a whole number, not '%s'", option->name,
                                text);
    *number = (uint32_t)MIN(value, UINT32_MAX);
    return true;
}
