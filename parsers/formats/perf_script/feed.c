#include "parsers/formats/perf_script/feed.h"

#include "parsers/base/buffer.h"
#include "parsers/formats/perf_script/seen.h"

#include <pthread.h>

enum {
    BATCH_LINES = 32768,
    BATCH_BYTES = 1024 * 1024,
    GROUP_LINES = 64,
    CACHE_LINE_BYTES = 64,
};

struct batch {
    struct id_list numbers;
    struct buffer texts; /* Of the lines that are not repeats, each with a line end. */
    bool is_last, unterminated, cut, failed;
};

/* All that the second thread touches. */
struct scanner {
    struct input *input;
    struct diag diag; /* The input's own is in use by the first thread. */
    struct perf_seen seen;
    struct batch batch;
};

struct perf_feed {
    struct scanner scanner;
    char apart[CACHE_LINE_BYTES]; /* Keeps the two threads' writes off one cache line. */
    pthread_t thread;
    bool is_scanning;

    struct input position;
    struct batch batch;
    uint32_t next, known;
    struct span texts;
};

static void add_line(struct scanner *scanner, struct span line, struct fingerprint print)
{
    bool is_numbered = span_starts(line, "\t") && !scanner->input->unterminated;
    uint32_t number = is_numbered ? perf_seen_find(&scanner->seen, print) : NO_ID;
    if (number == NO_ID) {
        if (is_numbered && span_trim_left(line).size)
            number = perf_seen_add(&scanner->seen, print);
        buffer_add(&scanner->batch.texts, line);
        buffer_add_char(&scanner->batch.texts, '\n');
    }
    ARRAY_PUSH(scanner->batch.numbers, number);
}

/* In two passes over lines of one block, so that the cache misses of their look-ups overlap. */
static void scan_group(struct scanner *scanner)
{
    struct input *input = scanner->input;
    struct span lines[GROUP_LINES];
    struct fingerprint prints[GROUP_LINES] = {0};
    uint32_t count = 0;
    for (; count < GROUP_LINES && input->next < input->end && input_line(input, &lines[count]);
         count++)
        if (span_starts(lines[count], "\t"))
            prints[count] = perf_seen_fingerprint(&scanner->seen, lines[count]);
    for (uint32_t i = 0; i < count; i++)
        add_line(scanner, lines[i], prints[i]);
}

static void *scan_batch(void *context)
{
    struct scanner *scanner = context;
    struct input *input = scanner->input;
    struct batch *batch = &scanner->batch;
    batch->numbers.count = 0;
    batch->texts.size = 0;
    while (!batch->is_last && batch->numbers.count < BATCH_LINES &&
           batch->texts.size < BATCH_BYTES) {
        bool has_lines = input->next < input->end || input_refill(input);
        scan_group(scanner);
        batch->is_last = !has_lines || input->unterminated;
    }
    batch->unterminated = input->unterminated;
    batch->cut = input->cut;
    batch->failed = input->failed;
    return NULL;
}

static void take_batch(struct perf_feed *feed)
{
    if (feed->is_scanning)
        pthread_join(feed->thread, NULL);
    else
        scan_batch(&feed->scanner);
    struct batch spent = feed->batch;
    feed->batch = feed->scanner.batch;
    feed->scanner.batch = spent;
    feed->next = 0;
    feed->texts = buffer_span(&feed->batch.texts);
    feed->position.cut = feed->batch.cut;
    feed->position.failed = feed->batch.failed;
    feed->is_scanning = !feed->batch.is_last && !feed->scanner.input->one_thread &&
                        !pthread_create(&feed->thread, NULL, scan_batch, &feed->scanner);
}

struct perf_feed *perf_feed_open(struct input *input)
{
    struct perf_feed *feed = memory_zeroed(1, sizeof *feed);
    feed->position = (struct input){.name = input->name, .diag = input->diag, .line = input->line};
    feed->scanner.input = input;
    input->diag = &feed->scanner.diag;
    return feed;
}

struct input *perf_feed_position(struct perf_feed *feed)
{
    return &feed->position;
}

bool perf_feed_line(struct perf_feed *feed, struct feed_line *line)
{
    while (feed->next == feed->batch.numbers.count) {
        if (feed->batch.is_last)
            return false;
        take_batch(feed);
    }
    line->number = feed->batch.numbers.at[feed->next++];
    line->text = line->number < feed->known ? SPAN("") : span_take_field(&feed->texts, '\n');
    feed->known += line->number == feed->known;
    feed->position.line++;
    feed->position.unterminated =
        feed->batch.unterminated && feed->next == feed->batch.numbers.count;
    return true;
}

uint32_t perf_feed_repeats(struct perf_feed *feed, const uint32_t **numbers)
{
    const struct id_list *all = &feed->batch.numbers;
    uint32_t first = feed->next, end = first;
    while (end < all->count && all->at[end] < feed->known)
        end++;
    *numbers = all->at + first;
    feed->next = end;
    feed->position.line += end - first;
    return end - first;
}

void perf_feed_put_back(struct perf_feed *feed, uint32_t count)
{
    feed->next -= count;
    feed->position.line -= count;
}

bool perf_feed_is_before_tab(const struct perf_feed *feed)
{
    return feed->next < feed->batch.numbers.count && feed->batch.numbers.at[feed->next] != NO_ID;
}

static void batch_free(struct batch *batch)
{
    free(batch->numbers.at);
    buffer_free(&batch->texts);
}

void perf_feed_close(struct perf_feed *feed)
{
    struct scanner *scanner = &feed->scanner;
    if (feed->is_scanning)
        pthread_join(feed->thread, NULL);
    scanner->input->diag = feed->position.diag;
    ARRAY_EACH (message, scanner->diag.messages)
        diag_report(feed->position.diag, message->severity, message->file, message->line, "%s",
                    message->text);
    diag_free(&scanner->diag);
    perf_seen_free(&scanner->seen);
    batch_free(&scanner->batch);
    batch_free(&feed->batch);
    free(feed);
}
