/* Massif's snapshots of the heap. Each is a state, so one tree becomes the profile: the largest. */
#include "parsers/formats/heap/massif.h"

#include "parsers/formats/heap/frames.h"
#include "parsers/text/number_wording.h"

/* Its children are its callers. */
struct node {
    int64_t own; /* The bytes that no child accounts for. */
    uint64_t awaited;
    uint32_t parent, depth;
    size_t text_start, text_size; /* In the tree's `texts`. Empty where it names no place. */
};

struct tree {
    ARRAY(struct node) nodes;
    struct buffer texts;
    int64_t bytes;
};

enum stage {
    STAGE_BETWEEN, /* The header, or a snapshot that is whole. */
    STAGE_NUMBERED,
    STAGE_TIMED,
    STAGE_SIZED,
    STAGE_TREE,
};

struct massif {
    struct reading *reading;
    enum stage stage;
    bool in_seconds;
    struct snapshot snapshot;
    struct tree tree, best;
    uint32_t open; /* The node of `tree` whose child comes next. */
};

enum bid massif_probe(struct span start)
{
    bool has_unit = false;
    for (struct span line; span_take_line(&start, &line);) {
        line = span_trim(line);
        if (has_unit && span_starts(line, "snapshot="))
            return BID_CERTAIN;
        has_unit |= span_starts(line, "time_unit:");
    }
    return BID_NONE;
}

static bool to_count(struct span text, int64_t *count)
{
    uint64_t value;
    if (!span_to_unsigned(text, &value) || value > INT64_MAX)
        return false;
    *count = (int64_t)value;
    return true;
}

/* Massif marks a peak only when a block is freed, so the mark may be on a far smaller heap. */
static void end_tree(struct massif *massif)
{
    struct tree *tree = &massif->tree, former = massif->best;
    massif->stage = STAGE_BETWEEN;
    if (tree->nodes.count && (!former.nodes.count || tree->bytes > former.bytes)) {
        massif->best = *tree;
        *tree = former;
    }
    tree->nodes.count = 0;
    tree->texts.size = 0;
}

static bool attach(struct massif *massif, struct node *node)
{
    struct tree *tree = &massif->tree;
    if (!tree->nodes.count) {
        /* What the root lacks of the snapshot's size has no place. */
        bool fits = node->own <= tree->bytes;
        node->own = tree->bytes;
        return fits || reading_error(massif->reading, "the tree holds more than 'mem_heap_B'");
    }
    struct node *parent = &tree->nodes.at[massif->open];
    if (node->own > parent->own)
        return reading_error(massif->reading, "the callers hold more bytes than what they call");
    if (parent->depth == LIMIT_STACK_FRAMES)
        return reading_error(massif->reading, "the stack is deeper than the limit of %d frames",
                             LIMIT_STACK_FRAMES);
    parent->own -= node->own;
    parent->awaited--;
    node->parent = massif->open;
    node->depth = parent->depth + 1;
    return true;
}

/*  n1: 4096 0x4AE165A: printf (printf.c:33)
 *  n0: 768 in 2 places, all below massif's threshold (1.00%) */
static bool read_node(struct massif *massif, struct span line)
{
    struct tree *tree = &massif->tree;
    struct node node = {.text_start = tree->texts.size};
    if (!span_take(&line, "n") || !span_to_unsigned(span_take_field(&line, ':'), &node.awaited) ||
        !to_count(span_take_word(&line), &node.own))
        return reading_bad_line(
            massif->reading, "expected a node of the tree, such as 'n0: 64 0x1139: main (a.c:3)'");
    if (massif->reading->input->unterminated && !span_ends(line, ")") && !span_ends(line, "???"))
        return reading_bad_line(massif->reading, "");
    if (!attach(massif, &node))
        return false;
    line = span_trim(line);
    if (node.depth && !(span_starts(line, "in ") && span_contains(line, "threshold")))
        buffer_add(&tree->texts, line);
    node.text_size = tree->texts.size - node.text_start;
    massif->open = tree->nodes.count;
    ARRAY_PUSH(tree->nodes, node);
    while (massif->open && !tree->nodes.at[massif->open].awaited)
        massif->open = tree->nodes.at[massif->open].parent;
    if (!tree->nodes.at[massif->open].awaited)
        end_tree(massif);
    return true;
}

/* heaptrack_print writes seconds with decimals. */
static bool to_time(const struct massif *massif, struct span text, int64_t *time)
{
    struct decimal seconds;
    if (!massif->in_seconds)
        return to_count(text, time);
    return decimal_parse(text, &seconds) && decimal_units_at(seconds, DECIMAL_MAX_SCALE, time) &&
           *time >= 0;
}

static bool start_tree(struct massif *massif, struct span kind)
{
    if (!span_is(kind, "empty") && !span_is(kind, "detailed") && !span_is(kind, "peak"))
        return reading_bad_line(massif->reading, "'heap_tree' must be empty, detailed or peak");
    ARRAY_PUSH(massif->reading->profile->snapshots, massif->snapshot);
    massif->tree.bytes = massif->snapshot.value;
    massif->stage = span_is(kind, "empty") ? STAGE_BETWEEN : STAGE_TREE;
    return true;
}

static bool read_header_line(struct massif *massif, struct span line)
{
    struct reading *reading = massif->reading;
    struct profile *profile = reading->profile;
    if (span_take(&line, "desc:")) {
        if (span_starts(span_trim(line), "xtree"))
            return reading_error(reading,
                                 "this is an xtree in Massif's form, whose snapshots are different "
                                 "figures; give --xtree-memory-file a name that ends in .kcg");
        if (!span_is(span_trim(line), "(none)"))
            build_fact(profile, 0, SPAN("options"), span_trim(line));
    } else if (span_take(&line, "cmd:")) {
        build_fact(profile, 0, SPAN(FACT_COMMAND), span_trim(line));
    } else if (span_take(&line, "time_unit:")) {
        massif->in_seconds = span_is(span_trim(line), "s");
        build_fact(profile, 0, SPAN(FACT_SNAPSHOT_TIME),
                   massif->in_seconds ? SPAN("ns") : span_trim(line));
    } else if (profile_fact(profile, FACT_SNAPSHOT_TIME)) {
        return reading_bad_line(reading, "expected 'snapshot=N'");
    }
    return true; /* An argument of the command may hold line ends. */
}

static bool read_line(struct massif *massif, struct span line)
{
    struct reading *reading = massif->reading;
    struct span value = line, key = span_take_field(&value, '=');
    switch (massif->stage) {
    case STAGE_BETWEEN:
        massif->stage = span_is(key, "snapshot") ? STAGE_NUMBERED : STAGE_BETWEEN;
        if (massif->stage == STAGE_NUMBERED || reading_is_prompt(line))
            return true;
        if (!reading->profile->snapshots.count)
            return read_header_line(massif, line);
        return reading_bad_line(reading,
                                span_starts(line, "desc:")
                                    ? "a second profile starts here; give each as a file of its own"
                                    : "expected 'snapshot=N'");
    case STAGE_NUMBERED:
        massif->stage = STAGE_TIMED;
        return (span_is(key, "time") && to_time(massif, value, &massif->snapshot.time)) ||
               reading_bad_line(reading, "expected 'time=' and a count of 63 bits at most");
    case STAGE_TIMED:
        massif->stage = STAGE_SIZED;
        return (span_is(key, "mem_heap_B") && to_count(value, &massif->snapshot.value)) ||
               reading_bad_line(reading, "expected 'mem_heap_B=' and a count of 63 bits at most");
    case STAGE_SIZED:
        if (span_is(key, "heap_tree"))
            return start_tree(massif, value);
        return span_is(key, "mem_heap_extra_B") || span_is(key, "mem_stacks_B") ||
               reading_bad_line(reading, "expected 'heap_tree='");
    default:
        return read_node(massif, line);
    }
}

/* Nodes come before their children, so the path to each is a part of the path before it. */
static bool add_tree(struct reading *reading, const struct tree *tree)
{
    enum {
        MOST_FRAMES = 50 * 1000 * 1000 /* Stacks share their nodes, and a profile's do not. */
    };
    AUTO_FREE struct heap_frames path = {0};
    uint64_t frames = 0;
    ARRAY_EACH (node, tree->nodes) {
        struct span text = span_from(buffer_span(&tree->texts), node->text_start);
        path.count = MIN(path.count, node->depth ? node->depth - 1 : 0);
        if (node->text_size)
            ARRAY_PUSH(path, heap_frame_of(reading->profile, span_head(text, node->text_size)));
        if (node->own && (frames += path.count) > MOST_FRAMES)
            return reading_error(reading, "the peak's stacks have more frames than the limit of %d",
                                 MOST_FRAMES);
        if (node->own && !heap_add_stack(reading, path, &node->own))
            return false;
    }
    return true;
}

static void report_shortfall(struct reading *reading, int64_t largest, int64_t shown)
{
    enum {
        TOLERATED_PERCENT = 2 /* Massif's own inaccuracy is 1%, of a size with overhead. */
    };
    AUTO(arena) arena = {0};
    const char *text = arena_printf(
        &arena,
        "the heap reached %s bytes, but the figures are of a snapshot with %s; 'linelight record "
        "--with massif' and DHAT find the very peak",
        number_count(&arena, largest), number_count(&arena, shown));
    bool matters = largest - shown > largest / (100 / TOLERATED_PERCENT);
    diag_report(reading->input->diag, matters ? SEVERITY_WARNING : SEVERITY_NOTE,
                reading->input->name, 0, "%s", text);
    if (matters)
        build_doubt(reading->profile, (struct doubt){DOUBT_UNSEEN_WORK, .text = text});
}

static bool finish(struct massif *massif)
{
    struct reading *reading = massif->reading;
    struct input *input = reading->input;
    struct profile *profile = reading->profile;
    if (!profile->snapshots.count)
        return input->failed || reading_error(reading, "there is no whole snapshot of the heap");
    if (massif->stage != STAGE_BETWEEN)
        reading_cut_short(reading, "its last snapshot is unfinished");
    end_tree(massif);
    int64_t largest = 0;
    ARRAY_EACH (snapshot, profile->snapshots)
        largest = MAX(largest, snapshot->value);
    if (largest && !massif->best.nodes.count)
        diag_warning(input->diag, input->name, 0,
                     "no snapshot has a tree, so the peak has no place; record with "
                     "--detailed-freq=1");
    else if (largest > massif->best.bytes)
        report_shortfall(reading, largest, massif->best.bytes);
    return massif->best.nodes.count ? add_tree(reading, &massif->best)
                                    : build_stack(profile, NULL, 0, &largest);
}

bool massif_read(struct reading *reading)
{
    build_event(reading->profile, SPAN("peak-bytes"), EVENT_EXACT);
    reading->profile->events.at->unit = build_text(reading->profile, SPAN("bytes"));
    struct massif massif = {.reading = reading};
    bool ok = true;
    for (struct span line; ok && input_line(reading->input, &line);) {
        line = span_trim(line);
        ok = !line.size || *line.at == '#' || read_line(&massif, line);
    }
    ok = ok && finish(&massif);
    if (ok)
        heap_note_base_names(reading);
    struct tree *trees[] = {&massif.tree, &massif.best};
    for (size_t i = 0; i < COUNT_OF(trees); i++) {
        free(trees[i]->nodes.at);
        buffer_free(&trees[i]->texts);
    }
    return ok;
}
