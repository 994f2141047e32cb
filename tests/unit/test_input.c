#include "tests/unit/support/unit.h"

#include "parsers/base/buffer.h"
#include "parsers/formats/reading.h"

#include <archive.h>
#include <archive_entry.h>
#include <pthread.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    BLOCK_BYTES = 256 * 1024,
};

static const int filters[] = {ARCHIVE_FILTER_GZIP, ARCHIVE_FILTER_XZ, ARCHIVE_FILTER_ZSTD,
                              ARCHIVE_FILTER_BZIP2};

static la_ssize_t collect(struct archive *archive, void *out, const void *bytes, size_t size)
{
    (void)archive;
    buffer_add(out, (struct span){bytes, size});
    return (la_ssize_t)size;
}

static void add_compressed(struct buffer *out, struct span text, int filter)
{
    struct archive *archive = archive_write_new();
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_filetype(entry, AE_IFREG);
    assert_int_equal(archive_write_add_filter(archive, filter), ARCHIVE_OK);
    archive_write_set_filter_option(archive, NULL, "compression-level", "1");
    archive_write_set_format_raw(archive);
    archive_write_set_bytes_in_last_block(archive, 1);
    archive_write_open(archive, out, NULL, collect, NULL);
    archive_write_header(archive, entry);
    if (text.size)
        assert_int_equal(archive_write_data(archive, text.at, text.size), text.size);
    assert_int_equal(archive_write_free(archive), ARCHIVE_OK);
    archive_entry_free(entry);
}

struct outcome {
    struct buffer lines; /* Each ends in LF. */
    bool cut, failed, unterminated;
    struct diag diag;
};

static void drain(struct input *input, struct outcome *outcome)
{
    input_peek_magic(input);
    input_peek(input);
    for (struct span line; input_line(input, &line);) {
        buffer_add(&outcome->lines, line);
        buffer_add_char(&outcome->lines, '\n');
    }
    outcome->cut = input->cut;
    outcome->failed = input->failed;
    outcome->unterminated = input->unterminated;
    input_close(input);
}

static struct outcome read_bytes(struct span bytes)
{
    struct outcome outcome = {0};
    drain(input_from_memory(bytes, "bytes", &outcome.diag), &outcome);
    return outcome;
}

static void release(struct outcome *outcome)
{
    buffer_free(&outcome->lines);
    diag_free(&outcome->diag);
}

static void assert_whole(struct outcome outcome, struct span expected)
{
    assert_false(outcome.cut || outcome.failed);
    assert_true(span_equal(buffer_span(&outcome.lines), expected));
    release(&outcome);
}

/* Lines that compress badly, so that half of the compressed data holds about half of them. */
static struct buffer numbered_lines(uint32_t count)
{
    struct buffer text = {0};
    for (uint32_t i = 0; i < count; i++)
        buffer_printf(&text, "%u %u\n", i, index_hash(&i, sizeof i));
    return text;
}

static void line_ends_may_fall_anywhere_near_a_block_boundary(void **state)
{
    (void)state;
    for (size_t size = BLOCK_BYTES - 8; size < BLOCK_BYTES + 8; size++) {
        struct buffer text = {0}, expected = {0};
        buffer_repeat(&text, 'x', size);
        buffer_add(&expected, buffer_span(&text));
        buffer_add_string(&text, "\r\n\r\nend");
        buffer_add_string(&expected, "\n\nend\n");
        struct outcome outcome = read_bytes(buffer_span(&text));
        assert_true(outcome.unterminated);
        assert_whole(outcome, buffer_span(&expected));
        buffer_free(&text);
        buffer_free(&expected);
    }
}

static void the_line_limit_holds_after_decompression(void **state)
{
    (void)state;
    struct buffer text = {0}, packed = {0};
    buffer_add_string(&text, "first\n");
    buffer_repeat(&text, 'x', LIMIT_LINE_BYTES - 1);
    buffer_add_char(&text, '\n');
    assert_whole(read_bytes(buffer_span(&text)), buffer_span(&text));

    text.size--;
    buffer_repeat(&text, 'x', 100);
    add_compressed(&packed, buffer_span(&text), ARCHIVE_FILTER_GZIP);
    struct outcome outcome = read_bytes(buffer_span(&packed));
    assert_true(outcome.failed && was_reported(&outcome.diag, "limit of 16 MiB"));
    assert_int_equal(outcome.diag.messages.at[0].line, 2);
    release(&outcome);
    buffer_free(&text);
    buffer_free(&packed);
}

static void utf16_pairs_survive_every_boundary(void **state)
{
    (void)state;
    struct buffer little = {0}, big = {0}, expected = {0};
    buffer_add(&little, SPAN("\xff\xfe"));
    buffer_add(&big, SPAN("\xfe\xff"));
    for (int i = 0; i < 100000; i++) {
        buffer_add(&little, SPAN("\x3d\xd8\x25\xdd\x16\x04\r\0\n\0"));
        buffer_add(&big, SPAN("\xd8\x3d\xdd\x25\x04\x16\0\r\0\n"));
        buffer_add_string(&expected, "\U0001F525Ж\n");
    }
    assert_whole(read_bytes(buffer_span(&little)), buffer_span(&expected));
    assert_whole(read_bytes(buffer_span(&big)), buffer_span(&expected));
    assert_whole(read_bytes(SPAN("\xff\xfe\x25\xddx\0\n\0")), SPAN("?x\n"));
    buffer_free(&little);
    buffer_free(&big);
    buffer_free(&expected);
}

struct trickle {
    int fd;
    struct span bytes;
};

static void *send_bytes(void *context)
{
    const struct trickle *trickle = context;
    for (size_t i = 0;
         i < trickle->bytes.size && write(trickle->fd, trickle->bytes.at + i, 1) == 1;)
        i++;
    close(trickle->fd);
    return NULL;
}

/* Unlike a pipe, a pair of packet sockets never joins two writes in one read. */
static struct outcome read_byte_by_byte(struct span bytes)
{
    int ends[2];
    assert_int_equal(socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends), 0);
    struct trickle trickle = {ends[1], bytes};
    pthread_t sender;
    assert_int_equal(pthread_create(&sender, NULL, send_bytes, &trickle), 0);
    struct outcome outcome = {0};
    drain(input_from_fd(ends[0], "trickle", &outcome.diag), &outcome);
    pthread_join(sender, NULL);
    close(ends[0]);
    return outcome;
}

static void bytes_may_arrive_one_at_a_time(void **state)
{
    (void)state;
    struct span utf16 = SPAN("\xff\xfe\x3d\xd8\x25\xdd\n\0"), expected = SPAN("\U0001F525\n");
    assert_whole(read_byte_by_byte(SPAN("\xef\xbb\xbfone\r\ntwo")), SPAN("one\ntwo\n"));
    assert_whole(read_byte_by_byte(SPAN("x")), SPAN("x\n"));
    assert_whole(read_byte_by_byte(utf16), expected);
    for (size_t i = 0; i < COUNT_OF(filters); i++) {
        struct buffer packed = {0};
        add_compressed(&packed, utf16, filters[i]);
        assert_whole(read_byte_by_byte(buffer_span(&packed)), expected);
        buffer_free(&packed);
    }
}

static void members_may_be_empty_or_follow_each_other(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(filters); i++) {
        struct buffer packed = {0};
        add_compressed(&packed, SPAN(""), filters[i]);
        assert_whole(read_bytes(buffer_span(&packed)), SPAN(""));
        packed.size = 0;
        add_compressed(&packed, SPAN("one\ntw"), filters[i]);
        add_compressed(&packed, SPAN("o\n"), filters[i]);
        assert_whole(read_bytes(buffer_span(&packed)), SPAN("one\ntwo\n"));
        buffer_free(&packed);
    }
}

static void a_cut_stream_gives_whole_lines_or_fails(void **state)
{
    (void)state;
    struct buffer text = numbered_lines(40000);
    for (size_t i = 0; i < COUNT_OF(filters); i++) {
        struct buffer packed = {0};
        add_compressed(&packed, buffer_span(&text), filters[i]);
        const size_t sizes[] = {16, 200, packed.size / 2, packed.size - 5, packed.size - 1};
        for (size_t k = 0; k < COUNT_OF(sizes); k++) {
            struct outcome outcome = read_bytes(span_head(buffer_span(&packed), sizes[k]));
            struct span lines = buffer_span(&outcome.lines);
            assert_true(outcome.cut || outcome.failed);
            assert_true(span_equal(lines, span_head(buffer_span(&text), lines.size)));
            if (sizes[k] >= packed.size / 2)
                assert_true(outcome.cut && lines.size >= text.size / 4);
            if (filters[i] == ARCHIVE_FILTER_GZIP && sizes[k] >= packed.size - 5)
                assert_int_equal(lines.size, text.size);
            release(&outcome);
        }
        buffer_free(&packed);
    }
    buffer_free(&text);
}

static void assert_damaged(struct span bytes)
{
    struct outcome outcome = read_bytes(bytes);
    assert_true(outcome.failed && was_reported(&outcome.diag, "damaged"));
    release(&outcome);
}

static void gzip_is_checked_to_its_end(void **state)
{
    (void)state;
    enum {
        TRAILER_BYTES = 8
    };
    struct buffer packed = {0};
    add_compressed(&packed, SPAN("one\n"), ARCHIVE_FILTER_GZIP);
    size_t crc = packed.size - TRAILER_BYTES;
    buffer_repeat(&packed, '\0', 512);
    assert_whole(read_bytes(buffer_span(&packed)), SPAN("one\n"));
    packed.at[crc] ^= 1;
    assert_damaged(buffer_span(&packed));
    packed.at[crc] ^= 1;
    buffer_add_string(&packed, "two\n");
    assert_damaged(buffer_span(&packed));
    buffer_free(&packed);
}

static void binary_data_passes_untouched(void **state)
{
    (void)state;
    struct diag diag = {0};
    struct buffer bytes = {0}, copy = {0};
    while (bytes.size < (size_t)3 * BLOCK_BYTES)
        buffer_add(&bytes, SPAN("gmon\0\r\n\xff\xfe"));
    struct input *input = input_from_memory(buffer_span(&bytes), "bytes", &diag);
    assert_true(span_starts(input_peek_magic(input), "gmon"));
    char part[1000];
    for (size_t size; (size = input_bytes(input, part, sizeof part));)
        buffer_add(&copy, (struct span){part, size});
    assert_true(span_equal(buffer_span(&copy), buffer_span(&bytes)));
    input_close(input);
    buffer_free(&bytes);
    buffer_free(&copy);
}

static void prompts_are_known(void **state)
{
    (void)state;
    static const char *const prompts[] = {
        "$",
        "$ perf script",
        "$ LC_ALL=C perf stat -r 5 ./prog",
        "% gprof prog",
        "% time ./prog",
        "> type out.txt",
        "ann@lab:~/src$ gprof prog",
        "(venv) ann@lab:~/my src$ make; gprof prog",
        "root@4f2a:/# cat out",
        "[ann@lab src]$",
        "ann@MacBook src % cat out",
        "ann@lab ~/src (main)> cat out",
        "MacBook:src ann$ cat out",
        "lab:~/src # cat out",
        "~/src $ cat out",
        "bash-5.1# cat out",
        "lab% cat out",
        "➜  src git:(main) cat out",
        "❯ cat out",
        "┌──(kali㉿kali)-[~]",
        "ann@PC MINGW64 ~/src (main)",
        "PS C:\\Users\\Ann> cd src; type out.txt",
        "C:\\Users\\Ann>type out.txt",
    };
    for (size_t i = 0; i < COUNT_OF(prompts); i++)
        if (!reading_is_prompt(span_of(prompts[i])))
            fail_msg("%s", prompts[i]);
}

static void first_lines_of_profiles_are_no_prompts(void **state)
{
    (void)state;
    static const char *const lines[] = {
        "# callgrind format",
        "cmd: ./prog ann@lab > out$",
        "fl=/home/ann@lab/a$",
        "  %   cumulative   self              self     total",
        "% cumulative self self total",
        "% time seconds seconds calls ms/call ms/call name",
        "Main$ 12",
        "ann@lab$ 12",
        "Main$ run;step 12",
        "memcpy@plt;f<int> 12",
        "std::map<int, int>::at 12",
        "C:\\src\\a.py;f<int> 12",
        "job@2> 4242 [000] 1.000000: 250000 cpu-clock:",
        "sh$ -1 [000] 1.000000: 250000 cpu-clock:",
        "1.50,msec,task-clock,1500000,100.00,0.9,CPUs utilized",
        "% Time Line Source",
        "Line# Hits Source",
        "Line,Share%",
        "Time% Line Source",
        "> Line Hits",
    };
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        if (reading_is_prompt(span_of(lines[i])))
            fail_msg("%s", lines[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(line_ends_may_fall_anywhere_near_a_block_boundary),
        cmocka_unit_test(the_line_limit_holds_after_decompression),
        cmocka_unit_test(utf16_pairs_survive_every_boundary),
        cmocka_unit_test(bytes_may_arrive_one_at_a_time),
        cmocka_unit_test(members_may_be_empty_or_follow_each_other),
        cmocka_unit_test(a_cut_stream_gives_whole_lines_or_fails),
        cmocka_unit_test(gzip_is_checked_to_its_end),
        cmocka_unit_test(binary_data_passes_untouched),
        cmocka_unit_test(prompts_are_known),
        cmocka_unit_test(first_lines_of_profiles_are_no_prompts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
