#include "annotate/load/duplicates.h"

#include "annotate/archive/container/digest.h"
#include "parsers/base/path.h"
#include "parsers/input/lines.h"

#include <sys/stat.h>

struct seen_profile {
    const char *path;
    const struct producer *producer;
    uint64_t figures;
    int64_t recorded_at;
    bool is_file; /* As its profiler wrote it, and it can be read again. */
    bool is_saved;
    struct stat status;            /* Of that file. */
    char digest[DIGEST_TEXT_SIZE]; /* Of that file, once it is needed. */
};

static uint64_t hash_text(const char *text)
{
    return index_hash(span_of(text).at, span_of(text).size) * 0x9e3779b97f4a7c15U | 1;
}

/* A sum, so that it depends neither on the order of the records nor on the detail that was kept. */
static uint64_t hash_figures(const struct profile *profile, struct run_key key)
{
    uint64_t hash = hash_text(profile_fact(profile, FACT_COMMAND)) *
                    (1 + key.repeat + ((uint64_t)key.size.units << 16));
    ARRAY_EACH (event, profile->events)
        hash += hash_text(event->name) * (uint64_t)event->total;
    ARRAY_EACH (counter, profile->counters)
        hash += hash_text(counter->name) * (uint64_t)counter->value.units;
    for (uint32_t id = 0; profile->events.count && id < profile->self.rows; id++)
        hash += hash_text(profile->functions.at[profile_outermost(profile, id)->function].name) *
                (uint64_t)*costs_read(&profile->self, id);
    return hash;
}

static const char *digest_of_file(struct seen_profile *seen)
{
    if (*seen->digest)
        return seen->digest;
    struct diag unheard = {0};
    struct input *input = input_open(seen->path, &unheard);
    struct digest digest = digest_start();
    char block[64 * 1024];
    for (size_t size; input && (size = input_bytes(input, block, sizeof block));)
        digest_add(&digest, (struct span){block, size});
    digest_finish(&digest, seen->digest);
    input_close(input);
    diag_free(&unheard);
    return seen->digest;
}

/* Two processes that did the same work can leave the same bytes in these formats. Only the names
 * of the files tell which process it was. 0 for any other name. */
static uint64_t process_in_name(const char *path)
{
    struct span name = span_of(path_basename(path));
    uint64_t process = 0;
    if (span_take(&name, "cachegrind.out.") || span_take(&name, "gmon.out."))
        span_to_unsigned(span_take_field(&name, '.'), &process);
    return process;
}

/* Equal figures are not enough: two workers, or two runs, may well cost the same. */
static enum likeness likeness_of(struct seen_profile *a, struct seen_profile *b)
{
    if (a->figures != b->figures || a->producer != b->producer || a->path == b->path)
        return LIKENESS_NONE;
    if (a->is_saved || b->is_saved)
        return a->recorded_at == b->recorded_at ? LIKENESS_SAME : LIKENESS_NONE;
    if (!a->is_file || !b->is_file)
        return LIKENESS_COPY;
    if (a->status.st_dev == b->status.st_dev && a->status.st_ino == b->status.st_ino)
        return LIKENESS_SAME;
    uint64_t process = process_in_name(a->path), other = process_in_name(b->path);
    if (process && other && process != other)
        return LIKENESS_NONE;
    return strcmp(digest_of_file(a), digest_of_file(b)) == 0 ? LIKENESS_COPY : LIKENESS_NONE;
}

struct duplicate duplicates_find(struct duplicates *duplicates, const char *path,
                                 struct run_key key, const struct profile *profile)
{
    struct seen_profile own = {
        .path = path,
        .producer = profile->producer,
        .figures = hash_figures(profile, key),
        .recorded_at = profile->recorded_at,
        .is_saved = profile->saved,
    };
    own.is_file = !profile->saved && strcmp(path, "-") != 0 && stat(path, &own.status) == 0 &&
                  S_ISREG(own.status.st_mode);
    struct duplicate found = {0};
    ARRAY_EACH (seen, duplicates->seen) {
        enum likeness likeness = likeness_of(seen, &own);
        if (likeness > found.likeness)
            found = (struct duplicate){likeness, seen->path};
    }
    if (found.likeness != LIKENESS_SAME)
        ARRAY_PUSH(duplicates->seen, own);
    return found;
}

void duplicates_free(struct duplicates *duplicates)
{
    free(duplicates->seen.at);
}
