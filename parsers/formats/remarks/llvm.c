#include "parsers/formats/remarks/llvm.h"

#include "parsers/formats/reading.h"

#include <yaml.h>

#define COMPILER "LLVM"

enum {
    MOST_DEPTH = 16,
    MOST_RECORD_BYTES = 16 << 20,
};

enum field {
    FIELD_TAG,
    FIELD_PASS,
    FIELD_NAME,
    FIELD_FUNCTION,
    FIELD_FILE,
    FIELD_LINE,
    FIELD_COLUMN,
    FIELD_CALLEE,
    FIELD_MESSAGE,
    FIELDS,
};

/* An open mapping or sequence. */
struct level {
    bool is_mapping, has_key;
    char key[16]; /* Ours are shorter. */
};

struct llvm_reader {
    struct input *input;
    struct remarks *remarks;
    struct buffer line;
    size_t line_given;
    uint64_t record_line;
    size_t record_bytes;
    bool exhausted, ends_whole;

    struct level levels[MOST_DEPTH];
    unsigned depth;
    struct buffer fields[FIELDS];
    struct remark analysis; /* The cause of the miss that is to come, if it has a `detail`. */
};

static bool opens_record(struct span line)
{
    return span_take(&line, "--- !") &&
           (span_starts(line, "Passed") || span_starts(line, "Missed") ||
            span_starts(line, "Analysis") || span_starts(line, "Failure"));
}

bool llvm_remarks_recognise(struct span start)
{
    enum {
        MOST_LINES_BEFORE = 20
    };
    struct span line;
    for (int i = 0; i < MOST_LINES_BEFORE && span_take_line(&start, &line); i++)
        if (opens_record(line))
            return true;
    return false;
}

/* Between records there may be a title or a prompt, which is given as an empty line. */
static bool next_line(struct llvm_reader *reader)
{
    struct span line;
    if (!input_line(reader->input, &line))
        return !(reader->exhausted = true);
    bool opens = span_starts(line, "---");
    if (!opens && reader->ends_whole && (!reader->record_bytes || reading_is_prompt(line)))
        line.size = 0;
    if (span_trim(line).size && !span_starts(line, "#")) {
        reader->ends_whole = span_is(span_trim_right(line), "...");
        reader->record_bytes = (opens ? 0 : reader->record_bytes) + line.size;
    }
    reader->line.size = reader->line_given = 0;
    buffer_add(&reader->line, line);
    buffer_add_char(&reader->line, '\n');
    return true;
}

static int feed(void *context, unsigned char *into, size_t room, size_t *given)
{
    struct llvm_reader *reader = context;
    *given = 0;
    if (reader->line_given == reader->line.size && !next_line(reader))
        return 1;
    struct span piece = span_head(span_from(buffer_span(&reader->line), reader->line_given), room);
    memcpy(into, piece.at, piece.size);
    reader->line_given += *given = piece.size;
    return reader->record_bytes <= MOST_RECORD_BYTES;
}

static struct span field(const struct llvm_reader *reader, enum field which)
{
    return buffer_span(&reader->fields[which]);
}

/* Pass: inline
 * DebugLoc: { File: a.c, Line: 16, Column: 9 }
 * Args:
 *   - Callee: blend
 *     DebugLoc: { File: a.c, Line: 5, Column: 0 }
 *   - String: ' not inlined' */
static void take_value(struct llvm_reader *reader, struct span value)
{
    static const char *const keys[] = {
        [FIELD_PASS] = "Pass", [FIELD_NAME] = "Name", [FIELD_FUNCTION] = "Function",
        [FIELD_FILE] = "File", [FIELD_LINE] = "Line", [FIELD_COLUMN] = "Column"};
    const char *outer = reader->levels[0].key, *key = reader->levels[reader->depth - 1].key;
    if (reader->depth == 3 && strcmp(outer, "Args") == 0) {
        buffer_add(&reader->fields[FIELD_MESSAGE], value);
        if (strcmp(key, "Callee") == 0)
            buffer_add(&reader->fields[FIELD_CALLEE], value);
    }
    bool in_place = reader->depth == 2 && strcmp(outer, "DebugLoc") == 0;
    for (int i = FIELD_PASS; i <= FIELD_COLUMN; i++)
        if ((i < FIELD_FILE ? reader->depth == 1 : in_place) && strcmp(key, keys[i]) == 0)
            buffer_add(&reader->fields[i], value);
}

static void take_scalar(struct llvm_reader *reader, struct span text)
{
    if (!reader->depth)
        return;
    struct level *level = &reader->levels[reader->depth - 1];
    if (level->is_mapping && !level->has_key)
        snprintf(level->key, sizeof level->key, "%.*s", SPAN_ARG(text));
    else if (level->is_mapping)
        take_value(reader, text);
    level->has_key = !level->has_key;
}

static struct span after(struct span text, const char *needle)
{
    size_t at = span_find(text, needle);
    return at == SPAN_NOT_FOUND ? text : span_from(text, at + strlen(needle));
}

/* The cause of a miss comes first, as an analysis, and often stands on another line. */
static bool judge_loop(struct llvm_reader *reader, struct remark *remark)
{
    struct span name = field(reader, FIELD_NAME), message = field(reader, FIELD_MESSAGE);
    struct remark *analysis = &reader->analysis;
    if (span_starts(name, "Interleaving"))
        return false;
    if (analysis->host != remark->host)
        *analysis = (struct remark){.host = remark->host};
    /* What follows a semicolon is advice, which findings give in their own words. */
    struct span rest = after(message, "loop not vectorized"), words = span_take_field(&rest, ';');
    span_take(&words, ":");
    bool is_analysis = span_starts(field(reader, FIELD_TAG), "!Analysis");
    if ((is_analysis || remark->missed) && !analysis->detail && !span_is(name, "MissedDetails")) {
        analysis->detail = remarks_detail(reader->remarks, words);
        analysis->place = remark->place;
    }
    if (is_analysis)
        return false;
    remark->topic = TOPIC_LOOP;
    remark->missed |= span_is(name, "Interleaved");
    if (remark->missed) {
        remark->detail = analysis->detail;
        remark->cause = analysis->place;
    } else {
        remark->detail = remarks_detail(reader->remarks, after(message, "vectorized loop"));
    }
    *analysis = (struct remark){0};
    return true;
}

/* 'f' not inlined into 'main' because it should never be inlined (cost=never): noinline ... */
static bool judge_call(struct llvm_reader *reader, struct remark *remark)
{
    struct span message = field(reader, FIELD_MESSAGE);
    remark->topic = TOPIC_CALL;
    remark->callee = remarks_text(reader->remarks, field(reader, FIELD_CALLEE));
    remark->lacks_body = span_is(field(reader, FIELD_NAME), "NoDefinition");
    if (remark->missed)
        remark->detail =
            remarks_detail(reader->remarks, after(after(message, " because "), "(cost=never): "));
    return *remark->callee && !span_starts(field(reader, FIELD_TAG), "!Analysis");
}

static bool refuse(const struct llvm_reader *reader, uint64_t line, const char *cause)
{
    return diag_error(reader->input->diag, reader->input->name, line, "%s", cause);
}

static bool end_record(struct llvm_reader *reader)
{
    struct span pass = field(reader, FIELD_PASS), file = field(reader, FIELD_FILE);
    uint64_t line = 0, column = 0;
    if (!pass.size || !field(reader, FIELD_TAG).size)
        return refuse(reader, reader->record_line,
                      "this is not an optimisation record, as it lacks a tag or a Pass");
    bool is_loop = span_is(pass, "loop-vectorize");
    if (!is_loop && !span_is(pass, "inline"))
        return true;
    if (file.size && (!span_to_unsigned(field(reader, FIELD_LINE), &line) ||
                      !span_to_unsigned(field(reader, FIELD_COLUMN), &column) ||
                      line > UINT32_MAX || column > UINT32_MAX))
        return refuse(reader, reader->record_line,
                      "its DebugLoc needs a Line and a Column below 2^32");
    struct remark remark = {
        .place = remarks_place(reader->remarks, file, (uint32_t)line, (uint32_t)column),
        .missed = !span_is(field(reader, FIELD_TAG), "!Passed"),
        .host = remarks_text(reader->remarks, field(reader, FIELD_FUNCTION)),
        .compiler = COMPILER,
    };
    return !(is_loop ? judge_loop : judge_call)(reader, &remark) ||
           remarks_add(reader->remarks, reader->input, remark);
}

static bool is_cut_short(const struct llvm_reader *reader)
{
    const struct input *input = reader->input;
    return !reader->ends_whole &&
           (reader->exhausted || (input->unterminated && input->next == input->end));
}

static bool take_event(struct llvm_reader *reader, const yaml_event_t *event)
{
    switch (event->type) {
    case YAML_DOCUMENT_START_EVENT:
        for (int i = 0; i < FIELDS; i++)
            reader->fields[i].size = 0;
        reader->record_line = event->start_mark.line + 1;
        return true;
    case YAML_DOCUMENT_END_EVENT:
        return is_cut_short(reader) && event->data.document_end.implicit ? true
                                                                         : end_record(reader);
    case YAML_MAPPING_START_EVENT:
    case YAML_SEQUENCE_START_EVENT:
        if (reader->depth == MOST_DEPTH)
            return refuse(reader, event->start_mark.line + 1,
                          "the record is nested deeper than the limit of 16");
        bool is_mapping = event->type == YAML_MAPPING_START_EVENT;
        if (!reader->depth && is_mapping)
            buffer_add(&reader->fields[FIELD_TAG],
                       span_of((const char *)event->data.mapping_start.tag));
        reader->levels[reader->depth++] = (struct level){.is_mapping = is_mapping};
        return true;
    case YAML_MAPPING_END_EVENT:
    case YAML_SEQUENCE_END_EVENT:
        reader->depth--;
        take_scalar(reader, SPAN(""));
        return true;
    case YAML_ALIAS_EVENT:
        return refuse(reader, event->start_mark.line + 1, "optimisation records have no aliases");
    case YAML_SCALAR_EVENT:
        take_scalar(reader, span_of((const char *)event->data.scalar.value));
        return true;
    default:
        return true;
    }
}

static bool explain_failure(const struct llvm_reader *reader, const yaml_parser_t *parser)
{
    struct input *input = reader->input;
    if (parser->error == YAML_MEMORY_ERROR)
        memory_exhausted();
    if (reader->record_bytes > MOST_RECORD_BYTES)
        return refuse(reader, input->line, "the record is larger than the limit of 16 MiB");
    return input->failed || is_cut_short(reader) ||
           diag_error(input->diag, input->name,
                      parser->error == YAML_READER_ERROR ? input->line
                                                         : parser->problem_mark.line + 1,
                      "the YAML is damaged: %s", parser->problem);
}

bool llvm_remarks_read(struct input *input, struct remarks *remarks)
{
    struct llvm_reader reader = {.input = input, .remarks = remarks, .ends_whole = true};
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser))
        memory_exhausted();
    yaml_parser_set_input(&parser, feed, &reader);
    bool ok = true;
    for (bool more = true; ok && more;) {
        yaml_event_t event;
        if (!yaml_parser_parse(&parser, &event)) {
            ok = explain_failure(&reader, &parser);
            break;
        }
        ok = take_event(&reader, &event);
        more = event.type != YAML_STREAM_END_EVENT;
        yaml_event_delete(&event);
    }
    ok = ok && !input->failed;
    if (ok && (!reader.ends_whole || input->cut))
        remarks_warn_cut_short(input);
    yaml_parser_delete(&parser);
    buffer_free(&reader.line);
    for (int i = 0; i < FIELDS; i++)
        buffer_free(&reader.fields[i]);
    return ok;
}
