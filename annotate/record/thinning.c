#include "annotate/record/thinning.h"

#include "annotate/host/files.h"
#include "parsers/base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    BLOCK_BYTES = 1 << 20, /* Many times the largest record. */
    /* perf appends its descriptions before its header says where the records end. They are far
     * smaller than this, so staying so far behind never takes them for records. */
    TAIL_BYTES = 4 << 20,
    STRIDE_BYTES = 128 << 20, /* The most for one call, so that signals are seen to in between. */
    WORD = sizeof(uint64_t),
};

/* The fields of a sample that take one word each and precede its period. */
#define BEFORE_PERIOD                                                                              \
    (PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME |                \
     PERF_SAMPLE_ADDR | PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU)
#define NEEDED (PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER)
#define UNEXPECTED (PERF_SAMPLE_READ | PERF_SAMPLE_RAW | PERF_SAMPLE_BRANCH_STACK)

struct section {
    uint64_t offset, size;
};

/* As this machine's perf writes it. */
struct file_header {
    uint64_t magic, size, attribute_size;
    struct section attributes, data, event_types;
    uint64_t features[4]; /* For each bit, a section follows the data. */
};

struct thinning {
    const char *raw_path, *copy_path;
    uint64_t most_bytes;
    int raw, copy, error;
    struct file_header header;
    uint64_t sample_type; /* Of every event; or 0, and then samples are copied as they are. */
    unsigned registers;
    uint64_t read_to, written_to;
    struct thinned so_far;
    uint64_t phase;
    uint64_t block[BLOCK_BYTES / WORD];
};

struct thinning *thinning_new(const char *raw_path, const char *copy_path, uint64_t most_bytes,
                              unsigned step)
{
    struct thinning *thinning = memory_zeroed(1, sizeof *thinning);
    thinning->raw_path = raw_path;
    thinning->copy_path = copy_path;
    thinning->most_bytes = most_bytes;
    thinning->raw = thinning->copy = -1;
    thinning->so_far.step = step;
    return thinning;
}

static bool fail(struct thinning *thinning, int error)
{
    if (!thinning->error)
        thinning->error = error;
    return false;
}

static bool read_at(int fd, void *into, uint64_t size, uint64_t offset)
{
    return pread(fd, into, size, (off_t)offset) == (ssize_t)size;
}

static bool write_at(struct thinning *thinning, const void *bytes, uint64_t size, uint64_t offset)
{
    return (lseek(thinning->copy, (off_t)offset, SEEK_SET) >= 0 &&
            file_write_all(thinning->copy, (struct span){bytes, size})) ||
           fail(thinning, errno);
}

static void learn_layout(struct thinning *thinning)
{
    const struct file_header *header = &thinning->header;
    for (uint64_t at = 0; at < header->attributes.size; at += header->attribute_size) {
        struct perf_event_attr event = {0};
        read_at(thinning->raw, &event, PERF_ATTR_SIZE_VER3, header->attributes.offset + at);
        if (event.type == PERF_TYPE_SOFTWARE && event.config == PERF_COUNT_SW_DUMMY)
            continue;
        if ((event.sample_type & (NEEDED | UNEXPECTED)) != NEEDED ||
            (thinning->sample_type && thinning->sample_type != event.sample_type)) {
            thinning->sample_type = 0;
            return;
        }
        thinning->sample_type = event.sample_type;
        thinning->registers = (unsigned)__builtin_popcountll(event.sample_regs_user);
    }
}

static bool read_header(struct thinning *thinning)
{
    struct file_header *header = &thinning->header;
    return read_at(thinning->raw, header, sizeof *header, 0) && header->attribute_size &&
           header->data.offset;
}

static bool begin(struct thinning *thinning)
{
    if (thinning->read_to)
        return true;
    if (thinning->raw < 0)
        thinning->raw = open(thinning->raw_path, O_RDWR | O_CLOEXEC);
    if (!read_header(thinning))
        return false;
    learn_layout(thinning);
    thinning->read_to = thinning->written_to = thinning->header.data.offset;
    thinning->copy = open(thinning->copy_path, O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    if (thinning->copy < 0)
        fail(thinning, errno);
    return true;
}

/* Steps of the golden ratio spread evenly, and fall in with no rhythm of threads or events. */
static bool is_chosen(struct thinning *thinning, unsigned step)
{
    thinning->phase += UINT64_C(0x9e3779b97f4a7c15);
    return thinning->phase <= UINT64_MAX / step;
}

/* ... period, count, chain[count], abi, registers[], size, stack[size], filled size, ...
 * Returns its new number of words. */
static size_t trim_sample(const struct thinning *thinning, uint64_t *words, size_t count,
                          unsigned step)
{
    size_t at = 1 + (size_t)__builtin_popcountll(thinning->sample_type & BEFORE_PERIOD);
    if (thinning->sample_type & PERF_SAMPLE_PERIOD && at < count)
        words[at++] *= step;
    if (at < count)
        at += 1 + MIN(words[at], count);
    if (at < count)
        at += 1 + (words[at] ? thinning->registers : 0);
    if (at >= count || !words[at] || words[at] / WORD >= count - at - 1)
        return count;
    size_t copied = words[at] / WORD, end = at + 1 + copied;
    size_t filled = MIN(words[end] / WORD + 1, copied);
    words[at] = filled * WORD;
    memmove(words + at + 1 + filled, words + end, (count - end) * WORD);
    return count - (copied - filled);
}

/* Rewrites a record in place, and returns its new size; 0 drops it. Lost samples are thinned like
 * the others, so that their share stays what it was. */
static size_t thin_record(struct thinning *thinning, char *record, struct perf_event_header head,
                          unsigned step)
{
    uint64_t *words = (uint64_t *)(void *)record;
    size_t lost_at = head.type == PERF_RECORD_LOST ? 2 : head.type == PERF_RECORD_LOST_SAMPLES;
    if (!thinning->sample_type)
        return head.size;
    if (lost_at && lost_at < head.size / WORD)
        words[lost_at] = (words[lost_at] + step - 1) / step;
    if (head.type != PERF_RECORD_SAMPLE)
        return head.size;
    if (!is_chosen(thinning, step))
        return 0;
    head.size = (uint16_t)(trim_sample(thinning, words, head.size / WORD, step) * WORD);
    memcpy(record, &head, sizeof head);
    return head.size;
}

/* Adds the whole records between `*from` and `end` to the copy, and moves `*from` past them. */
static void pass(struct thinning *thinning, int fd, uint64_t *from, uint64_t end, unsigned step)
{
    char *block = (char *)thinning->block;
    struct perf_event_header head;
    for (size_t taken = 1; taken && *from < end && !thinning->error; *from += taken) {
        size_t size = MIN(end - *from, BLOCK_BYTES), kept = 0;
        if (!read_at(fd, block, size, *from))
            fail(thinning, ENODATA);
        for (taken = 0; !thinning->error && taken + sizeof head <= size; taken += head.size) {
            memcpy(&head, block + taken, sizeof head);
            /* A record of perf's own may leave those after it unaligned, until the next block. */
            if (head.size < sizeof head || head.size > size - taken || taken % WORD)
                break;
            thinning->so_far.samples += fd == thinning->raw && head.type == PERF_RECORD_SAMPLE;
            size_t rest = thin_record(thinning, block + taken, head, step);
            memmove(block + kept, block + taken, rest);
            kept += rest;
        }
        write_at(thinning, block, kept, thinning->written_to);
        thinning->written_to += kept;
    }
}

static void halve(struct thinning *thinning)
{
    uint64_t from = thinning->header.data.offset, end = thinning->written_to;
    thinning->written_to = from;
    pass(thinning, thinning->copy, &from, end, 2);
    thinning->so_far.step *= 2;
    if (ftruncate(thinning->copy, (off_t)thinning->written_to) != 0)
        fail(thinning, errno);
    /* Records that are not samples stay, and must not squeeze those out. */
    thinning->most_bytes = MAX(thinning->most_bytes, thinning->written_to / 3 * 4);
}

/* Copies towards `end`. False if there was nothing to copy. */
static bool advance(struct thinning *thinning, uint64_t end)
{
    uint64_t start = thinning->read_to, first = thinning->header.data.offset;
    pass(thinning, thinning->raw, &thinning->read_to, MIN(end, start + STRIDE_BYTES),
         thinning->so_far.step);
    if (thinning->read_to == start)
        return false;
    /* Where the file system cannot do this, perf's file keeps its size until the end. */
    fallocate(thinning->raw, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, (off_t)first,
              (off_t)(thinning->read_to - first));
    while (thinning->written_to > thinning->most_bytes && !thinning->error &&
           thinning->sample_type & PERF_SAMPLE_PERIOD)
        halve(thinning);
    return true;
}

bool thinning_follow(struct thinning *thinning)
{
    struct stat status;
    if (!begin(thinning))
        return false;
    if (fstat(thinning->raw, &status) == 0 && status.st_size > TAIL_BYTES)
        advance(thinning, (uint64_t)status.st_size - TAIL_BYTES);
    return true;
}

/* What follows the records starts with a table of where its parts lie in the file. */
static void copy_descriptions(struct thinning *thinning)
{
    AUTO(buffer) rest = {0};
    if (lseek(thinning->raw, (off_t)thinning->read_to, SEEK_SET) < 0 ||
        !file_read_all(thinning->raw, SIZE_MAX, &rest))
        fail(thinning, errno);
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(thinning->header.features); i++)
        count += (size_t)__builtin_popcountll(thinning->header.features[i]);
    struct section *sections = (struct section *)(void *)rest.at;
    if (count > rest.size / sizeof *sections)
        fail(thinning, ENODATA);
    for (size_t i = 0; i < count && !thinning->error; i++)
        sections[i].offset -= thinning->read_to - thinning->written_to;
    write_at(thinning, rest.at, rest.size, thinning->written_to);
}

static bool complete(struct thinning *thinning)
{
    struct file_header *header = &thinning->header;
    read_header(thinning);
    uint64_t end = header->data.offset + header->data.size;
    while (advance(thinning, end))
        continue;
    if (!header->data.size || thinning->read_to != end)
        return fail(thinning, ENODATA);
    copy_descriptions(thinning);
    AUTO_FREE char *start = memory_zeroed(1, header->data.offset);
    header->data.size = thinning->written_to - header->data.offset;
    if (read_at(thinning->raw, start, header->data.offset, 0))
        write_at(thinning, start, header->data.offset, 0);
    return write_at(thinning, header, sizeof *header, 0);
}

bool thinning_finish(struct thinning *thinning, struct thinned *result)
{
    if (begin(thinning))
        complete(thinning);
    if (thinning->copy >= 0 && close(thinning->copy) != 0)
        fail(thinning, errno);
    if (thinning->raw >= 0)
        close(thinning->raw);
    unlink(thinning->raw_path);
    *result = thinning->so_far;
    int error = thinning->error;
    free(thinning);
    errno = error;
    return !error;
}
