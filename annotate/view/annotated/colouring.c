#include "annotate/view/annotated/colouring.h"

struct colouring colouring_start(const char *path, const struct text_lines *text)
{
    struct colouring colouring = {.text = text};
    ARRAY_PUSH(colouring.states, highlight_start(path));
    return colouring;
}

void colouring_free(struct colouring *colouring)
{
    free(colouring->states.at);
    free(colouring->tokens.at);
}

/* Lines that come in order are read only once. */
static void split(struct colouring *colouring, const struct annotated_line *line)
{
    const struct text_lines *text = colouring->text;
    uint32_t row = line->in_text ? line->number - text->first : 0;
    for (uint32_t next = colouring->states.count - 1; line->in_text && next <= row; next++) {
        struct highlighter state = colouring->states.at[next];
        highlight_line(&state, text->lines.at[next], &colouring->tokens);
        ARRAY_PUSH(colouring->states, state);
        if (next == row && line->text.size == text->lines.at[row].size)
            return;
    }
    struct highlighter state = colouring->states.at[row];
    highlight_line(&state, line->text, &colouring->tokens);
}

static bool splits_word(struct span line, const char *at)
{
    return at > line.at && at < span_end(line) && is_word_character(at[-1]) &&
           is_word_character(*at);
}

static void add_token(struct value *list, enum token_kind kind, struct span text, bool edited)
{
    if (!text.size)
        return;
    struct value *token = value_add_object(list, NULL);
    value_add_text(token, "kind", kind == TOKEN_PLAIN ? "" : token_kind_name(kind));
    value_add_span(token, "text", text);
    token->members.last->is_source = true;
    if (edited)
        value_add_bool(token, "edited", true);
}

void colouring_add(struct value *to, struct colouring *colouring, const struct annotated_line *line,
                   struct span edit)
{
    edit = edit.at ? edit : span_head(line->text, 0);
    const char *from = edit.at, *until = span_end(edit);
    while (splits_word(line->text, from))
        from--;
    while (splits_word(line->text, until))
        until++;
    split(colouring, line);
    struct value *list = value_add_list(to, "tokens");
    ARRAY_EACH (token, colouring->tokens) {
        const char *start = token->text.at, *end = span_end(token->text);
        const char *first = MIN(MAX(from, start), end), *last = MIN(MAX(until, start), end);
        if (last > start) {
            add_token(list, token->kind, span_between(start, first), false);
            add_token(list, token->kind, span_between(first, last), true);
        }
        add_token(list, token->kind, span_between(last, end), false);
    }
}
