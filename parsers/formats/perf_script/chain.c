#include "parsers/formats/perf_script/chain.h"

#include "parsers/formats/perf_script/lines.h"
#include "parsers/model/builder.h"

/* All that a frame's location depends on, besides its own text. */
struct setting {
    uint32_t view, place, inlined_at;
    uint16_t address_kind, flags;
};

struct perf_known_frame {
    struct setting setting;
    uint32_t location; /* In that setting, which at first matches none. */
    bool any_view;     /* Its address was printed as a file offset, so no mapping bears on it. */
    bool inlined, has_object;
    uint64_t address;
};

struct perf_frame_details {
    uint64_t file_offset;
    uint32_t symbol, symbol_offset;
    uint32_t object;
    bool has_symbol_offset, has_file_offset;
};

struct perf_symbol {
    const char *name;
    uint32_t object, function; /* The latest that had this name; or NO_ID. */
};

struct perf_place {
    uint32_t file, line;
    bool inlined;
};

static uint32_t learn_symbol(struct perf_chain *chain, struct span name)
{
    struct fingerprint print = perf_seen_fingerprint(&chain->symbol_names, name);
    uint32_t id = perf_seen_find(&chain->symbol_names, print);
    if (id != NO_ID)
        return id;
    ARRAY_PUSH(chain->symbols,
               (struct perf_symbol){build_text(chain->profile, name), NO_ID, NO_ID});
    return perf_seen_add(&chain->symbol_names, print);
}

uint32_t perf_chain_new_frame(struct perf_chain *chain, struct span line)
{
    struct perf_frame frame;
    if (!perf_parse_frame(line, &frame))
        return NO_ID;
    chain->objects_are_printed |= frame.has_object;
    bool has_symbol_offset = frame.has_symbol_offset && frame.symbol_offset <= UINT32_MAX;
    struct perf_frame_details details = {
        .file_offset = frame.file_offset,
        .symbol = learn_symbol(chain, frame.symbol),
        .symbol_offset = has_symbol_offset ? (uint32_t)frame.symbol_offset : 0,
        .object = build_object(chain->profile, frame.object),
        .has_symbol_offset = has_symbol_offset,
        .has_file_offset = frame.has_file_offset,
    };
    ARRAY_PUSH(chain->details, details);
    ARRAY_PUSH(chain->frames, (struct perf_known_frame){.inlined = frame.inlined,
                                                        .has_object = frame.has_object,
                                                        .address = frame.address});
    return chain->frames.count - 1;
}

uint32_t perf_chain_known_frame(const struct perf_chain *chain, struct span line)
{
    uint32_t id =
        perf_seen_find(&chain->frame_lines, perf_seen_fingerprint(&chain->frame_lines, line));
    return id == NO_ID ? NO_ID : chain->frame_by_line.at[id];
}

uint32_t perf_chain_frame(struct perf_chain *chain, struct span line)
{
    uint32_t frame = perf_chain_known_frame(chain, line);
    if (frame == NO_ID && (frame = perf_chain_new_frame(chain, line)) != NO_ID) {
        perf_seen_add(&chain->frame_lines, perf_seen_fingerprint(&chain->frame_lines, line));
        ARRAY_PUSH(chain->frame_by_line, frame);
    }
    return frame;
}

void perf_chain_add(struct perf_chain *chain, uint32_t frame)
{
    __builtin_prefetch(&chain->frames.at[frame]);
    ARRAY_PUSH(chain->links, (struct perf_link){frame, NO_ID});
}

uint32_t perf_chain_add_numbered(struct perf_chain *chain, const uint32_t *numbers, uint32_t count,
                                 const uint32_t *by_number)
{
    uint32_t added = 0;
    for (; added < count && by_number[numbers[added]] != NO_ID; added++)
        perf_chain_add(chain, by_number[numbers[added]]);
    return added;
}

bool perf_chain_add_srcline(struct perf_chain *chain, struct span line)
{
    if (!chain->links.count || chain->links.at[chain->links.count - 1].place != NO_ID)
        return false;
    struct fingerprint print = perf_seen_fingerprint(&chain->srclines, line);
    uint32_t id = perf_seen_find(&chain->srclines, print);
    if (id == NO_ID) {
        struct perf_srcline srcline;
        if (!perf_parse_srcline(line, &srcline))
            return false;
        id = perf_seen_add(&chain->srclines, print);
        ARRAY_PUSH(chain->places, (struct perf_place){build_file(chain->profile, srcline.file),
                                                      srcline.line, srcline.inlined});
    }
    chain->links.at[chain->links.count - 1].place = id;
    return true;
}

static struct perf_known_frame *frame_at(const struct perf_chain *chain, uint32_t position)
{
    return &chain->frames.at[chain->links.at[position].frame];
}

/* Where the mark belongs on a srcline that is missing, only the lack of an object is left. */
static bool is_marked_inlined(const struct perf_chain *chain, uint32_t position)
{
    const struct perf_known_frame *frame = frame_at(chain, position);
    uint32_t place = chain->links.at[position].place;
    if (frame->has_object)
        return false;
    return frame->inlined || chain->objects_are_printed ||
           (place != NO_ID && chain->places.at[place].inlined);
}

bool perf_chain_ends_inlined(const struct perf_chain *chain)
{
    return is_marked_inlined(chain, chain->links.count - 1);
}

/* The length of the shortest run of frames that those from `first` on only repeat. */
static uint32_t find_period(const struct perf_chain *chain, uint32_t first, uint32_t count)
{
    for (uint32_t period = 1; period <= count / 2; period++) {
        uint32_t at = period;
        while (at < count && frame_at(chain, first + at) == frame_at(chain, first + at - period))
            at++;
        if (at == count)
            return period;
    }
    return count;
}

/* The position of the real frame around the one at `first`: the last at the same address. perf
 * marks a real frame as inlined too if its names in DWARF and the symbol table differ, and then
 * only a repeat of the whole chain shows recursion. */
static uint32_t find_real_frame(const struct perf_chain *chain, uint32_t first)
{
    enum {
        DEEPEST_INLINING = 256
    };
    uint32_t last = first;
    for (; is_marked_inlined(chain, last); last++)
        if (last + 1 == chain->links.count || last - first == DEEPEST_INLINING ||
            frame_at(chain, last + 1)->address != frame_at(chain, first)->address)
            return first + find_period(chain, first, last - first + 1) - 1;
    return last;
}

static uint32_t function_in(struct perf_chain *chain, uint32_t frame, uint32_t object)
{
    struct perf_symbol *symbol = &chain->symbols.at[chain->details.at[frame].symbol];
    if (symbol->object != object) {
        symbol->object = object;
        symbol->function =
            *symbol->name || object == UNKNOWN
                ? build_function_from(chain->profile,
                                      (struct function){.name = symbol->name, .object = object})
                : build_function(chain->profile, SPAN(UNKNOWN_SYMBOL), UNKNOWN, object);
    }
    return symbol->function;
}

static struct location real_location(struct perf_chain *chain, uint32_t id, struct setting setting)
{
    const struct perf_known_frame *frame = &chain->frames.at[id];
    const struct perf_frame_details *details = &chain->details.at[id];
    uint32_t object = details->object;
    struct perf_address where = {frame->address, setting.address_kind,
                                 span_of(chain->profile->objects.at[object].path)};
    if (details->has_file_offset) {
        where.address = details->file_offset;
        where.kind = ADDRESS_FILE_OFFSET;
    } else if (object != UNKNOWN || !frame->has_object) {
        perf_maps_resolve(chain->maps, setting.view, &where);
    }
    if (object == UNKNOWN)
        object = build_object(chain->profile, where.object);
    return (struct location){
        .address = where.address,
        .function = function_in(chain, id, object),
        .symbol_offset = details->symbol_offset,
        .address_kind = (uint16_t)where.kind,
        .flags = (uint16_t)(setting.flags |
                            (details->has_symbol_offset ? LOCATION_HAS_SYMBOL_OFFSET : 0)),
    };
}

static struct location inlined_location(struct perf_chain *chain, uint32_t id, uint32_t outer)
{
    struct location location = chain->profile->locations.at[outer];
    location.function =
        function_in(chain, id, chain->profile->functions.at[location.function].object);
    location.file = location.line = 0;
    location.inlined_at = outer;
    return location;
}

static __attribute__((noinline)) void settle(struct perf_chain *chain, uint32_t id,
                                             struct setting setting)
{
    struct location location = setting.inlined_at == UNKNOWN
                                   ? real_location(chain, id, setting)
                                   : inlined_location(chain, id, setting.inlined_at);
    if (setting.place != NO_ID) {
        location.file = chain->places.at[setting.place].file;
        location.line = chain->places.at[setting.place].line;
    }
    struct perf_known_frame *frame = &chain->frames.at[id];
    frame->setting = setting;
    frame->location = build_location(chain->profile, location);
    frame->any_view =
        chain->details.at[id].has_file_offset ||
        (location.address_kind == ADDRESS_FILE_OFFSET && location.address == frame->address);
}

static inline uint32_t locate(struct perf_chain *chain, struct perf_link link,
                              struct setting setting)
{
    const struct perf_known_frame *frame = &chain->frames.at[link.frame];
    const struct setting *last = &frame->setting;
    setting.place = link.place;
    if ((last->view != setting.view && !frame->any_view) || last->place != setting.place ||
        last->inlined_at != setting.inlined_at || last->address_kind != setting.address_kind ||
        last->flags != setting.flags)
        settle(chain, link.frame, setting);
    return frame->location;
}

const struct id_list *perf_chain_locate(struct perf_chain *chain, uint32_t view,
                                        enum address_kind kind)
{
    const struct perf_link *links = chain->links.at;
    struct setting setting = {.view = view, .address_kind = (uint16_t)kind};
    struct id_list stack = chain->stack;
    stack.count = 0;
    for (uint32_t first = 0, real, count = chain->links.count; first < count; first = real + 1) {
        real = frame_at(chain, first)->has_object ? first : find_real_frame(chain, first);
        uint32_t location = locate(chain, links[real], setting);
        for (uint32_t position = real; position > first; position--) {
            struct setting inner = setting;
            inner.inlined_at = location;
            location = locate(chain, links[position - 1], inner);
        }
        ARRAY_PUSH(stack, location);
        setting.flags = LOCATION_RETURN_ADDRESS;
    }
    chain->stack = stack;
    return &chain->stack;
}

void perf_chain_free(struct perf_chain *chain)
{
    free(chain->links.at);
    free(chain->frame_by_line.at);
    free(chain->frames.at);
    free(chain->places.at);
    free(chain->stack.at);
    free(chain->details.at);
    free(chain->symbols.at);
    perf_seen_free(&chain->symbol_names);
    perf_seen_free(&chain->frame_lines);
    perf_seen_free(&chain->srclines);
}
