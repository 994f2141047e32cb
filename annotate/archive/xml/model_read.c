#include "annotate/archive/xml/model_read.h"

#include "annotate/archive/container/format.h"
#include "annotate/archive/xml/profile_read.h"
#include "annotate/archive/xml/provenance.h"
#include "parsers/base/utf8.h"
#include "parsers/model/vocabulary.h"

struct model_reader {
    struct xml_in in;
    const struct members *members;
    struct study *study;
    struct source_texts sources;
    bool takes_own_files;  /* Of several saved runs, the first that has some gives them. */
    struct id_list owners; /* By source: the first of the own files with its text, or NO_ID. */
    struct buffer text;
    struct arena arena;
};

static void add_member(struct model_reader *reader, enum member_role role)
{
    const char *name = xml_get_copy(&reader->in, "member", &reader->arena);
    const struct member *member = reader->members ? members_find(reader->members, name) : NULL;
    if (member && member->role == role)
        buffer_add(&reader->text, buffer_span(&member->bytes));
    else if (reader->members)
        xml_fail(&reader->in, "it needs the member %s, which the manifest does not list", name);
    else
        xml_fail(&reader->in, "it is only a part of a saved run; give the folder that holds it");
}

/* <notes member="notes.md"/>, or <notes><text>...</text></notes> */
static struct span read_text(struct model_reader *reader, enum member_role role)
{
    struct xml_in *in = &reader->in;
    reader->text.size = 0;
    if (xml_has(in, "member"))
        add_member(reader, role);
    while (reader->text.size <= LIMIT_SOURCE_BYTES && xml_next_child(in, 1)) {
        if (xml_is(in, "text"))
            buffer_add(&reader->text, xml_content(in));
        else
            xml_unexpected(in);
    }
    if (reader->text.size > LIMIT_SOURCE_BYTES)
        xml_fail(in, "the text is larger than the limit of %d MiB", LIMIT_SOURCE_BYTES >> 20);
    return buffer_span(&reader->text);
}

static void read_notes(struct model_reader *reader)
{
    struct span text = read_text(reader, ROLE_NOTES);
    if (!reader->study->notes)
        reader->study->notes = arena_copy(&reader->study->arena, text);
}

static void read_source(struct model_reader *reader)
{
    xml_expect_id(&reader->in, reader->sources.count);
    struct span text = read_text(reader, ROLE_SOURCE);
    if (!utf8_valid(text))
        xml_fail(&reader->in, "the source text is not UTF-8");
    ARRAY_PUSH(reader->sources, (struct span){arena_copy(&reader->arena, text), text.size});
}

/* <own-file found-as="limits.h" source="3"/> */
static void read_own_file(struct model_reader *reader)
{
    struct xml_in *in = &reader->in;
    uint32_t id = (uint32_t)xml_get_integer(in, "source", 0, UINT32_MAX, NO_ID);
    if (id >= reader->sources.count) {
        xml_fail(in, "it names no source that precedes it");
        return;
    }
    /* Many may name one text, which is then copied only once. */
    while (reader->owners.count <= id)
        ARRAY_PUSH(reader->owners, NO_ID);
    struct study *study = reader->study;
    uint32_t *owner = &reader->owners.at[id];
    if (!reader->takes_own_files)
        return;
    study_add_own_file(study, xml_get(in, "found-as"),
                       *owner == NO_ID ? reader->sources.at[id] : SPAN(""));
    if (*owner == NO_ID)
        *owner = study->own_files.count - 1;
    study->own_files.at[study->own_files.count - 1].text = study->own_files.at[*owner].text;
}

/* <timing label="by rows" clock="wall" ms="12.5" resolution-ms="0.1"/> */
static void read_timing(struct model_reader *reader)
{
    struct xml_in *in = &reader->in;
    struct timing timing = {.label = arena_copy(&reader->study->arena, xml_get(in, "label"))};
    timing.clock = (enum timing_clock)xml_get_word(in, "clock", clock_words);
    timing.ms = xml_get_real(in, "ms", 0);
    timing.resolution_ms = xml_get_real(in, "resolution-ms", 0);
    timing.runs = (uint32_t)xml_get_integer(in, "runs", 0, UINT32_MAX, 1);
    timing.stddev_ms = xml_get_real(in, "stddev-ms", 0);
    ARRAY_PUSH(reader->study->timings, timing);
}

/* <annotation file="grid.c" line="14" kind="missed" origin="gcc" text="not vectorised"/> */
static void read_annotation(struct model_reader *reader)
{
    struct xml_in *in = &reader->in;
    struct arena *arena = &reader->study->arena;
    struct annotation annotation = {.file = arena_copy(arena, xml_get(in, "file"))};
    annotation.line = (uint32_t)xml_get_integer(in, "line", 0, UINT32_MAX, 0);
    annotation.kind = (enum annotation_kind)xml_get_word(in, "kind", annotation_words);
    annotation.origin = arena_copy(arena, xml_get(in, "origin"));
    annotation.text = arena_copy(arena, xml_get(in, "text"));
    if (xml_has(in, "topic"))
        annotation.topic = (enum annotation_topic)xml_get_word(in, "topic", annotation_topic_words);
    annotation.stale = xml_get_flag(in, "stale");
    ARRAY_PUSH(reader->study->annotations, annotation);
}

static void read_profile(struct model_reader *reader)
{
    struct xml_in *in = &reader->in;
    struct run_key key = {.repeat = (uint32_t)xml_get_integer(in, "repeat", 0, LIMIT_RUNS, 0)};
    key.size.units = xml_get_integer(in, "size", 0, INT64_MAX, 0);
    key.size.scale = (int)xml_get_integer(in, "size-scale", 0, DECIMAL_MAX_SCALE, 0);
    struct profile *profile =
        profile_read_xml(&reader->in, &reader->sources, reader->study->door.skips_code);
    if (reader->in.failed)
        profile_free(profile);
    else if (!study_add_to_run(reader->study, key, profile, reader->in.input->diag))
        reader->in.failed = true;
}

bool model_read(struct input *input, const struct members *members, struct study *study)
{
    struct model_reader reader = {
        .members = members, .study = study, .takes_own_files = !study->own_files.count};
    struct xml_in *in = &reader.in;
    xml_in_begin(in, input, MODEL_ROOT);
    while (xml_next_child(in, 0)) {
        if (xml_is(in, "provenance"))
            provenance_read(in, study);
        else if (xml_is(in, "notes"))
            read_notes(&reader);
        else if (xml_is(in, "timing"))
            read_timing(&reader);
        else if (xml_is(in, "annotation"))
            read_annotation(&reader);
        else if (xml_is(in, "source"))
            read_source(&reader);
        else if (xml_is(in, "own-file"))
            read_own_file(&reader);
        else if (xml_is(in, "profile"))
            read_profile(&reader);
        else
            xml_unexpected(in);
    }
    free(reader.sources.at);
    free(reader.owners.at);
    buffer_free(&reader.text);
    arena_free(&reader.arena);
    return xml_in_end(in);
}
