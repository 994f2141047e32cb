#include "parsers/formats/valgrind/body.h"

#include "parsers/formats/valgrind/cost_lines.h"
#include "parsers/formats/valgrind/remarks.h"

#include <limits.h>

/* A key as take_key gives it. Shorter ones start with zeroes. */
#define KEY(a, b, c, d, e)                                                                         \
    ((uint64_t)(a) << 32 | (uint64_t)(b) << 24 | (uint64_t)(c) << 16 | (uint64_t)(d) << 8 |        \
     (uint64_t)(e))

static const struct name_key {
    uint64_t key;
    enum name_kind kind;
    enum slot slot;
} name_keys[] = {
    {KEY(0, 0, 0, 'f', 'i'), NAME_FILE, SLOT_FILE},
    {KEY(0, 0, 0, 'f', 'e'), NAME_FILE, SLOT_FILE},
    {KEY(0, 0, 'j', 'f', 'i'), NAME_FILE, SLOT_UNUSED},
    {KEY(0, 0, 'c', 'f', 'n'), NAME_FUNCTION, SLOT_CALLEE},
    {KEY(0, 0, 'c', 'f', 'i'), NAME_FILE, SLOT_CALLEE_FILE},
    {KEY(0, 0, 0, 'f', 'n'), NAME_FUNCTION, SLOT_FUNCTION},
    {KEY(0, 0, 0, 'f', 'l'), NAME_FILE, SLOT_HOME},
    {KEY(0, 0, 'c', 'f', 'l'), NAME_FILE, SLOT_CALLEE_FILE},
    {KEY(0, 0, 'c', 'o', 'b'), NAME_OBJECT, SLOT_CALLEE_OBJECT},
    {KEY(0, 0, 0, 'o', 'b'), NAME_OBJECT, SLOT_OBJECT},
    {KEY(0, 0, 'j', 'f', 'n'), NAME_FUNCTION, SLOT_UNUSED},
    {KEY(0, 'f', 'r', 'f', 'n'), NAME_FUNCTION, SLOT_UNUSED},
};

static bool is_lower(char c)
{
    return c >= 'a' && c <= 'z';
}

/* Takes "key=" as one word, which is quicker to compare than text. 0 if the line has none. */
static inline uint64_t take_key(const char **cursor)
{
    uint64_t key = 0;
    for (; is_lower(**cursor); ++*cursor)
        key = key << CHAR_BIT | (unsigned char)**cursor;
    return *(*cursor)++ == '=' ? key : 0;
}

static void start_function(struct body *body)
{
    /* Python's lsprofcalltree gives a function's file with "fi=". */
    if (body->fresh[SLOT_FILE] && body->header.writer == WRITER_OTHER)
        body->named[SLOT_HOME] = body->named[SLOT_FILE];
    if (body->header.writer != WRITER_CACHEGRIND)
        body->named[SLOT_FILE] = body->named[SLOT_HOME];
    cost_lines_forget_callee(body);
    body->function = NO_ID;
}

static void use_name(struct body *body, enum slot slot, const struct name *name)
{
    body->named[slot] = *name;
    body->fresh[slot] = true;
    if (slot == SLOT_FUNCTION) {
        start_function(body);
    } else if (slot == SLOT_HOME) {
        body->named[SLOT_FILE] = *name;
        /* Cachegrind does not say which of a function's files is its own. */
        if (body->header.writer == WRITER_CACHEGRIND)
            body->function = NO_ID;
    }
}

/* Consumes the line in which `at` lies, and gives the rest of it. */
static inline struct span take_rest(struct input *input, const char *at)
{
    struct span rest = {at, 0};
    input->next = at;
    input_line(input, &rest);
    return rest;
}

/* fn=(2) unfurl */
static bool read_name(struct body *body, const struct name_key *key, const char *at)
{
    struct input *input = body->reading->input;
    const char *end = at;
    const struct name *known = names_recall(&body->names, key->kind, &end);
    if (known) {
        input->next = end + 1;
        input->line++;
        use_name(body, key->slot, known);
        return true;
    }
    struct name name;
    if (!names_read(&body->names, &body->header, key->kind, take_rest(input, at), &name))
        return reading_bad_line(body->reading,
                                "no earlier line gives a name to this number; the file was edited, "
                                "or recorded with --mangle-names=no");
    use_name(body, key->slot, &name);
    return true;
}

static bool read_header_line(struct body *body, struct span line)
{
    if (!cost_lines_flush(body) || !header_read(&body->header, line))
        return false;
    if (!body->header.part.has_body) {
        body->function = NO_ID;
        body->base = (struct position){0};
    }
    return true;
}

/* The format lets a writer add header lines of its own. */
static bool is_other_header_line(struct span line)
{
    size_t size = 0;
    while (size < line.size && (is_letter(line.at[size]) || strchr("_-", line.at[size])))
        size++;
    return size && span_starts(span_from(line, size), ":");
}

static bool read_rare_line(struct body *body, struct span line)
{
    if (header_claims(&body->header, line))
        return read_header_line(body, line);
    /* rec=1, which --mangle-names=no writes in place of the suffix '2. */
    if (span_take(&line, "rec=")) {
        body->named[SLOT_FUNCTION].reentered = !span_is(line, "0");
        return true;
    }
    if (reading_is_prompt(line) || span_starts(line, "bb=") || span_starts(line, "ln="))
        return true;
    if (!is_other_header_line(line))
        return reading_bad_line(body->reading, "expected a name such as 'fn=main', or a cost line");
    if (body->header.part.has_body)
        reading_skip(body->reading, "it is not part of the format");
    return true;
}

static bool read_comment(struct body *body, struct span line)
{
    if (body->header.writer != WRITER_LINELIGHT || body->reading->input->unterminated ||
        !span_take(&line, REMARK))
        return true;
    if (span_starts(line, REMARK_FUNCTION))
        cost_lines_enter_function(body);
    return remark_read(&body->header, body->function, line);
}

static bool read_keyless_line(struct body *body, struct span line)
{
    if (!line.size)
        return true;
    if (line.at[0] == '#')
        return read_comment(body, line);
    if (body->awaited == AWAIT_CALL && !reading_is_prompt(line))
        return reading_bad_line(body->reading, "expected the cost of the call on the line before");
    return read_rare_line(body, line);
}

/* Reads the line at `input->next`, or a run of them. */
static bool read_next(struct body *body)
{
    struct input *input = body->reading->input;
    const char *start = input->next;
    if (body->header.in_command) {
        struct span rest = span_between(start, input->end), line;
        if (span_take_line(&rest, &line) && header_claims(&body->header, line))
            return read_header_line(body, take_rest(input, start));
    }
    if (!LIKELY(*start > ' '))
        input->next = start = scan_blanks(start);
    if (cost_line_starts(*start)) {
        bool in_run =
            body->awaited == AWAIT_SELF && body->profile->events.count && !input->unterminated;
        return in_run ? cost_lines_read_run(body)
                      : cost_line_read(body, take_rest(input, start).at);
    }

    const char *at = start;
    uint64_t key = body->awaited == AWAIT_CALL ? 0 : take_key(&at);
    bool conditional = key == KEY(0, 'j', 'c', 'n', 'd');
    if (conditional || key == KEY(0, 'j', 'u', 'm', 'p'))
        return cost_line_read_jump(body, take_rest(input, at).at, conditional);
    if (key == KEY('c', 'a', 'l', 'l', 's'))
        return cost_line_read_call(body, take_rest(input, at).at);
    for (size_t i = 0; i < COUNT_OF(name_keys); i++)
        if (key == name_keys[i].key)
            return read_name(body, &name_keys[i], at);
    return read_keyless_line(body, take_rest(input, start));
}

static bool read_lines(struct body *body)
{
    struct input *input = body->reading->input;
    while (input->next != input->end || input_refill(input))
        if (!read_next(body))
            return false;
    return !input->failed;
}

/* gperftools ends a caller's name at a blank, and then writes its calls as self cost. */
static void warn_of_split_names(const struct body *body)
{
    struct input *input = body->reading->input;
    ARRAY_EACH (call, body->calls.list) {
        if (!strchr(call->name, ' '))
            continue;
        diag_warning(input->diag, input->name, 0,
                     "gperftools miswrites names with a blank, such as '%s', so the total may be "
                     "too high; its --collapsed output is exact",
                     call->name);
        return;
    }
}

static bool finish(struct body *body)
{
    if (!cost_lines_flush(body) || !header_finish(&body->header))
        return false;
    if (body->awaited == AWAIT_CALL || body->fresh[SLOT_CALLEE] || body->fresh[SLOT_CALLEE_FILE])
        reading_cut_short(body->reading, "its last call has no cost line");
    /* These give every function a cost; Xdebug 2 writes that of {main} after its summary. */
    enum writer writer = body->header.writer;
    if ((writer == WRITER_XDEBUG || writer == WRITER_YAPPI || writer == WRITER_GPERFTOOLS) &&
        body->fresh[SLOT_FUNCTION])
        reading_cut_short(body->reading, "its last function has no cost line");
    if (writer == WRITER_GPERFTOOLS)
        warn_of_split_names(body);
    return calls_build_arcs(&body->calls, body->profile) ||
           reading_error(body->reading, OVERFLOW_CAUSE);
}

bool valgrind_read_counting(struct reading *reading, struct id_list *lines)
{
    struct body body = {
        .reading = reading, .profile = reading->profile, .lines = lines, .function = NO_ID};
    header_start(&body.header, reading);
    bool ok = read_lines(&body) && finish(&body);
    header_free(&body.header);
    names_free(&body.names);
    calls_free(&body.calls);
    free(body.starts.at);
    return ok;
}

bool valgrind_read(struct reading *reading)
{
    return valgrind_read_counting(reading, NULL);
}
