#include "parsers/formats/remarks/list.h"

#include "parsers/base/limits.h"
#include "parsers/base/path.h"

enum {
    MOST_DETAIL_BYTES = 160,
};

const char *remarks_text(struct remarks *remarks, struct span text)
{
    return strings_intern(&remarks->strings, text);
}

const char *remarks_detail(struct remarks *remarks, struct span text)
{
    text = span_trim(span_take_field(&text, '\n'));
    span_take_suffix(&text, ".");
    if (text.size <= MOST_DETAIL_BYTES)
        return remarks_text(remarks, text);
    size_t size = MOST_DETAIL_BYTES;
    while (size && (text.at[size] & 0xC0) == 0x80)
        size--;
    AUTO(buffer) cut = {0};
    buffer_add(&cut, span_head(text, size));
    buffer_add_string(&cut, "...");
    return remarks_text(remarks, buffer_span(&cut));
}

struct remark_place remarks_place(struct remarks *remarks, struct span file, uint32_t line,
                                  uint32_t column)
{
    if (!file.size || !line)
        return (struct remark_place){0};
    uint32_t id = strings_id(&remarks->given_paths, file);
    if (id == remarks->paths.count) {
        struct arena *arena = &remarks->given_paths.arena;
        struct span path = span_of(path_normalise(arena, remarks->given_paths.texts.at[id].at));
        /* The folder where the compiler ran is not known, so the way up from it says nothing. */
        while (span_take(&path, "../"))
            continue;
        ARRAY_PUSH(remarks->paths, remarks_text(remarks, path));
    }
    return (struct remark_place){remarks->paths.at[id], line, column};
}

bool remarks_add(struct remarks *remarks, struct input *input, struct remark remark)
{
    if (!remark.place.file)
        return true;
    if (remarks->all.count == LIMIT_REMARKS)
        return diag_error(input->diag, input->name, input->line,
                          "there are more remarks on loops and calls than the limit of %d; give "
                          "those of the hot files only",
                          LIMIT_REMARKS);
    const char *none = remarks_text(remarks, SPAN(""));
    remark.callee = remark.callee ? remark.callee : none;
    remark.host = remark.host ? remark.host : none;
    remark.detail = remark.detail ? remark.detail : none;
    remark.written_at = input->modified_at;
    remark.position = remarks->all.count ? remarks->all.at[remarks->all.count - 1].position + 1 : 0;
    ARRAY_PUSH(remarks->all, remark);
    return true;
}

void remarks_warn_cut_short(struct input *input)
{
    diag_warning(input->diag, input->name, input->line,
                 "the file was cut short, so some remarks are missing");
}

static int by_text(const char *a, const char *b)
{
    return a == b ? 0 : strcmp(a, b);
}

static int by_subject(const struct remark *a, const struct remark *b)
{
    if (a->place.file != b->place.file)
        return by_text(a->place.file, b->place.file);
    if (a->place.line != b->place.line)
        return ORDER(a->place.line, b->place.line);
    if (a->topic != b->topic)
        return ORDER(a->topic, b->topic);
    if (a->place.column != b->place.column)
        return ORDER(a->place.column, b->place.column);
    int order = by_text(a->compiler, b->compiler);
    return order ? order : by_text(a->callee, b->callee);
}

static int by_subject_and_host(const void *left, const void *right)
{
    const struct remark *a = left, *b = right;
    int order = by_subject(a, b);
    order = order ? order : by_text(a->host, b->host);
    return order ? order : ORDER(a->position, b->position);
}

/* The first success, as a later one is of the loop's remainder; else the latest miss with a cause.
 */
static struct remark verdict_of(const struct remark *first, const struct remark *end)
{
    const struct remark *success = NULL, *miss = NULL;
    bool some_copy_missed = false;
    for (const struct remark *each = first; each < end; each++) {
        if (!each->missed && !success)
            success = each;
        if (each->missed && (!miss || *each->detail))
            miss = each;
        some_copy_missed |= each->missed && (each + 1 == end || each[1].host != each->host);
    }
    struct remark verdict = *(success ? success : miss ? miss : first);
    verdict.mixed = success && some_copy_missed;
    return verdict;
}

void remarks_sift(struct remarks *remarks)
{
    ARRAY_SORT(remarks->all, by_subject_and_host);
    struct remark *all = remarks->all.at;
    uint32_t kept = 0;
    for (uint32_t first = 0, end = 0; first < remarks->all.count; first = end) {
        while (end < remarks->all.count && by_subject(&all[first], &all[end]) == 0)
            end++;
        struct remark verdict = verdict_of(all + first, all + end);
        if (verdict.missed || verdict.topic == TOPIC_LOOP)
            all[kept++] = verdict;
    }
    remarks->all.count = kept;
}

void remarks_free(struct remarks *remarks)
{
    free(remarks->all.at);
    free(remarks->paths.at);
    strings_free(&remarks->strings);
    strings_free(&remarks->given_paths);
    *remarks = (struct remarks){0};
}
