#include "tests/unit/support/unit.h"

#include "parsers/base/buffer.h"
#include "parsers/formats/line_table/reader.h"

/* A table, and what is read from it: each event's total, then each line with a cost of the first
 * event, then each listing. `message` is part of the only thing said, or NULL for silence. */
struct example {
    const char *text, *expected, *message;
};

static void add_count(struct buffer *out, const struct event *event, int64_t count)
{
    char digits[DECIMAL_TEXT_SIZE];
    buffer_add(out, decimal_format((struct decimal){count, event->scale}, digits));
}

static void describe(const struct profile *profile, struct buffer *out)
{
    ARRAY_EACH (event, profile->events) {
        buffer_printf(out, "%s=", event->name);
        add_count(out, event, event->total);
        buffer_printf(out, "%s;", event->unit);
    }
    for (uint32_t id = 0; id < profile->self.rows; id++) {
        const struct location *location = &profile->locations.at[id];
        if (!*costs_read(&profile->self, id))
            continue;
        buffer_printf(out, " %s:%u=", profile->files.at[location->file].path, location->line);
        add_count(out, profile->events.at, *costs_read(&profile->self, id));
    }
    ARRAY_EACH (file, profile->files)
        if (file->state == SOURCE_FOUND)
            buffer_printf(out, "\n@%u\n%.*s", file->lines_above + 1, SPAN_ARG(file->text));
}

static void check(const struct example *examples, size_t count)
{
    for (const struct example *example = examples; example < examples + count; example++) {
        struct diag diag = {0};
        struct buffer actual = {0};
        struct profile *profile = read_text(example->text, &diag);
        if (profile)
            describe(profile, &actual);
        assert_string_equal(profile ? buffer_string(&actual) : "refused", example->expected);
        if (diag.messages.count != (example->message != NULL) ||
            (example->message && !was_reported(&diag, example->message)))
            fail_msg("%s\nsaid: %s", example->text,
                     diag.messages.count ? diag.messages.at[0].text : "nothing");
        profile_free(profile);
        buffer_free(&actual);
        diag_free(&diag);
    }
}

#define CHECK(...)                                                                                 \
    do {                                                                                           \
        (void)state;                                                                               \
        static const struct example examples[] = {__VA_ARGS__};                                    \
        check(examples, COUNT_OF(examples));                                                       \
    } while (0)

#define PASTED "t\nAddress Line Clockticks Source\n"

static void separators_and_quotes(void **state)
{
    CHECK({"t\nLine,Hits,Source\n3,5,\"puts(\"\"a, b\"\");\"\n4,1,f(a, b);\n",
           "Hits=6; t:3=5 t:4=1\n@3\nputs(\"a, b\");\nf(a, b);\n", NULL},
          {"t\nSource Line\tSource\tCPU Time\n3\t\tx++;\t1.5s\n4\t}\t\n",
           "CPU Time=1.5seconds; t:3=1.5\n@3\n\tx++;\n}\n", NULL},
          {"## t\n\nSome words.\n\n| Line | Hits | Code |\n|--:|--:|---|\n| 3 | **5** | `a \\| b` "
           "|\n",
           "Hits=5; t:3=5\n@3\na | b\n", NULL},
          {"sep=;\n\"Line\";\"Hits\";\n3;5;\n", "Hits=5; table 1:3=5", NULL},
          {",Function,File,Line,Hits\n0,f<int, 2>,a.c,3,5\n", "Hits=5; a.c:3=5", NULL},
          {"t\nLine,Hits,Remark\n3,5,hot\n", "Hits=5; t:3=5", NULL});
}

static void pasted_rows_are_placed_by_shape(void **state)
{
    CHECK(
        {PASTED "01:0010 3 4 10 continue\n0x401020 4 end\n",
         "Clockticks=4; t:3=4\n@3\n10 continue\nend\n", NULL},
        {PASTED "00401020 3 4 s = 1;\n\n4 0, 1, 2,\n\n5 \"10 end\"\n",
         "Clockticks=4; t:3=4\n@3\ns = 1;\n0, 1, 2,\n10 end\n", NULL},
        {"t\nSource Line Source CPU Time\n3 x = 5 1.5s\n4 }\n5 y = 2; 30ms\n",
         "CPU Time=1.53seconds; t:3=1.5 t:5=0.03\n@3\nx = 5\n}\ny = 2;\n", NULL},
        {"t\nLine Clockticks Instructions Retired Source\n3 4 9 f();\n",
         "Clockticks=4;Instructions Retired=9; t:3=4\n@3\nf();\n", NULL},
        {"File Line Function Time\na.c 3 f(int, char) 1.5 s\n", "Time=1.5seconds; a.c:3=1.5", NULL},
        {"t\nLine\xc2\xa0Hits\xc2\xa0Source\n3 5\xc2\xa0x;\n", "Hits=5; t:3=5\n@3\nx;\n", NULL});
}

static void aligned_rows_are_placed_by_position(void **state)
{
    CHECK({"t\n"
           "Line   Clockticks   Cache misses  Source\n"
           "   3          120                 for (;;)\n"
           "   4                           7      x++;\n"
           "   5                              10 continue\n",
           "Clockticks=120;Cache misses=7; t:3=120\n@3\nfor (;;)\n    x++;\n10 continue\n", NULL});
}

static void ambiguous_rows_are_reported(void **state)
{
    CHECK(
        {PASTED "2 10 continue\n01:0010 3 4 end\n", "Clockticks=4; t:3=4\n@2\n10 continue\nend\n",
         "no address"},
        {"t\nLine Hits Misses Source\n3 4 x;\n", "Hits=4;Misses=0; t:3=4\n@3\nx;\n",
         "fewer numbers"},
        {"t\nLine Hits Source\n3 4 * x;\n", "Hits=4; t:3=4\n@3\n* x;\n", "where its cost ends"},
        {"t\nLine Hits Source\n3 4 096 x;\n", "Hits=4; t:3=4\n@3\n096 x;\n", "where its cost ends"},
        {"t\nLine\tCost\n3\t1,250\n", "Cost=1250; t:3=1250", "grouping thousands"},
        {"t\nLine;Cost\n3;1,250\n", "Cost=1.25; t:3=1.25", "decimal mark"});
}

static void numbers_come_in_many_forms(void **state)
{
    CHECK({"t\nLine,Clockticks\n3,\"1,250\"\n", "Clockticks=1250; t:3=1250", NULL},
          {"t\nLine;Clockticks\n3;1.250\n", "Clockticks=1250; t:3=1250", NULL},
          {"t\nLine;Cost\n3;1.250\n4;2.000,5\n", "Cost=3250.5; t:3=1250 t:4=2000.5", NULL},
          {"t\nLine;Cost\n3;1 250\n4;1\xe2\x80\xaf"
           "000\n5;-\n",
           "Cost=2250; t:3=1250 t:4=1000", NULL},
          {"t\nLine\tCost\n3\t1,11,000\n4\t1.5E+03\n5\t2K\n",
           "Cost=114500; t:3=111000 t:4=1500 t:5=2000", NULL},
          {"t\nLine\tTime\n3\t1.2s\n4\t30 ms\n5\t0\n", "Time=1.23seconds; t:3=1.2 t:4=0.03", NULL},
          {"t\nLine\tShare\tHits\n3\t62.5%\t5\n", "Hits=5;Share=62.5%; t:3=5", NULL},
          {"t\nLine\tHits\tCPI Rate\n3\t5\t0.5\n", "Hits=5; t:3=5", "do not add up"},
          {"t\nLine\tTime:Total\tTime:Self\n3\t9\t5\n", "Time:Self=5; t:3=5", "do not add up"});
}

static void ratios_are_not_summed(void **state)
{
    CHECK({"t\nLine\tHits\tL1 Bound\n3\t5\t30%\n4\t1\t20%\n", "Hits=6; t:3=5 t:4=1", "not add up"},
          {"t\nLine\tHits\tTaken %\n3\t5\t30\n", "Hits=5; t:3=5", "not add up"},
          {"t\nLine\tHits\tCPU %\n3\t5\t70\n4\t1\t65\n", "Hits=6; t:3=5 t:4=1", "not add up"},
          {"t\nLine\tHits\tns/call\n3\t5\t30\n", "Hits=5; t:3=5", "not add up"},
          {"t\nLine\tHits\t% Time\n3\t5\t66.7\n4\t1\t33.4\n", "Hits=6;% Time=100.1%; t:3=5 t:4=1",
           NULL},
          {"t\nLine\tLoad\n3\t30%\n", "Load=30%; t:3=30", NULL});
}

static void statistics_of_the_rows_are_no_costs(void **state)
{
    CHECK({"t\nLine,Hits\n3,5\n4,6\nAverage,5.5\nMax,6\nTotal,11\n", "Hits=11; t:3=5 t:4=6", NULL},
          {"t\nLine;Hits\n3;5\n4;6\nCelkem;11\nPrůměr;5,5\n", "Hits=11; t:3=5 t:4=6", NULL},
          {"t\nLine Hits\n3 5\n4 6\nMean: 5.5\n", "Hits=11; t:3=5 t:4=6", NULL},
          {"File,Line,Hits\na.c,3,5\na.c,4,6\nAverage,3.5,5.5\n", "Hits=11; a.c:3=5 a.c:4=6", NULL},
          {"File,Line,Function,Hits\nmean.c,3,max,5\nmean.c,,min,6\n",
           "Hits=11; mean.c:3=5 mean.c:0=6", NULL});
}

static void totals_are_checked_and_not_added(void **state)
{
    CHECK({"t\nLine,Hits\n3,5\n4,6\nTotal,11\n", "Hits=11; t:3=5 t:4=6", NULL},
          {"File,Line,Function,Hits\na.c,3,sum,5\na.c,4,total,6\nTotal,7,,11\n",
           "Hits=11; a.c:3=5 a.c:4=6", NULL},
          {"t\nLine,Hits\nTotal,11\n3,5\n4,6\n", "Hits=11; t:3=5 t:4=6", NULL},
          {"t\nLine,Hits\n3,5\n4,6\n,11\n", "Hits=11; t:3=5 t:4=6", NULL},
          {"t\nLine,Hits\n3,5\n4,6\n[Unknown],2\n", "Hits=13; t:3=5 t:4=6 t:0=2", NULL},
          {PASTED "01:0010 3 4 x;\nИтого: 4\n", "Clockticks=4; t:3=4\n@3\nx;\n", NULL},
          {"t\nLine,Hits\n3,5\nTotal,11\n", "Hits=5; t:3=5", "less than its total"},
          {"t\nLine,Hits\n3,5\nTotal,4\n", "Hits=5; t:3=5", "more than this total"});
}

static void each_table_is_a_listing_under_its_title(void **state)
{
    CHECK({"Замеры, line by line.\n\nДо:\n\nАдрес Строка Такты Код\n\n01:0010 1 9 a;\n\n"
           "3 версия быстрее.\n\nПосле:\n\nАдрес Строка Такты Код\n\n01:0010 1 4 b;\n",
           "Такты=13; До:1=9 После:1=4\n@1\na;\n\n@1\nb;\n", NULL},
          {"Versi\xf3n 1\nLínea;Muestras\n3;5\nVersi\xf3n 2\n3;2\n",
           "Muestras=7; Versión 1:3=5 Versión 2:3=2", NULL},
          {"t\nLine,Hits\n3,5\nt\nLine,Misses\n3,2\n", "Hits=5;Misses=2; t:3=5", NULL},
          {"t\nLine,Hits\n3,5\nt\nLine,Hits\n3,2\n", "Hits=7; t:3=5 t (table 2):3=2", NULL},
          {"File,Line,Hits\na.c,3,5\nSee lines 3, 4, 5\n", "Hits=5; a.c:3=5", "skipped 1 line"},
          {"t\nLine,Hits\n3,5\nLine,Hits\n4,2\n", "Hits=7; t:3=5 t:4=2", NULL},
          {PASTED "01:0010 3 4 x;\n\n100 runs were made.\n", "Clockticks=4; t:3=4\n@3\nx;\n", NULL},
          {PASTED "01:0010 3 4 f(a,\nb);\n01:0020 4 1 y;\n",
           "Clockticks=5; t:3=4 t:4=1\n@3\nf(a,\ny;\n", "skipped 1 line"});
}

static void lines_may_be_sparse_and_unordered(void **state)
{
    CHECK({"t\nLine,Hits,Source\n9,5,b;\n7,1,a;\n9,1,b;\n", "Hits=7; t:9=6 t:7=1\n@7\na;\n\nb;\n",
           NULL},
          {"t\nLine,Hits,Source\n2000000000,5,b;\n", "Hits=5; t:2000000000=5\n@2000000000\nb;\n",
           NULL},
          {"t\nLine,Hits,Source\n1,1,a;\n2000000000,5,b;\n",
           "Hits=6; t:1=1 t:2000000000=5\n@1\na;\n", NULL});
}

static void damage_is_partial_or_refused(void **state)
{
    CHECK({"File,Line,Hits\na.c,3,5\na.c,4,6", "Hits=11; a.c:3=5 a.c:4=6", NULL},
          {"File,Line,Hits\na.c,3,5\na.c,4", "Hits=5; a.c:3=5", "unfinished"},
          {"t\nLine,Hits\n3,5\n4,\"1,2", "Hits=5; t:3=5", "unfinished"},
          {PASTED "01:0010 3 4 x;\n01:00", "Clockticks=4; t:3=4\n@3\nx;\n", "unfinished"},
          {"t\nLine,Time\n3,5s\n4,30m", "Time=5seconds; t:3=5", "unfinished"},
          {"t\nLine,Hits\n3,5\n4,x\n", "refused", "'x' under 'Hits' is not a number"},
          {"t\nLine,Hits\n3,5\n4,1,5\n", "refused", "more cells"},
          {"t\nLine,Hits\n3,5\n5000000000,1\n", "refused", "line number"},
          {"t\nLine,Hits,Hits\n3,5,5\n", "refused", "two columns"},
          {"t\nLine,Time\n3,5ms\n4,7\n", "refused", "different units"},
          {"t\nLine,Hits\n3,9000000000000000000\n4,9000000000000000000\n", "refused", "overflows"});
}

static void other_texts_are_not_claimed(void **state)
{
    (void)state;
    static const char *const texts[] = {
        "command,mean,stddev\nsort,1.5,0.1\n",
        "label,line,seconds\nbefore,fast,1.5\n",
        "The line below is slow\n3 4 times slower\n",
        "Line by line source\n1 2 3\n",
        "Line,Remark\n3,slow\n",
        "positions: line\nevents: Ir\n3 4\n",
        "positions: instr line\n0x10 3 4\n",
        "main;read line 3\nmain;line 4\n",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        if (line_table_probe(span_of(texts[i])) != BID_NONE)
            fail_msg("%s", texts[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(separators_and_quotes),
        cmocka_unit_test(pasted_rows_are_placed_by_shape),
        cmocka_unit_test(aligned_rows_are_placed_by_position),
        cmocka_unit_test(ambiguous_rows_are_reported),
        cmocka_unit_test(numbers_come_in_many_forms),
        cmocka_unit_test(ratios_are_not_summed),
        cmocka_unit_test(statistics_of_the_rows_are_no_costs),
        cmocka_unit_test(totals_are_checked_and_not_added),
        cmocka_unit_test(each_table_is_a_listing_under_its_title),
        cmocka_unit_test(lines_may_be_sparse_and_unordered),
        cmocka_unit_test(damage_is_partial_or_refused),
        cmocka_unit_test(other_texts_are_not_claimed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
