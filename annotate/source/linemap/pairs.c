/* Lines that occur once in each text are anchors, wherever they stand. Each anchor takes its equal
 * neighbours along, which carries the braces of a moved function. What is left lies in gaps between
 * pairs, and is matched only within its gap. */
#include "annotate/source/linemap/pairs.h"

#include "annotate/source/linemap/match.h"
#include "parsers/base/strings.h"

/* Single lines first, as they are the best evidence in source code. Runs of lines then give
 * anchors where every line is repeated. */
static const uint32_t anchor_lengths[] = {1, 32, 8, 3};

/* What ties unpaired old lines to unpaired new ones, from the best evidence to the weakest. */
enum gap_kind {
    GAP_ENCLOSED, /* The same pair above them, and the same pair below. */
    GAP_BELOW_PAIR,
    GAP_ABOVE_PAIR,
    GAP_AMONG_MOVED, /* The same pairs around them, once lines that moved are disregarded. */
    GAP_KINDS,
};

typedef void gap_matcher(struct matching *matching, const struct gap *gap);

static struct linemap_side split_lines(struct span text)
{
    ARRAY(struct span) lines = {0};
    ARRAY_PUSH(lines, SPAN(""));
    for (struct span line; span_take_line(&text, &line);)
        ARRAY_PUSH(lines, line);
    return (struct linemap_side){lines.count - 1, lines.at,
                                 memory_zeroed(lines.count, sizeof(uint32_t))};
}

static struct match_side key_lines(const struct linemap_side *text, struct strings *keys,
                                   struct arena *arena)
{
    struct match_side side = {
        .count = text->count,
        .lines = text->lines,
        .key = arena_alloc(arena, (size_t)text->count + 2, sizeof *side.key),
        .partner = arena_alloc(arena, (size_t)text->count + 2, sizeof *side.partner),
    };
    struct buffer key = {0};
    for (uint32_t line = 1; line <= side.count; line++) {
        likeness_key(text->lines[line], &key);
        side.key[line] = strings_id(keys, buffer_span(&key));
        side.partner[line] = NO_ID;
    }
    buffer_free(&key);
    return side;
}

static void pair_if_same(struct matching *matching, uint32_t before, uint32_t after)
{
    if (matching->before.partner[before] == NO_ID && matching->after.partner[after] == NO_ID &&
        matching->before.key[before] == matching->after.key[after])
        match_lines(matching, before, after);
}

static bool ends_block(struct span line)
{
    line = span_trim(line);
    return !line.size || span_starts(line, "}") || span_starts(line, "end");
}

/* A pair claims the start of its own paragraph, and then what follows it. Upwards it stops at the
 * end of a block, which belongs with the lines above: they may be another function's. */
static void extend_pairs(struct matching *matching)
{
    const struct match_side *before = &matching->before;
    for (uint32_t line = before->count; line > 0; line--)
        if (before->partner[line + 1] != NO_ID && line < before->count &&
            !ends_block(before->lines[line]))
            pair_if_same(matching, line, before->partner[line + 1] - 1);
    for (uint32_t line = 1; line <= before->count; line++)
        if (before->partner[line - 1] != NO_ID)
            pair_if_same(matching, line, before->partner[line - 1] + 1);
}

/* Replaces `lines` with the unpaired ones that lie strictly between two others. */
static void list_unpaired(const struct match_side *side, uint32_t above, uint32_t below,
                          struct id_list *lines)
{
    lines->count = 0;
    for (uint32_t line = above + 1; line < below; line++)
        if (side->partner[line] == NO_ID)
            ARRAY_PUSH(*lines, line);
}

static void match_anchors(struct matching *matching, struct gap *gap, uint32_t length)
{
    list_unpaired(&matching->before, 0, matching->before.count + 1, &gap->before);
    list_unpaired(&matching->after, 0, matching->after.count + 1, &gap->after);
    match_unique(matching, gap, length);
    extend_pairs(matching);
}

/* By old line: whether it is in the longest series of pairs that kept their order. The sentinels
 * always are. The caller frees the result. */
static bool *find_unmoved(const struct match_side *before)
{
    size_t size = (size_t)before->count + 2;
    uint32_t *last_of_length = memory_zeroed(size, sizeof *last_of_length);
    uint32_t *previous = memory_zeroed(size, sizeof *previous);
    uint32_t longest = 0;
    for (uint32_t line = 1; line <= before->count + 1; line++) {
        if (before->partner[line] == NO_ID)
            continue;
        uint32_t low = 0, high = longest;
        while (low < high) {
            uint32_t middle = high - (high - low) / 2;
            if (before->partner[last_of_length[middle]] < before->partner[line])
                low = middle;
            else
                high = middle - 1;
        }
        previous[line] = last_of_length[low];
        last_of_length[low + 1] = line;
        longest = MAX(longest, low + 1);
    }
    bool *unmoved = memory_zeroed(size, sizeof *unmoved);
    for (uint32_t line = before->count + 1; !unmoved[line]; line = previous[line])
        unmoved[line] = true;
    free(last_of_length);
    free(previous);
    return unmoved;
}

static uint32_t next_paired(const struct match_side *side, uint32_t line, int step)
{
    do
        line += (uint32_t)step;
    while (side->partner[line] == NO_ID);
    return line;
}

/* Fills `gap` for the old lines between two paired ones. False if either side of it is empty. */
static bool find_gap(const struct matching *matching, enum gap_kind kind, uint32_t above,
                     uint32_t below, struct gap *gap)
{
    list_unpaired(&matching->before, above, below, &gap->before);
    if (!gap->before.count)
        return false;
    uint32_t top = matching->before.partner[above], bottom = matching->before.partner[below];
    if (kind == GAP_ENCLOSED && next_paired(&matching->after, top, 1) != bottom)
        return false;
    if (kind == GAP_BELOW_PAIR)
        bottom = next_paired(&matching->after, top, 1);
    if (kind == GAP_ABOVE_PAIR)
        top = next_paired(&matching->after, bottom, -1);
    list_unpaired(&matching->after, top, bottom, &gap->after);
    gap->alone = kind == GAP_ENCLOSED && gap->before.count == 1 && gap->after.count == 1;
    return gap->after.count > 0;
}

static void match_gaps(struct matching *matching, struct gap *gap, enum gap_kind kind,
                       gap_matcher *match)
{
    const struct match_side *before = &matching->before;
    bool *unmoved = kind == GAP_AMONG_MOVED ? find_unmoved(before) : NULL;
    for (uint32_t above = 0, below = 1; below <= before->count + 1; below++) {
        if (unmoved ? !unmoved[below] : before->partner[below] == NO_ID)
            continue;
        if (find_gap(matching, kind, above, below, gap))
            match(matching, gap);
        above = below;
    }
    free(unmoved);
}

/* Two loop headers that changed places are each itself, although each is much like the other. */
static void match_unique_lines(struct matching *matching, const struct gap *gap)
{
    match_unique(matching, gap, 1);
}

static void match_all(struct matching *matching)
{
    struct gap gap = {0};
    match_lines(matching, 0, 0);
    match_lines(matching, matching->before.count + 1, matching->after.count + 1);
    for (size_t i = 0; i < COUNT_OF(anchor_lengths); i++)
        match_anchors(matching, &gap, anchor_lengths[i]);
    for (enum gap_kind kind = 0; kind < GAP_KINDS; kind++) {
        match_gaps(matching, &gap, kind, match_unique_lines);
        match_gaps(matching, &gap, kind, match_in_order);
    }
    /* A repeated line that moved far is known once all its twins are accounted for. */
    match_anchors(matching, &gap, 1);
    free(gap.before.at);
    free(gap.after.at);
}

static void add_pair(struct linemap *map, struct line_pair pair)
{
    map->before.pair_of[pair.old_line] = map->after.pair_of[pair.new_line] = map->pairs.count;
    map->edited |= pair.status != CODE_SAME || pair.old_line != pair.new_line;
    ARRAY_PUSH(map->pairs, pair);
}

static void list_pairs(struct linemap *map, const struct matching *matching)
{
    bool *unmoved = find_unmoved(&matching->before);
    for (uint32_t after = 0; after <= map->after.count; after++) {
        uint32_t before = matching->after.partner[after];
        if (before == NO_ID) {
            add_pair(map, (struct line_pair){.new_line = after, .status = CODE_ADDED});
            continue;
        }
        bool same = matching->before.key[before] == matching->after.key[after];
        if (after)
            add_pair(map, (struct line_pair){before, after, same ? CODE_SAME : CODE_CHANGED,
                                             !unmoved[before]});
        while (matching->before.partner[++before] == NO_ID)
            add_pair(map, (struct line_pair){.old_line = before, .status = CODE_REMOVED});
    }
    free(unmoved);
}

struct linemap *linemap_new(struct span before, struct span after)
{
    struct linemap *map = memory_zeroed(1, sizeof *map);
    map->before = split_lines(before);
    map->after = split_lines(after);
    if (span_equal(before, after)) {
        for (uint32_t line = 1; line <= map->before.count; line++)
            add_pair(map, (struct line_pair){line, line, CODE_SAME, false});
        return map;
    }

    struct arena arena = {0};
    struct strings keys = {0};
    struct matching matching = {.before = key_lines(&map->before, &keys, &arena)};
    matching.after = key_lines(&map->after, &keys, &arena);
    matching.last_gap = arena_alloc(&arena, (size_t)map->before.count + 1, sizeof(uint32_t));
    strings_free(&keys);

    match_all(&matching);
    list_pairs(map, &matching);
    arena_free(&arena);
    return map;
}

void linemap_free(struct linemap *map)
{
    if (!map)
        return;
    free(map->pairs.at);
    free(map->before.lines);
    free(map->before.pair_of);
    free(map->after.lines);
    free(map->after.pair_of);
    free(map);
}

const char *linemap_status_name(enum code_status status)
{
    static const char *const names[] = {"same", "changed", "added", "removed"};
    return names[status];
}
