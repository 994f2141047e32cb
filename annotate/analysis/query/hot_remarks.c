#include "annotate/analysis/query/hot_remarks.h"

#include "annotate/source/loops.h"

/* Code is hot with this share, callees included, if it has a tenth of that without them. A call
 * that is made once, or a loop around a few long calls, has not. */
static const double LEAST_SHARE = 0.01, LEAST_OWN_SHARE = 0.001;

static uint32_t file_named(const struct tally *tally, const char *path)
{
    uint32_t file = UNKNOWN, matches = 0;
    for (uint32_t id = 1; id < tally->files.count; id++)
        if (strcmp(tally->files.at[id].path, path) == 0)
            return id;
    for (uint32_t id = 1; id < tally->files.count; id++)
        if (tally_file_matches(tally, id, path) && !matches++)
            file = id;
    return matches == 1 ? file : UNKNOWN;
}

uint32_t *hot_remarks_files(const struct tally *tally)
{
    struct annotations annotations = tally->study->annotations;
    AUTO(strings) paths = {0};
    AUTO_FREE uint32_t *by_path = memory_zeroed(annotations.count, sizeof *by_path);
    uint32_t *files = memory_zeroed(annotations.count, sizeof *files);
    for (uint32_t i = 0; i < annotations.count; i++) {
        uint32_t known = paths.texts.count;
        uint32_t path = strings_id(&paths, span_of(annotations.at[i].file));
        if (path == known)
            by_path[path] = file_named(tally, annotations.at[i].file);
        files[i] = by_path[path];
    }
    return files;
}

static struct costs spent_by_line(const struct tally *tally)
{
    struct costs spent = {.width = tally->columns.count};
    ARRAY_EACH (part, tally->parts) {
        const struct profile *profile = part->profile;
        for (uint32_t id = 1; id < profile->self.rows; id++) {
            const int64_t *costs = costs_read(&profile->self, id);
            for (uint32_t at = id, last = NO_ID;
                 at != UNKNOWN && costs_any(costs, profile->self.width);
                 at = profile->locations.at[at].inlined_at) {
                uint32_t line = tally->sites.at[part->sites[at]].line;
                if (line != last)
                    tally_add_counts(tally_part_row(part, &spent, line), costs,
                                     profile->events.count);
                last = line;
            }
        }
    }
    return spent;
}

/* By the first event of any profile, so that every view shows the same remarks. */
static bool is_hot(const struct tally *tally, const struct costs *spent,
                   const struct hot_remark *remark)
{
    ARRAY_EACH (part, tally->parts) {
        if (!part->profile->events.count)
            continue;
        uint32_t column = part->first_column;
        double own = 0, all = 0, total = (double)tally->totals[column];
        for (uint64_t number = remark->first; number <= remark->last; number++) {
            uint32_t line = tally_find_line(tally, remark->file, (uint32_t)number);
            if (line == NO_ID)
                continue;
            own += (double)costs_read(spent, line)[column];
            all += (double)costs_read(&tally->line_inclusive, line)[column];
        }
        if (total > 0 && own >= total * LEAST_OWN_SHARE && MAX(own, all) >= total * LEAST_SHARE)
            return true;
    }
    return false;
}

static int by_place_and_text(const void *left, const void *right)
{
    const struct hot_remark *a = left, *b = right;
    if (a->file != b->file)
        return ORDER(a->file, b->file);
    if (a->annotation->line != b->annotation->line)
        return ORDER(a->annotation->line, b->annotation->line);
    if (a->annotation->topic != b->annotation->topic)
        return ORDER(a->annotation->topic, b->annotation->topic);
    int order = strcmp(a->annotation->origin, b->annotation->origin);
    return order ? order : strcmp(a->annotation->text, b->annotation->text);
}

/* A cold loop within it does not count: that one is on a rare path, and is not shown. */
static bool holds_loop(const struct hot_remark *loop, const struct hot_remark *end)
{
    for (const struct hot_remark *next = loop + 1;
         next < end && next->file == loop->file && next->annotation->line <= loop->last; next++)
        if (next->annotation->topic == TOPIC_LOOP && next->first > loop->first)
            return true;
    return false;
}

static void keep_hot(const struct tally *tally, struct hot_remarks *remarks)
{
    AUTO(text_lines) text = {0};
    uint32_t kept = 0, text_file = UNKNOWN;
    ARRAY_EACH (remark, remarks->all) {
        if (kept && by_place_and_text(&remarks->all.at[kept - 1], remark) == 0)
            continue;
        if (remark->annotation->topic == TOPIC_LOOP) {
            if (text_file != remark->file) {
                text_lines_free(&text);
                text = text_lines_of(tally->files.at[text_file = remark->file].source);
            }
            loops_extent(&text, remark->annotation->line, &remark->first, &remark->last);
        }
        if (is_hot(tally, &remarks->spent, remark))
            remarks->all.at[kept++] = *remark;
    }
    remarks->all.count = kept;
}

struct hot_remarks hot_remarks_of(const struct tally *tally)
{
    struct hot_remarks remarks = {0};
    struct annotations annotations = tally->study->annotations;
    AUTO_FREE uint32_t *files = hot_remarks_files(tally);
    for (uint32_t i = 0; i < annotations.count; i++) {
        const struct annotation *each = &annotations.at[i];
        if (each->topic != TOPIC_NONE && files[i] != UNKNOWN && each->line)
            ARRAY_PUSH(remarks.all, (struct hot_remark){each, files[i], each->line, each->line});
    }
    if (!remarks.all.count)
        return remarks;
    remarks.spent = spent_by_line(tally);
    ARRAY_SORT(remarks.all, by_place_and_text);
    keep_hot(tally, &remarks);
    uint32_t kept = 0;
    ARRAY_EACH (remark, remarks.all)
        if (remark->annotation->kind != ANNOTATION_MISSED ||
            !holds_loop(remark, remarks.all.at + remarks.all.count))
            remarks.all.at[kept++] = *remark;
    remarks.all.count = kept;
    return remarks;
}

void hot_remarks_free(struct hot_remarks *remarks)
{
    free(remarks->all.at);
    costs_free(&remarks->spent);
}
