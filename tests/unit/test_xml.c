#include "tests/unit/support/unit.h"

#include "annotate/archive/container/format.h"
#include "annotate/archive/saved_run.h"
#include "annotate/archive/xml/model_write.h"
#include "parsers/model/builder.h"

/* Markup, controls, broken UTF-8, a non-character, and the escape character itself. */
#define AWKWARD " <a&\"b'>]]>\t\r\n\x01\x1b\x7f\xff\xc3 \xef\xbf\xbf\xee\x80\x81\xc3\xa9 "
#define SOURCE "\n  \n\tint a = b < c && d;\f\r\xee\x80\x81\n \n"

struct trip {
    struct study before, after;
    struct buffer xml;
    struct diag diag;
};

static bool read_xml(struct span xml, struct study *study, struct diag *diag)
{
    struct input *input = input_from_memory(xml, "run.xml", diag);
    bool ok = saved_run_read(input, "-", study);
    input_close(input);
    return ok;
}

static struct profile *add_profile(struct trip *trip, const struct producer *tool)
{
    struct profile *profile = profile_new(tool, DETAIL_INSTRUCTIONS, "/home/someone/the.out");
    assert_true(study_add(&trip->before, profile, &trip->diag));
    return profile;
}

static void go_round(struct trip *trip)
{
    assert_true(model_write(&trip->before, NULL, &trip->xml, &trip->diag));
    assert_true(saved_run_recognise(buffer_span(&trip->xml)));
    assert_true(read_xml(buffer_span(&trip->xml), &trip->after, &trip->diag));
    assert_int_equal(trip->diag.messages.count, 0);
}

static void trip_free(struct trip *trip)
{
    study_free(&trip->before);
    study_free(&trip->after);
    buffer_free(&trip->xml);
    diag_free(&trip->diag);
}

static uint32_t add_source(struct profile *profile, const char *path, struct span text)
{
    uint32_t file = build_file(profile, span_of(path));
    build_source_text(profile, file, text);
    profile->files.at[file].found_as = path;
    return file;
}

static struct profile *profile_costing(int64_t cost, const char *thread)
{
    struct profile *profile = profile_new(producer_named("perf"), DETAIL_LINES, "perf.data");
    build_event(profile, SPAN("samples"), EVENT_SAMPLED);
    uint32_t function = build_function(profile, SPAN("work"), UNKNOWN, UNKNOWN);
    uint32_t frame = build_location(profile, (struct location){.function = function});
    assert_true(build_stack(profile, &frame, 1, &cost));
    if (thread) {
        struct labels labels = {.thread = thread, .others = "a=b", .pid = 4, .tid = 5, .time = 20};
        assert_true(
            build_labelled(profile, (struct labelled){0, build_labels(profile, labels)}, &cost));
    }
    return profile;
}

static void runs_stay_apart_and_the_median_of_the_largest_is_shown(void **state)
{
    (void)state;
    static const struct {
        struct run_key key;
        int64_t cost;
    } runs[] = {
        {{{25, 1}, 1}, 1000}, {{{10, 0}, 1}, 90}, {{{10, 0}, 2}, 10},
        {{{10, 0}, 3}, 30},   {{{100, 1}, 3}, 5}, /* A shard of the one before. */
    };
    struct trip trip = {0};
    for (size_t i = 0; i < COUNT_OF(runs); i++)
        assert_true(study_add_to_run(&trip.before, runs[i].key, profile_costing(runs[i].cost, NULL),
                                     &trip.diag));
    go_round(&trip);
    assert_int_equal(trip.after.runs.count, 4);
    assert_int_equal(trip.after.runs.at[0].key.size.scale, 1);
    assert_int_equal(trip.after.profiles.count, 1);
    assert_int_equal(trip.after.profiles.at[0]->events.at[0].total, 35);
    trip_free(&trip);
}

static void labels_add_up_when_only_one_shard_has_them(void **state)
{
    (void)state;
    struct trip trip = {0};
    assert_true(study_add(&trip.before, profile_costing(7, NULL), &trip.diag));
    assert_true(study_add(&trip.before, profile_costing(3, "worker"), &trip.diag));
    trip.before.profiles.at[0]->time_step = 10;
    go_round(&trip);
    const struct profile *back = trip.after.profiles.at[0];
    assert_int_equal(back->labelled.count, 2);
    const struct labels *labels = &back->label_sets.at[back->labelled.at[0].labels];
    assert_string_equal(labels->thread, "worker");
    assert_string_equal(labels->others, "a=b");
    assert_true(labels->pid == 4 && labels->tid == 5 && labels->time == 20 &&
                back->time_step == 10);
    assert_int_equal(costs_read(&back->labelled_costs, 0)[0], 3);
    assert_int_equal(back->labelled.at[1].labels, 0);
    assert_int_equal(costs_read(&back->labelled_costs, 1)[0], 7);
    trip_free(&trip);
}

static void doubts_annotations_and_snapshots_come_back(void **state)
{
    (void)state;
    struct trip trip = {.before.provenance.pairing = "p"};
    for (int shard = 0; shard < 2; shard++) {
        struct profile *profile = profile_costing(1, NULL);
        build_doubt(profile, (struct doubt){DOUBT_LOST_SAMPLES, shard ? "a" : "b", 46, 100});
        assert_true(study_add(&trip.before, profile, &trip.diag));
    }
    ARRAY_PUSH(trip.before.profiles.at[0]->snapshots, (struct snapshot){8, 4096});
    ARRAY_PUSH(trip.before.annotations,
               (struct annotation){"a.c", 3, ANNOTATION_MISSED, "gcc", "no", TOPIC_LOOP, true});
    go_round(&trip);
    const struct profile *back = trip.after.profiles.at[0];
    const struct doubt *lost = doubts_find(&back->doubts, DOUBT_LOST_SAMPLES);
    assert_true(lost && lost->count == 92 && lost->whole == 200 && strcmp(lost->text, "a") == 0);
    assert_true(back->snapshots.count == 1 && back->snapshots.at->value == 4096);
    const struct annotation *remark = trip.after.annotations.at;
    assert_true(remark && remark->line == 3 && remark->kind == ANNOTATION_MISSED);
    assert_true(remark && remark->topic == TOPIC_LOOP && remark->stale);
    assert_string_equal(trip.after.provenance.pairing, "p");
    trip_free(&trip);
}

static void text_of_any_bytes_comes_back(void **state)
{
    (void)state;
    struct trip trip = {.before = {.provenance.label = AWKWARD, .notes = AWKWARD}};
    struct profile *profile = add_profile(&trip, producer_named("perf"));
    build_event(profile, SPAN(AWKWARD), EVENT_SAMPLED);
    uint32_t file = add_source(profile, AWKWARD, SPAN(SOURCE));
    uint32_t function =
        build_function(profile, SPAN(AWKWARD), file, build_object(profile, SPAN(AWKWARD)));
    uint32_t location =
        build_location(profile, (struct location){.function = function, .file = file});
    assert_true(build_self(profile, location, (int64_t[]){1}));
    build_fact(profile, 2, SPAN(AWKWARD "key"), SPAN(AWKWARD));
    go_round(&trip);

    const struct profile *back = trip.after.profiles.at[0];
    const char *texts[] = {
        trip.after.provenance.label, trip.after.notes,
        back->events.at[0].name,     back->files.at[1].path,
        back->files.at[1].found_as,  back->functions.at[1].name,
        back->objects.at[1].path,    profile_fact(back, AWKWARD "key"),
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_string_equal(texts[i], AWKWARD);
    assert_span_is(back->files.at[1].text, SOURCE);
    assert_int_equal(back->facts.at[0].run, 2);
    assert_string_equal(back->origin, "the.out");
    assert_true(back->saved);
    trip_free(&trip);
}

static void assert_costs_equal(const struct costs *a, const struct costs *b)
{
    assert_int_equal(a->rows, b->rows);
    assert_memory_equal(a->at, b->at, (size_t)a->rows * a->width * sizeof *a->at);
}

static void add_records(struct profile *profile)
{
    build_event(profile, SPAN("time"), EVENT_SAMPLED);
    build_event(profile, SPAN("count"), EVENT_EXACT);
    struct event *time = &profile->events.at[0];
    *time = (struct event){time->name, "s", EVENT_SAMPLED, 3, 1, 1.0 / 3, false, 0, 0};
    profile->events.at[1].hidden = true;
    uint32_t object = build_object(profile, SPAN("prog"));
    profile->objects.at[object].build_id = "0a1b";
    uint32_t file = build_file(profile, SPAN("a.c"));
    profile->files.at[file].state = SOURCE_AMBIGUOUS;
    profile->files.at[file].problem = "two match";
    struct function twin = {.name = build_text(profile, SPAN("f")),
                            .file = file,
                            .object = object,
                            .twin = 2,
                            .line = 7};
    uint32_t function = build_function_from(profile, twin);
    uint32_t outer = build_location(profile, (struct location){.function = function, .line = 9});
    uint32_t inner =
        build_location(profile, (struct location){UINT64_MAX, function, file, UINT32_MAX, outer, 5,
                                                  ADDRESS_EITHER, 7});
    assert_true(build_stack(profile, (uint32_t[]){inner, outer}, 2, (int64_t[]){-4, 0}));
    assert_true(build_stack(profile, (uint32_t[]){inner}, 1, (int64_t[]){10, INT64_MAX}));
    assert_true(build_arc(profile, (struct arc){outer, function, 1, 42}, (int64_t[]){0, 8}));
    assert_true(build_stated_inclusive(profile, function, (int64_t[]){6, 0}));
    assert_true(build_jump(profile, (struct jump){0xabc, inner, 1, 30, 20}));
    build_instruction(profile, object, 0x11a9, SPAN("call <f> & 1"));
}

static void every_record_comes_back(void **state)
{
    (void)state;
    struct trip trip = {0};
    struct profile *profile = add_profile(&trip, producer_named("gprof"));
    add_records(profile);
    build_partial(profile, "cut");
    build_doubt(profile, (struct doubt){.kind = DOUBT_SKIPPED_LINES, .count = 3});
    profile->recorded_at = 1234567890123456789;
    profile->inclusive_is_estimated = true;
    go_round(&trip);

    const struct profile *back = study_profile(&trip.after, producer_named("gprof"));
    const struct event *time = &back->events.at[0];
    assert_true(time->kind == EVENT_SAMPLED && time->scale == 3 && time->sample_counter == 1);
    assert_true(time->period == 1.0 / 3 && time->total == 6 && time->magnitude == 14);
    assert_string_equal(time->unit, "s");
    assert_true(back->events.at[1].hidden && back->events.at[1].sample_counter == NO_ID);
    assert_string_equal(back->objects.at[1].build_id, "0a1b");
    assert_int_equal(back->files.at[1].state, SOURCE_AMBIGUOUS);
    assert_string_equal(back->files.at[1].problem, "two match");
    const struct function *function = &back->functions.at[1];
    assert_true(function->file == 1 && function->object == 1 && function->twin == 2 &&
                function->line == 7);
    assert_memory_equal(back->locations.at, profile->locations.at, 3 * sizeof(struct location));
    assert_memory_equal(back->stacks.at, profile->stacks.at, 2 * sizeof(struct stack));
    assert_memory_equal(back->frames.at, profile->frames.at, 3 * sizeof(uint32_t));
    assert_memory_equal(back->jumps.at, profile->jumps.at, sizeof(struct jump));
    const struct arc *arc = &back->arcs.at[0];
    assert_true(arc->site == 1 && arc->callee == 1 && arc->reenters == 1 && arc->count == 42);
    assert_costs_equal(&back->self, &profile->self);
    assert_costs_equal(&back->arc_costs, &profile->arc_costs);
    assert_costs_equal(&back->stack_costs, &profile->stack_costs);
    assert_costs_equal(&back->stated_inclusive, &profile->stated_inclusive);
    assert_string_equal(profile_instruction(back, 1, 0x11a9), "call <f> & 1");
    assert_string_equal(profile_partial(back), "cut");
    assert_true(profile_skipped_lines(back) == 3 && back->recorded_at == 1234567890123456789);
    assert_true(back->inclusive_is_estimated && back->detail == DETAIL_INSTRUCTIONS);
    trip_free(&trip);
}

static void counters_timings_and_provenance_come_back(void **state)
{
    (void)state;
    struct trip trip = {
        .before.provenance = {"l", "d", "c", "cpu", "abc", true, true, .exit_status = 0}};
    study_note_version(&trip.before, producer_named("perf"), "6.1");
    ARRAY_PUSH(trip.before.timings,
               (struct timing){"t", TIMING_CLOCK_CPU, 0.1 + 0.2, 1e-6, 5, 2, NULL});
    struct counter *counter =
        build_counter(add_profile(&trip, producer_named("perf-stat")), 2, SPAN("n"), SPAN("u"));
    *counter = (struct counter){2, "n", "u", COUNTER_NOT_COUNTED, {1250, 3}, 66.67, 7, 0.25};
    go_round(&trip);

    counter = &trip.after.profiles.at[0]->counters.at[0];
    assert_true(counter->run == 2 && counter->state == COUNTER_NOT_COUNTED);
    assert_true(counter->value.units == 1250 && counter->value.scale == 3);
    assert_true(counter->repeats == 7 && counter->error_percent == 0.25);
    assert_true(counter->running_percent == 66.67);
    const struct timing *timing = &trip.after.timings.at[0];
    assert_true(timing->clock == TIMING_CLOCK_CPU && timing->ms == 0.1 + 0.2);
    assert_true(timing->resolution_ms == 1e-6 && timing->runs == 5 && timing->stddev_ms == 2);
    const struct provenance *provenance = &trip.after.provenance;
    assert_true(provenance->dirty && provenance->has_exit_status && !provenance->exit_status);
    assert_string_equal(provenance->commit, "abc");
    assert_string_equal(study_version(&trip.after, producer_named("perf")), "6.1");
    assert_null(study_version(&trip.after, producer_named("gprof")));
    assert_null(trip.after.notes);
    trip_free(&trip);
}

static void a_chain_may_lead_to_a_later_location(void **state)
{
    (void)state;
    struct trip trip = {0};
    struct profile *profile = add_profile(&trip, producer_named("perf"));
    build_event(profile, SPAN("samples"), EVENT_SAMPLED);
    for (uint32_t line = 1; line <= 3; line++)
        build_location(profile, (struct location){.line = line});
    profile->locations.at[1].inlined_at = 3;
    profile->locations.at[3].inlined_at = 2;
    assert_true(build_stack(profile, (uint32_t[]){1}, 1, (int64_t[]){5}));
    assert_true(build_arc(profile, (struct arc){.site = 3, .count = 1}, NULL));
    go_round(&trip);

    const struct profile *back = trip.after.profiles.at[0];
    uint32_t leaf = back->frames.at[0];
    assert_int_equal(back->locations.at[leaf].line, 1);
    assert_int_equal(back->locations.at[leaf].inlined_at, back->arcs.at[0].site);
    assert_int_equal(profile_outermost(back, leaf)->line, 2);
    assert_int_equal(*costs_read(&back->self, leaf), 5);
    assert_int_equal(back->arc_costs.rows, 0);
    trip_free(&trip);
}

static void only_sources_in_use_are_kept_however_large(void **state)
{
    (void)state;
    struct trip trip = {0};
    struct buffer large = {0}; /* One line, longer than libxml2 takes in an element. */
    while (large.size < 11000000)
        buffer_add_string(&large, "0123456789\xe2\x82\xac");
    struct profile *profile = add_profile(&trip, producer_named("callgrind"));
    build_event(profile, SPAN("Ir"), EVENT_EXACT);
    uint32_t idle = add_source(profile, "idle.c", SPAN("idle\n"));
    uint32_t caller = add_source(profile, "caller.c", buffer_span(&large));
    build_location(profile, (struct location){.file = idle});
    uint32_t site = build_location(profile, (struct location){.file = caller});
    assert_true(build_arc(profile, (struct arc){.site = site, .count = 1}, NULL));
    go_round(&trip);

    const struct profile *back = trip.after.profiles.at[0];
    assert_int_equal(back->files.at[idle].state, SOURCE_NOT_SOUGHT);
    assert_true(span_equal(back->files.at[caller].text, buffer_span(&large)));
    buffer_free(&large);
    trip_free(&trip);
}

static void a_name_that_would_not_read_back_is_not_written(void **state)
{
    (void)state;
    struct trip trip = {0};
    struct buffer name = {0};
    buffer_repeat(&name, '"', LIMIT_XML_NAME_BYTES);
    trip.before.provenance.label = buffer_string(&name);
    go_round(&trip);
    assert_int_equal(strlen(trip.after.provenance.label), LIMIT_XML_NAME_BYTES);
    buffer_add_char(&name, 'x');
    trip.before.provenance.label = buffer_string(&name);
    assert_false(model_write(&trip.before, NULL, &trip.xml, &trip.diag));
    assert_true(was_reported(&trip.diag, "limit of 1 MiB"));
    buffer_free(&name);
    trip_free(&trip);
}

#define RUN(content) "<linelight-run version='1'>" content "</linelight-run>"
#define PROFILE(content) RUN("<profile tool='perf'>" content "</profile>")
#define RECORDS(content)                                                                           \
    PROFILE("<event id='0' name='e' total='0'/><object id='0'/><file id='0'/><function id='0'/>"   \
            "<locations>0 0 0 0 0 0 0 0 0</locations>" content)
#define MOST "9223372036854775807"

static void faults_are_refused_by_name(void **state)
{
    (void)state;
    static const struct {
        const char *xml, *message;
    } cases[] = {
        {"<linelight-run version='3'><new/></linelight-run>", "format version 3"},
        {"<linelight-run/>", "lacks the attribute 'version'"},
        {"<!DOCTYPE linelight-run [<!ENTITY e 'x'>]>" RUN(""), "DOCTYPE"},
        {RUN("<notes><text>&e;</text></notes>"), "damaged"},
        {RUN("") "<more/>", "damaged"},
        {RUN("<new/>"), "<new> does not belong"},
        {RUN("words"), "text does not belong"},
        {RUN("<source id='0' member='sources/a.c'/>"), "only a part"},
        {RUN("<source id='0'><text>&#xe0ff;</text></source>"), "not UTF-8"},
        {RUN("<timing ms='nan'/>"), "'ms'"},
        {RUN("<profile tool='vtune'/>"), "not a tool"},
        {PROFILE("<event id='0' total='0' scale='10'/>"), "'scale'"},
        {PROFILE("<event id='0' total='0' sample-counter='1'/>"), "sample counter"},
        {PROFILE("<counter run='4000000000' value='1'/>"), "'run'"},
        {PROFILE("<locations>0 0 0 0 0 0 0 0 0</locations>"), "possible function"},
        {RECORDS("<event id='1' total='0'/>"), "<event> does not belong"},
        {RECORDS("<function id='2'/>"), "expected id=\"1\""},
        {RECORDS("<function id='1' file='1'/>"), "'file'"},
        {RECORDS("<file id='1' path='a' state='found'/>"), "if it was found"},
        {RECORDS("<file id='1' path='a' state='found' source='0'/>"), "'source'"},
        {RECORDS("<object id='1' path='a' build-id='../x'/>"), "hexadecimal"},
        {RECORDS("<locations>2 0 0 0 0 0 0 0 0</locations>"), "expected location 1"},
        {RECORDS("<locations>1 0 0 0 1 0 0 0 0</locations>"), "inlining location"},
        {RECORDS("<locations>1 0 0 0 0 5 0 0 0</locations>"), "address kind"},
        {RECORDS("<locations>1 0 0 0</locations>"), "lacks its"},
        {RECORDS("<locations>1 0 0 0 0 0 0 0 0 7</locations>"), "add up to 7"},
        {RECORDS("<locations>1 0 0 0 0 0 0 0 0 0 0</locations>"), "more numbers"},
        {RECORDS("<locations>1 0 0 1 0 0 0 0 0 " MOST "\n2 0 0 2 0 0 0 0 0 1</locations>"),
         "overflows"},
        {RECORDS("<arcs>1 0 0 1</arcs>"), "possible location"},
        {RECORDS("<arcs>0 0 0 -1</arcs>"), "call count"},
        {RECORDS("<inclusive>1 5</inclusive>"), "possible function"},
        {RECORDS("<stacks>2 0</stacks>"), "lacks its location"},
        {RECORDS("<stacks>100001 0</stacks>"), "stack depth"},
        {RECORDS("<stacks>1 0 " MOST "\n2 0 0 1</stacks>"), "overflows"},
        {RECORDS("<jumps>0 xyz 0 1 1</jumps>"), "address"},
        {RECORDS("<instructions>1 0 ret</instructions>"), "possible object"},
    };
    struct trip sound = {0};
    assert_true(read_xml(SPAN(RECORDS("")), &sound.after, &sound.diag));
    trip_free(&sound);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct trip trip = {0};
        assert_false(read_xml(span_of(cases[i].xml), &trip.after, &trip.diag));
        assert_int_equal(trip.diag.errors, 1);
        if (!was_reported(&trip.diag, cases[i].message))
            fail_msg("%s gave: %s", cases[i].xml, trip.diag.messages.at[0].text);
        trip_free(&trip);
    }
}

static void no_part_of_a_document_reads_as_whole(void **state)
{
    (void)state;
    struct trip trip = {0};
    add_records(add_profile(&trip, producer_named("gprof")));
    go_round(&trip);
    for (size_t size = 0; size < trip.xml.size - strlen("\n"); size++) {
        struct trip cut = {0};
        assert_false(read_xml(span_head(buffer_span(&trip.xml), size), &cut.after, &cut.diag));
        assert_int_equal(cut.diag.errors, 1);
        trip_free(&cut);
    }
    trip_free(&trip);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(runs_stay_apart_and_the_median_of_the_largest_is_shown),
        cmocka_unit_test(labels_add_up_when_only_one_shard_has_them),
        cmocka_unit_test(doubts_annotations_and_snapshots_come_back),
        cmocka_unit_test(text_of_any_bytes_comes_back),
        cmocka_unit_test(every_record_comes_back),
        cmocka_unit_test(counters_timings_and_provenance_come_back),
        cmocka_unit_test(a_chain_may_lead_to_a_later_location),
        cmocka_unit_test(only_sources_in_use_are_kept_however_large),
        cmocka_unit_test(a_name_that_would_not_read_back_is_not_written),
        cmocka_unit_test(faults_are_refused_by_name),
        cmocka_unit_test(no_part_of_a_document_reads_as_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
