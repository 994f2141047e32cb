#include "parsers/formats/remarks/gcc.h"

#include "parsers/formats/reading.h"

#define COMPILER "gcc"

struct gcc_line {
    struct span file, line, column, text;
    bool missed;
};

/* What is known of one file that remarks stand in. */
struct gcc_file {
    bool past_inlining;
    uint32_t latest_build; /* Where its remarks start in the list. */
};

struct gcc_reader {
    struct input *input;
    struct remarks *remarks;
    struct strings paths;
    ARRAY(struct gcc_file) files; /* By path. */
    bool awaits_cause;            /* The last remark is a miss, whose cause is the next line. */
};

static bool take_last_number(struct span *text, struct span *number)
{
    size_t colon = span_find_last(*text, ':');
    if (colon == SPAN_NOT_FOUND)
        return false;
    *number = span_from(*text, colon + 1);
    *text = span_head(*text, colon);
    for (size_t i = 0; i < number->size; i++)
        if (!is_digit(number->at[i]))
            return false;
    return number->size != 0;
}

/* grid.c:6:23: missed: couldn't vectorize loop */
static bool split(struct span text, const char *tag, struct gcc_line *line)
{
    size_t at = span_find(text, tag);
    if (at == SPAN_NOT_FOUND)
        return false;
    line->file = span_trim_left(span_head(text, at));
    line->text = span_trim(span_from(text, at + strlen(tag)));
    return take_last_number(&line->file, &line->column) &&
           take_last_number(&line->file, &line->line);
}

static bool parse(struct span text, struct gcc_line *line)
{
    line->missed = split(text, ": missed:", line);
    return line->missed || split(text, ": optimized:", line);
}

static bool is_clang_text(struct span text)
{
    struct gcc_line line;
    return split(text, ": remark:", &line) && span_contains(line.text, "[-Rpass");
}

bool gcc_remarks_recognise(struct span start)
{
    if (!span_contains(start, ": missed:") && !span_contains(start, ": optimized:") &&
        !span_contains(start, "[-Rpass"))
        return false;
    struct gcc_line line;
    for (struct span text; span_take_line(&start, &text);)
        if (parse(text, &line) || is_clang_text(text))
            return true;
    return false;
}

static struct span before(struct span text, const char *needle)
{
    return span_head(text, span_find(text, needle));
}

static bool skip_past(struct span *text, const char *needle)
{
    size_t at = span_find(*text, needle);
    if (at != SPAN_NOT_FOUND)
        *text = span_from(*text, at + strlen(needle));
    return at != SPAN_NOT_FOUND;
}

/* Unlike a demangler, g++ prints it for every function: "const T& std::vector<T, A>::at(int)". */
static struct span without_return_type(struct span name)
{
    struct span head = before(name, "operator");
    size_t start = 0;
    int depth = 0;
    for (size_t i = 0; i < head.size && (depth || head.at[i] != '('); i++) {
        depth += (head.at[i] == '<') - (head.at[i] == '>');
        start = !depth && head.at[i] == ' ' ? i + 1 : start;
    }
    return span_from(name, start);
}

/* "blend.constprop/28, ..." or "int f(int) [with T = int]/3 into ...": gcc numbers each function.
 */
static struct span take_function(struct span *text)
{
    static const char *const suffixes[] = {" [with ", ".isra", ".constprop", ".part"};
    for (size_t i = 0; i + 1 < text->size; i++) {
        if (text->at[i] != '/' || !is_digit(text->at[i + 1]))
            continue;
        struct span name = span_head(*text, i);
        for (size_t k = 0; k < COUNT_OF(suffixes); k++)
            name = before(name, suffixes[k]);
        for (i++; i < text->size && is_digit(text->at[i]);)
            i++;
        *text = span_from(*text, i);
        return without_return_type(span_trim(name));
    }
    return SPAN("");
}

/* not vectorized: no vectype for stmt: _6 = *_5;
 * not vectorized, possible dependence between data-refs *_12 and *_19
 * statement clobbers memory: _5 = sum (v_2);
 * Statements are in gcc's inner language, which tells the user nothing. */
static const char *cause_of(struct remarks *remarks, struct span text)
{
    if (!span_take(&text, "not vectorized:"))
        span_take(&text, "not vectorized,");
    text = span_trim(text);
    if (span_take(&text, "statement clobbers memory:"))
        return remarks_text(remarks, span_contains(text, "__asm__") ? SPAN("it holds assembly")
                                                                    : SPAN("it calls a function"));
    text = before(before(text, ": "), " between ");
    if (span_ends(text, ";")) /* not suitable for scatter store *_14 = -1; */
        text = span_head(text, span_find_last(before(before(text, " = "), "["), ' '));
    return remarks_detail(remarks, text);
}

/* not inlinable: main/23 -> blend.constprop/28, function not inlinable
 * Inlining atoi/11 into main/23 (always_inline).
 * "will not early inline" is no verdict, as a later pass decides. */
static bool read_call(struct remarks *remarks, struct span text, struct remark *remark)
{
    if (remark->missed ? !span_take(&text, "not inlinable:") || !take_function(&text).size ||
                             !skip_past(&text, "->")
                       : !span_take(&text, "Inlining ") && !span_take(&text, "Inlined "))
        return false;
    remark->topic = TOPIC_CALL;
    remark->callee = remarks_text(remarks, take_function(&text));
    if (remark->missed && span_take(&text, ","))
        remark->detail = remarks_detail(remarks, text);
    remark->lacks_body = span_contains(text, "function body not available");
    return *remark->callee;
}

static struct gcc_file *file_of(struct gcc_reader *reader, const char *path)
{
    uint32_t id = strings_id(&reader->paths, span_of(path));
    if (id == reader->files.count)
        ARRAY_PUSH(reader->files, (struct gcc_file){0});
    return &reader->files.at[id];
}

static bool is_compiled_alone(const char *path)
{
    static const char *const endings[] = {"c", "cc", "cpp", "cxx", "f", "f90", "f95", "f03", "f08"};
    struct span ending = span_from(span_of(path), span_find_last(span_of(path), '.') + 1);
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (span_is_ignoring_case(ending, endings[i]))
            return true;
    return false;
}

/* gcc appends to its file. It inlines all through a source before it vectorises any of it, so a
 * remark on inlining after that is from a later build. A header is part of many builds. */
static void follow_builds(struct gcc_reader *reader, const char *path, struct span text)
{
    struct gcc_file *file = file_of(reader, path);
    bool inlines = span_starts(text, "Inlin") || span_starts(text, "not inlinable") ||
                   span_starts(text, "will not early inline");
    if (inlines && file->past_inlining && is_compiled_alone(path))
        *file = (struct gcc_file){.latest_build = reader->remarks->all.count};
    file->past_inlining |= !inlines && (span_contains(text, "vectorize") ||
                                        span_starts(text, "statement clobbers memory"));
}

static void drop_earlier_builds(struct gcc_reader *reader, uint32_t first)
{
    struct remarks *remarks = reader->remarks;
    uint32_t kept = first;
    for (uint32_t i = first; i < remarks->all.count; i++)
        if (i >= file_of(reader, remarks->all.at[i].place.file)->latest_build)
            remarks->all.at[kept++] = remarks->all.at[i];
    remarks->all.count = kept;
}

static bool read_remark(struct gcc_reader *reader, const struct gcc_line *line)
{
    struct remarks *remarks = reader->remarks;
    struct input *input = reader->input;
    uint64_t number, column;
    if (!span_to_unsigned(line->line, &number) || !span_to_unsigned(line->column, &column) ||
        number > UINT32_MAX || column > UINT32_MAX)
        return diag_error(input->diag, input->name, input->line,
                          "the line or column is past the limit of 2^32 - 1");
    struct remark remark = {
        .place = remarks_place(remarks, line->file, (uint32_t)number, (uint32_t)column),
        .topic = TOPIC_LOOP,
        .missed = line->missed,
        .compiler = COMPILER,
    };
    struct span text = line->text;
    bool is_cause = reader->awaits_cause && line->missed;
    reader->awaits_cause = false;
    if (!remark.place.file)
        return true;
    follow_builds(reader, remark.place.file, text);
    if (span_starts(text, "couldn't vectorize loop")) {
        reader->awaits_cause = remark.missed = true;
    } else if (!line->missed && span_take(&text, "loop vectorized")) {
        remark.detail = remarks_detail(remarks, text);
    } else if (!read_call(remarks, text, &remark)) {
        if (is_cause) {
            struct remark *loop = &remarks->all.at[remarks->all.count - 1];
            loop->detail = cause_of(remarks, text);
            loop->cause = remark.place;
        }
        return true;
    }
    return remarks_add(remarks, input, remark);
}

/* Other lines are no damage: remarks span lines, and a log holds commands and warnings. */
bool gcc_remarks_read(struct input *input, struct remarks *remarks)
{
    struct gcc_reader reader = {.input = input, .remarks = remarks};
    uint32_t first = remarks->all.count;
    bool ok = true, unfinished = false;
    for (struct span text; ok && input_line(input, &text);) {
        struct gcc_line line;
        if (memchr(text.at, '\0', text.size))
            ok = diag_error(input->diag, input->name, input->line,
                            "the file is damaged: this line holds a NUL byte");
        else if (parse(text, &line))
            ok = read_remark(&reader, &line);
        else if (is_clang_text(text))
            ok = diag_error(input->diag, input->name, input->line,
                            "this is the text of clang's -Rpass; build with "
                            "-fsave-optimization-record, and give the .opt.yaml files");
        else if (input->unterminated && input->next == input->end)
            unfinished = text.size && !is_blank(*text.at) && !reading_is_prompt(text) &&
                         !span_contains(text, ": note:");
    }
    if (ok && !input->failed && (unfinished || input->cut))
        remarks_warn_cut_short(input);
    drop_earlier_builds(&reader, first);
    strings_free(&reader.paths);
    free(reader.files.at);
    return ok && !input->failed;
}
