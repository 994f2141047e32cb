/* The output of `perf script`: samples of one line each, or a heading with a call chain below. */
#include "parsers/formats/perf_script/reader.h"

#include "parsers/formats/perf_script/chain.h"
#include "parsers/formats/perf_script/facts.h"
#include "parsers/formats/perf_script/feed.h"
#include "parsers/formats/perf_script/losses.h"
#include "parsers/formats/perf_script/samples.h"
#include "parsers/formats/perf_script/survey.h"
#include "parsers/model/labels.h"

#define UNFINISHED_LINE "its last line is unfinished"

enum stage {
    STAGE_BETWEEN, /* No sample is open. */
    STAGE_HEADING, /* Any frame so far came from the heading, and a call chain replaces it. */
    STAGE_CHAIN,
};

struct script {
    struct reading *reading;
    struct perf_feed *feed;
    struct id_list frame_by_number; /* NO_ID for a numbered line that is not a frame. */
    ARRAY(bool) is_listing;         /* By number too: it shows the code between branches. */
    struct perf_maps maps;
    struct perf_chain chain;
    struct perf_samples samples;
    enum heading_kind style; /* The strongest kind of heading in the file. */
    struct strings declared_events;
    struct perf_losses losses;

    /* The open sample. */
    enum stage stage;
    struct perf_weight weight;
    uint32_t view;
    bool after_blank;
    bool double_spaced; /* Pasting has put a blank line after each of its lines. */
};

static bool close_sample(struct script *script)
{
    if (script->stage == STAGE_BETWEEN)
        return true;
    bool chained = script->stage == STAGE_CHAIN;
    const struct id_list *stack = perf_chain_locate(&script->chain, script->view,
                                                    chained ? ADDRESS_EITHER : ADDRESS_RUN_TIME);
    script->stage = STAGE_BETWEEN;
    script->chain.links.count = 0;
    return perf_samples_add(&script->samples, script->weight, stack, chained);
}

static struct labels labels_of(struct script *script, const struct perf_heading *heading)
{
    struct perf_task task = perf_heading_task(heading);
    struct decimal seconds;
    int64_t ns;
    bool timed = decimal_parse(heading->time, &seconds) && decimal_units_at(seconds, 9, &ns);
    return (struct labels){
        .thread = build_text(script->reading->profile, task.name),
        .pid = task.pid ? task.pid : perf_maps_process(&script->maps, task.tid),
        .tid = task.tid,
        .time = timed ? (uint64_t)ns : LABELS_NO_TIME,
    };
}

static bool open_sample(struct script *script, const struct perf_heading *heading)
{
    if (!close_sample(script) ||
        !perf_samples_weigh(&script->samples, heading->event, heading->period, &script->weight))
        return false;
    if (script->reading->profile->labelling.wanted)
        script->weight.labels = labels_of(script, heading);
    script->stage = STAGE_HEADING;
    script->after_blank = script->double_spaced = false;
    script->style = MAX(script->style, heading->kind);
    if (script->maps.mappings.count)
        script->view = perf_maps_view(&script->maps, perf_heading_task(heading).tid);
    struct span text = perf_heading_frame(heading);
    uint32_t frame = text.size ? perf_chain_frame(&script->chain, text) : NO_ID;
    if (frame != NO_ID)
        perf_chain_add(&script->chain, frame);
    return true;
}

/* Whether a frame on a line of its own would belong to the open sample. */
static bool takes_frames(const struct script *script)
{
    if (script->stage == STAGE_HEADING)
        return !script->after_blank || !script->chain.links.count;
    return script->stage == STAGE_CHAIN && (!script->after_blank || script->double_spaced);
}

/* For when frames have just been added from lines of their own. */
static bool extend_chain(struct script *script, uint32_t added)
{
    struct perf_chain *chain = &script->chain;
    if (script->stage == STAGE_HEADING) {
        if (chain->links.count > added)
            memmove(chain->links.at, chain->links.at + 1, added * sizeof *chain->links.at);
        chain->links.count = added;
        script->stage = STAGE_CHAIN;
        script->double_spaced = script->after_blank;
    }
    script->after_blank = false;
    return chain->links.count <= LIMIT_STACK_FRAMES ||
           reading_error(script->reading, "the call chain is deeper than the limit of %d frames",
                         LIMIT_STACK_FRAMES);
}

static bool read_loss(struct script *script, struct span line)
{
    struct input *input = script->reading->input;
    bool is_first = !script->losses.any, is_loss = perf_losses_read(&script->losses, line);
    if (is_loss && is_first)
        diag_warning(input->diag, input->name, input->line, PERF_LOSSES_WARNING);
    return is_loss;
}

/* The sample is left out if the line that ends the file may be a part of it. */
static void reject_line(struct script *script, const char *cause)
{
    if (!script->reading->input->unterminated) {
        reading_skip(script->reading, cause);
        return;
    }
    reading_cut_short(script->reading, UNFINISHED_LINE);
    if (takes_frames(script) && (script->stage == STAGE_CHAIN || !script->chain.links.count))
        script->stage = STAGE_BETWEEN;
}

/* kite   518    40.004000: PERF_RECORD_EXIT(518:518):(517:517)
 * kite   518    40.004000: PERF_RECORD_LOST lost 12 */
static bool read_record(struct script *script, struct span record)
{
    if (!close_sample(script))
        return false;
    if (!read_loss(script, record) && !perf_maps_record(&script->maps, record))
        reject_line(script, "a mapping or task record that does not parse");
    return true;
}

/* # cmdline : /usr/bin/perf record -g -e cycles:u -- ./kite
 * # event : name = cycles:u, , id = { 7, 8 }, size = 128 */
static void read_comment(struct script *script, struct span line)
{
    struct span value = span_from(line, 1);
    struct span name = span_trim(span_take_field(&value, ':'));
    value = span_trim(value);
    perf_facts_add(script->reading->profile, name, value);
    if (span_is(name, "event") && span_take(&value, "name = ") && !span_starts(value, "dummy"))
        strings_id(&script->declared_events, span_head(value, span_find(value, ", ")));
}

/* Lines that hold no cost: perf's header and notices, the fields of -F +srccode and +insn, a
 * prompt. */
static bool read_aside(struct script *script, struct span line)
{
    static const char *const openings[] = {
        "[ perf record: ", "Warning:", "Check IO/CPU overload", "|", " insn: ", " ilen: "};
    if (span_starts(line, "# ") || span_is(span_trim_right(line), "#")) {
        read_comment(script, line);
        return true;
    }
    if (read_loss(script, line))
        return true;
    for (size_t i = 0; i < COUNT_OF(openings); i++) {
        if (span_starts(line, openings[i])) {
            script->after_blank |= *line.at == ' '; /* They take the blank line's place. */
            return true;
        }
    }
    return reading_is_prompt(line);
}

/* A frame that was cut off still parses, but lacks the object that the others have. */
static bool is_unfinished(const struct script *script, struct span text)
{
    struct perf_frame frame;
    return script->reading->input->unterminated && script->chain.objects_are_printed &&
           !(perf_parse_frame(text, &frame) && (frame.has_object || frame.inlined));
}

static bool read_frame(struct script *script, uint32_t frame)
{
    if (!takes_frames(script) && script->style == HEADING_BARE) {
        struct perf_heading none = perf_parse_heading(SPAN(""));
        if (!open_sample(script, &none))
            return false;
    }
    if (!takes_frames(script) || frame == NO_ID) {
        reject_line(script, frame == NO_ID ? "not a frame of a call chain"
                                           : "a frame that belongs to no sample");
        return true;
    }
    perf_chain_add(&script->chain, frame);
    return extend_chain(script, 1);
}

static bool read_frame_text(struct script *script, struct span line)
{
    return read_frame(script,
                      is_unfinished(script, line) ? NO_ID : perf_chain_frame(&script->chain, line));
}

static bool read_heading(struct script *script, const struct perf_heading *heading)
{
    if (!script->reading->input->unterminated)
        return open_sample(script, heading);
    if (!close_sample(script))
        return false;
    bool lacks_event = !heading->event.size && script->reading->profile->events.count > 1;
    if (!lacks_event && !is_unfinished(script, perf_heading_frame(heading)))
        return open_sample(script, heading);
    reading_cut_short(script->reading, UNFINISHED_LINE);
    return true;
}

/* With no time to go by, a heading can look like a frame, or like anything at all. */
static bool opens_untimed_sample(const struct script *script, struct span line,
                                 const struct perf_heading *heading)
{
    if (heading->kind == HEADING_NAMED)
        return perf_is_sure_heading(heading) ||
               (script->style == HEADING_NAMED && !takes_frames(script)) ||
               (perf_heading_task(heading).tid && !span_trim(heading->rest).size);
    return script->style == HEADING_BARE &&
           (perf_heading_frame(heading).size || span_ends(line, " ") ||
            perf_feed_is_before_tab(script->feed));
}

/* A line that does not start with perf's own tab. Pasted frames start with spaces, or nothing. */
static bool read_other(struct script *script, struct span line)
{
    struct perf_chain *chain = &script->chain;
    uint32_t known = script->stage == STAGE_CHAIN && takes_frames(script)
                         ? perf_chain_known_frame(chain, line)
                         : NO_ID;
    if (known != NO_ID)
        return read_frame(script, known);
    struct perf_heading heading = perf_parse_heading(line);
    struct span record = perf_heading_record(&heading);
    if (record.size)
        return read_record(script, record);
    if (heading.kind == HEADING_TIMED && !span_starts(line, "# cmdline"))
        return read_heading(script, &heading);
    bool has_srcline_indent = span_starts(line, "  ") && !span_starts(line, "   ");
    if ((has_srcline_indent && perf_chain_add_srcline(chain, line)) || read_aside(script, line))
        return true;
    if (opens_untimed_sample(script, line, &heading))
        return read_heading(script, &heading);
    struct perf_frame frame;
    if (perf_parse_frame(line, &frame))
        return read_frame_text(script, line);
    if (!perf_chain_add_srcline(chain, line))
        reject_line(script, "neither a sample nor a frame");
    return true;
}

/* perf ends each chain with a blank line, but editors and shells drop the file's last one. So its
 * lack is damage only where the chain also stops short. Such a sample still counts, if its own
 * function is known. */
static void check_last_sample(struct script *script)
{
    struct reading *reading = script->reading;
    if (script->stage == STAGE_BETWEEN || script->after_blank)
        return;
    if (script->stage == STAGE_HEADING) {
        if (script->chain.links.count || !script->samples.has_chains)
            return;
        reading_cut_short(reading, "its last sample has no call chain");
        script->stage = STAGE_BETWEEN;
    } else if (reading->input->cut) {
        script->stage = STAGE_BETWEEN;
    } else {
        const struct id_list *stack =
            perf_chain_locate(&script->chain, script->view, ADDRESS_EITHER);
        perf_samples_flush(&script->samples);
        if (!perf_samples_expect_caller(&script->samples, stack->at[stack->count - 1]))
            return;
        reading_cut_short(reading, "its last call chain stops before the outermost caller");
        if (stack->count == 1 && perf_chain_ends_inlined(&script->chain))
            script->stage = STAGE_BETWEEN;
    }
}

/* A recording too short for any sample still has the events that its header declares. */
static bool declare_events(struct script *script)
{
    struct reading *reading = script->reading;
    if (reading->skipped_lines)
        return diag_error(reading->input->diag, reading->input->name, reading->first_skipped_line,
                          "no samples in the form that 'perf script' prints");
    ARRAY_EACH (name, script->declared_events.texts)
        if (!perf_samples_weigh(&script->samples, *name, SPAN("0"), &script->weight))
            return false;
    return perf_samples_weigh(&script->samples, SPAN(""), SPAN(""), &script->weight);
}

static bool finish(struct script *script)
{
    struct profile *profile = script->reading->profile;
    check_last_sample(script);
    if (!close_sample(script))
        return false;
    perf_samples_flush(&script->samples);
    perf_losses_doubt(&script->losses, profile);
    perf_maps_give_build_ids(&script->maps, profile);
    return profile->events.count || declare_events(script);
}

static void number_line(struct script *script, struct span text)
{
    ARRAY_PUSH(script->frame_by_number, perf_chain_new_frame(&script->chain, text));
    ARRAY_PUSH(script->is_listing, perf_is_branch_listing(text));
}

static bool read_line(struct script *script, struct feed_line line)
{
    if (line.number == script->frame_by_number.count)
        number_line(script, line.text);
    if (line.number < script->frame_by_number.count)
        return script->is_listing.at[line.number] ||
               read_frame(script, script->frame_by_number.at[line.number]);
    if (perf_is_branch_listing(line.text))
        return true;
    bool is_whole = !script->reading->input->unterminated, has_tab = span_starts(line.text, "\t");
    if (span_trim_right(line.text).size || (has_tab && !is_whole && takes_frames(script)))
        return has_tab ? read_frame_text(script, line.text) : read_other(script, line.text);
    script->after_blank |= is_whole;
    return true;
}

/* The fast path, which takes nine lines in ten. */
static bool read_repeated_frames(struct script *script)
{
    const uint32_t *numbers;
    uint32_t count = perf_feed_repeats(script->feed, &numbers);
    uint32_t added =
        perf_chain_add_numbered(&script->chain, numbers, count, script->frame_by_number.at);
    perf_feed_put_back(script->feed, count - added);
    return !added || extend_chain(script, added);
}

static bool read_lines(struct script *script)
{
    for (struct feed_line line; perf_feed_line(script->feed, &line);)
        if (!read_line(script, line) || (takes_frames(script) && !read_repeated_frames(script)))
            return false;
    return !script->reading->input->failed && finish(script);
}

bool perf_script_read(struct reading *reading)
{
    struct input *input = reading->input;
    struct script script = {
        .reading = reading,
        .chain = {.profile = reading->profile, .maps = &script.maps},
        .samples = {.reading = reading},
        .style = perf_survey_style(input_peek(input)),
    };
    script.view = perf_maps_view(&script.maps, 0);
    script.feed = perf_feed_open(input);
    reading->input = perf_feed_position(script.feed);
    bool ok = read_lines(&script);
    reading->input = input;
    perf_feed_close(script.feed);

    free(script.frame_by_number.at);
    free(script.is_listing.at);
    strings_free(&script.declared_events);
    perf_chain_free(&script.chain);
    perf_samples_free(&script.samples);
    perf_maps_free(&script.maps);
    return ok;
}
