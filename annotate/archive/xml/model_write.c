#include "annotate/archive/xml/model_write.h"

#include "annotate/archive/container/format.h"
#include "annotate/archive/xml/provenance.h"
#include "annotate/archive/xml/tables_write.h"
#include "parsers/base/path.h"
#include "parsers/model/vocabulary.h"

enum {
    PIECE_BYTES = 256 * 1024,
};

struct model_writer {
    struct xml_out out;
    struct members *members;
    struct strings sources;       /* Their texts: profiles that show one file share it. */
    ARRAY(uint32_t *) source_ids; /* For each profile in turn: by file, or NO_ID. */
};

/* In pieces, as libxml2 limits the text of one element. */
static void write_pieces(struct xml_out *out, struct span text)
{
    while (text.size) {
        struct span piece = span_head(text, PIECE_BYTES);
        size_t line_end = span_find_last(piece, '\n');
        if (piece.size < text.size && line_end != SPAN_NOT_FOUND)
            piece.size = line_end + 1;
        xml_open(out, "text");
        xml_put_content(out, piece);
        xml_close(out);
        text = span_from(text, piece.size);
    }
}

static void write_member(struct model_writer *writer, const char *name, enum member_role role,
                         struct span text)
{
    struct buffer bytes = {0};
    buffer_add(&bytes, text);
    members_add_bytes(writer->members, name, role, &bytes);
    xml_put(&writer->out, "member", name);
}

static void write_notes(struct model_writer *writer, const char *notes)
{
    xml_open(&writer->out, "notes");
    if (writer->members)
        write_member(writer, NOTES_MEMBER, ROLE_NOTES, span_of(notes));
    else
        write_pieces(&writer->out, span_of(notes));
    xml_close(&writer->out);
}

static uint32_t write_source(struct model_writer *writer, const struct source_file *file)
{
    uint32_t known = writer->sources.texts.count;
    uint32_t id = strings_id(&writer->sources, file->text);
    if (id < known)
        return id;
    xml_open(&writer->out, "source");
    xml_put_integer(&writer->out, "id", id);
    const char *path = *file->found_as ? file->found_as : file->path;
    if (writer->members)
        write_member(writer, members_free_name(writer->members, SOURCES_FOLDER, path), ROLE_SOURCE,
                     file->text);
    else
        write_pieces(&writer->out, file->text);
    xml_close(&writer->out);
    return id;
}

/* By file: whether it has self cost, inclusive cost or a call. The caller frees the array. */
static bool *files_in_use(const struct profile *profile)
{
    bool *files = memory_zeroed(profile->files.count, sizeof *files);
    AUTO_FREE bool *used = memory_zeroed(profile->locations.count, sizeof *used);
    AUTO_FREE bool *followed = memory_zeroed(profile->locations.count, sizeof *followed);
    for (uint32_t id = 0; id < profile->self.rows; id++)
        used[id] = costs_any(costs_read(&profile->self, id), profile->self.width);
    ARRAY_EACH (frame, profile->frames)
        used[*frame] = true;
    ARRAY_EACH (arc, profile->arcs)
        used[arc->site] = files[profile->functions.at[arc->callee].file] = true;
    for (uint32_t id = 0; id < profile->stated_inclusive.rows; id++)
        if (costs_any(costs_read(&profile->stated_inclusive, id), profile->events.count))
            files[profile->functions.at[id].file] = true;
    for (uint32_t first = 0; first < profile->locations.count; first++) {
        for (uint32_t id = first; used[first] && !followed[id];) {
            const struct location *location = &profile->locations.at[id];
            files[location->file] = files[profile->functions.at[location->function].file] = true;
            followed[id] = true;
            id = location->inlined_at;
        }
    }
    return files;
}

static void write_sources(struct model_writer *writer, const struct profile *profile)
{
    uint32_t *ids = memory_zeroed(profile->files.count, sizeof *ids);
    bool *in_use = files_in_use(profile);
    for (uint32_t id = 0; id < profile->files.count; id++) {
        const struct source_file *file = &profile->files.at[id];
        bool came_with_input = !*file->found_as;
        bool kept = file->state == SOURCE_FOUND && (in_use[id] || came_with_input);
        ids[id] = kept ? write_source(writer, file) : NO_ID;
    }
    free(in_use);
    ARRAY_PUSH(writer->source_ids, ids);
}

static void write_timing(struct xml_out *out, const struct timing *timing)
{
    xml_open(out, "timing");
    xml_put(out, "label", timing->label);
    xml_put(out, "clock", clock_words[timing->clock]);
    xml_put_real(out, "ms", timing->ms, 0);
    xml_put_real(out, "resolution-ms", timing->resolution_ms, 0);
    xml_put_unless(out, "runs", timing->runs, 1);
    xml_put_real(out, "stddev-ms", timing->stddev_ms, 0);
    xml_close(out);
}

static void write_annotation(struct xml_out *out, const struct annotation *annotation)
{
    xml_open(out, "annotation");
    xml_put(out, "file", annotation->file);
    xml_put_integer(out, "line", annotation->line);
    xml_put(out, "kind", annotation_words[annotation->kind]);
    xml_put_filled(out, "origin", annotation->origin);
    xml_put(out, "text", annotation->text);
    xml_put(out, "topic", annotation->topic ? annotation_topic_words[annotation->topic] : NULL);
    xml_put_flag(out, "stale", annotation->stale);
    xml_close(out);
}

static void write_doubt(struct xml_out *out, const struct doubt *doubt)
{
    xml_open(out, "doubt");
    xml_put(out, "kind", doubt_words[doubt->kind]);
    xml_put_filled(out, "text", doubt->text);
    xml_put_unless(out, "count", (int64_t)doubt->count, 0);
    xml_put_unless(out, "whole", (int64_t)doubt->whole, 0);
    xml_close(out);
}

static void write_labels(struct xml_out *out, const struct labels *labels, uint32_t id)
{
    xml_open(out, "labels");
    xml_put_integer(out, "id", id);
    xml_put_filled(out, "thread", labels->thread);
    xml_put_unless(out, "pid", labels->pid, 0);
    xml_put_unless(out, "tid", labels->tid, 0);
    xml_put_unless(out, "time", (int64_t)labels->time, 0);
    xml_put_filled(out, "others", labels->others);
    xml_close(out);
}

static void write_fact(struct xml_out *out, const struct fact *fact)
{
    xml_open(out, "fact");
    xml_put_unless(out, "run", fact->run, 0);
    xml_put(out, "key", fact->key);
    xml_put(out, "value", fact->value);
    xml_close(out);
}

static void write_counter(struct xml_out *out, const struct counter *counter)
{
    xml_open(out, "counter");
    xml_put_unless(out, "run", counter->run, 1);
    xml_put(out, "name", counter->name);
    xml_put_filled(out, "unit", counter->unit);
    xml_put(out, "state", counter_state_words[counter->state]);
    xml_put_integer(out, "value", counter->value.units);
    xml_put_unless(out, "scale", counter->value.scale, 0);
    xml_put_real(out, "running-percent", counter->running_percent, 100);
    xml_put_unless(out, "repeats", counter->repeats, 0);
    xml_put_real(out, "error-percent", counter->error_percent, 0);
    xml_close(out);
}

static void write_event(struct xml_out *out, const struct event *event, uint32_t id)
{
    xml_open(out, "event");
    xml_put_integer(out, "id", id);
    xml_put(out, "name", event->name);
    xml_put_filled(out, "unit", event->unit);
    xml_put(out, "kind", event_kind_words[event->kind]);
    xml_put_unless(out, "scale", event->scale, 0);
    xml_put_unless(out, "sample-counter", event->sample_counter, NO_ID);
    xml_put_real(out, "period", event->period, 0);
    xml_put_flag(out, "hidden", event->hidden);
    xml_put_integer(out, "total", event->total);
    xml_put_unless(out, "magnitude", (int64_t)event->magnitude, event->total);
    xml_close(out);
}

static void write_object(struct xml_out *out, const struct object *object, uint32_t id)
{
    xml_open(out, "object");
    xml_put_integer(out, "id", id);
    xml_put(out, "path", object->path);
    xml_put_filled(out, "build-id", object->build_id);
    xml_close(out);
}

static void write_file(struct xml_out *out, const struct source_file *file, uint32_t id,
                       uint32_t source)
{
    xml_open(out, "file");
    xml_put_integer(out, "id", id);
    xml_put(out, "path", file->path);
    if (file->state != SOURCE_FOUND || source != NO_ID) {
        xml_put(out, "state", source_state_words[file->state]);
        xml_put_unless(out, "source", source, NO_ID);
        xml_put_unless(out, "lines-above", file->lines_above, 0);
        xml_put_filled(out, "found-as", file->found_as);
        xml_put_filled(out, "problem", file->problem);
        xml_put(out, "doubt", file->doubt ? source_doubt_words[file->doubt] : NULL);
    }
    xml_close(out);
}

static void write_function(struct xml_out *out, const struct function *function, uint32_t id)
{
    xml_open(out, "function");
    xml_put_integer(out, "id", id);
    xml_put(out, "name", function->name);
    xml_put_unless(out, "file", function->file, UNKNOWN);
    xml_put_unless(out, "line", function->line, 0);
    xml_put_unless(out, "object", function->object, UNKNOWN);
    xml_put_unless(out, "twin", function->twin, 0);
    xml_put(out, "build", function->build ? function_build_words[function->build] : NULL);
    xml_close(out);
}

static void write_profile(struct xml_out *out, struct run_key key, const struct profile *profile,
                          const uint32_t *source_ids)
{
    xml_open(out, "profile");
    xml_put(out, "tool", profile->producer->name);
    xml_put_unless(out, "repeat", key.repeat, 0);
    xml_put_unless(out, "size", key.size.units, 0);
    xml_put_unless(out, "size-scale", key.size.scale, 0);
    xml_put(out, "detail", detail_words[profile->detail]);
    xml_put(out, "origin", path_basename(profile->origin));
    xml_put_unless(out, "recorded-at", profile->recorded_at, 0);
    xml_put_unless(out, "time-step", (int64_t)profile->time_step, 0);
    xml_put_flag(out, "arc-costs", profile->arc_costs.rows);
    xml_put_flag(out, "inclusive-estimated", profile->inclusive_is_estimated);
    ARRAY_EACH (doubt, profile->doubts)
        write_doubt(out, doubt);
    ARRAY_EACH (fact, profile->facts)
        write_fact(out, fact);
    ARRAY_EACH (counter, profile->counters)
        write_counter(out, counter);
    for (uint32_t id = 0; id < profile->events.count; id++)
        write_event(out, &profile->events.at[id], id);
    for (uint32_t id = 0; id < profile->objects.count; id++)
        write_object(out, &profile->objects.at[id], id);
    for (uint32_t id = 0; id < profile->files.count; id++)
        write_file(out, &profile->files.at[id], id, source_ids[id]);
    for (uint32_t id = 0; id < profile->functions.count; id++)
        write_function(out, &profile->functions.at[id], id);
    for (uint32_t id = 0; profile->labelled.count && id < profile->label_sets.count; id++)
        write_labels(out, &profile->label_sets.at[id], id);
    tables_write(out, profile);
    xml_close(out);
}

static void write_own_files(struct model_writer *writer, const struct study *study)
{
    AUTO_FREE struct id_list ids = {0};
    ARRAY_EACH (file, study->own_files)
        ARRAY_PUSH(ids, write_source(writer, file));
    for (uint32_t i = 0; i < ids.count; i++) {
        xml_open(&writer->out, "own-file");
        xml_put(&writer->out, "found-as", study->own_files.at[i].found_as);
        xml_put_integer(&writer->out, "source", ids.at[i]);
        xml_close(&writer->out);
    }
}

/* All sources come first, as a profile refers only to what precedes it. */
static void write_runs(struct model_writer *writer, const struct study *study)
{
    ARRAY_EACH (run, study->runs)
        ARRAY_EACH (profile, run->profiles)
            write_sources(writer, *profile);
    write_own_files(writer, study);
    uint32_t next = 0;
    ARRAY_EACH (run, study->runs) {
        ARRAY_EACH (profile, run->profiles) {
            write_profile(&writer->out, run->key, *profile, writer->source_ids.at[next]);
            free(writer->source_ids.at[next++]);
        }
    }
    free(writer->source_ids.at);
}

bool model_write(const struct study *study, struct members *members, struct buffer *into,
                 struct diag *diag)
{
    struct model_writer writer = {.members = members};
    xml_out_begin(&writer.out, into, MODEL_ROOT);
    provenance_write(&writer.out, study);
    if (study->notes)
        write_notes(&writer, study->notes);
    ARRAY_EACH (timing, study->timings)
        write_timing(&writer.out, timing);
    ARRAY_EACH (annotation, study->annotations)
        write_annotation(&writer.out, annotation);
    write_runs(&writer, study);
    xml_out_end(&writer.out);
    strings_free(&writer.sources);
    return !writer.out.too_long ||
           diag_error(diag, NULL, 0,
                      "a name or path is longer than the limit of %d MiB for a saved run",
                      LIMIT_XML_NAME_BYTES >> 20);
}
