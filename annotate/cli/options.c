#include "annotate/cli/options.h"

const struct option option_event = {
    .name = "event",
    .argument = "NAME",
    .help = "The event to rank by; repeat it to choose columns, or say 'all'",
};
const struct option option_raw_names = {
    .name = "raw-names",
    .help = "Function names as the profiler wrote them",
};
const struct option option_exact = {
    .name = "exact",
    .help = "Every digit: 3,145,728 rather than 3.15M",
};
const struct option option_format = {
    .name = "format",
    .argument = "FORM",
    .choices = CHOICES("text", "tsv", "csv", "json", "md"),
    .help = "The form of the output",
};
const struct option option_format_of_lines = {
    .name = "format",
    .argument = "FORM",
    .choices = CHOICES("text", "tsv", "csv", "json", "md", "quickfix"),
    .help = "The form of the output",
};
const struct option option_output = {
    .name = "output",
    .letter = 'o',
    .argument = "FILE",
    .help = "Write to this file, in the form that its ending names",
};
const struct option option_color = {
    .name = "color",
    .argument = "WHEN",
    .choices = CHOICES("auto", "always", "never"),
    .help = "Colour; auto means on a terminal, unless NO_COLOR is set",
};
const struct option option_width = {
    .name = "width",
    .argument = "N",
    .help = "Columns to stay within (the terminal's, or 120); 0 cuts nothing",
};
const struct option option_templates = {
    .name = "templates",
    .argument = "DIR",
    .help = "Templates that replace the built-in ones of the same name",
};
const struct option option_strict = {
    .name = "strict",
    .help = "A warning becomes exit status 2",
};
const struct option option_input_format = {
    .name = "input-format",
    .argument = "NAME",
    .help = "Skip detection, and read the inputs in this format",
};
const struct option option_source_dir = {
    .name = "source-dir",
    .argument = "DIR",
    .help = "Look for sources here too; repeatable",
};
const struct option option_map_path = {
    .name = "map-path",
    .argument = "OLD=NEW",
    .help = "Sources recorded under OLD are under NEW; repeatable",
};
const struct option option_binary = {
    .name = "binary",
    .argument = "FILE",
    .help = "A program or library that was profiled; repeatable",
};
const struct option option_sizes = {
    .name = "sizes",
    .argument = "A,B,C",
    .help = "The inputs are runs at these sizes, in order; shows how cost grows",
};
const struct option option_jobs = {
    .name = "jobs",
    .letter = 'j',
    .argument = "N",
    .help = "Threads to use (one for each core); the output is the same",
};
const struct option option_old_source_dir = {
    .name = "old-source-dir",
    .argument = "DIR",
    .help = "Where the old side's sources are; repeatable",
};
const struct option option_old_binary = {
    .name = "old-binary",
    .argument = "FILE",
    .help = "A program or library of the old side; repeatable",
};
const struct option option_notes = {
    .name = "notes",
    .argument = "FILE",
    .help = "Markdown to show at the top, and beside lines and functions",
};
const struct option option_title = {
    .name = "title",
    .argument = "TEXT",
    .help = "The report's title",
};
const struct option option_source_url = {
    .name = "source-url",
    .argument = "URL",
    .help = "Link lines to a forge; {commit}, {path} and {line} are filled in",
};
const struct option option_own = {
    .name = "own",
    .help = "Count library and kernel cost on the line of yours that caused it",
};
const struct option option_library = {
    .name = "library",
    .argument = "GLOB",
    .help = "Take these files or functions for library code; repeatable",
};
const struct option option_focus = {
    .name = "focus",
    .argument = "GLOB",
    .help = "Keep only the cost under these functions; repeatable",
};
const struct option option_ignore = {
    .name = "ignore",
    .argument = "GLOB",
    .help = "Leave out the cost under these functions; repeatable",
};
const struct option option_hide = {
    .name = "hide",
    .argument = "GLOB",
    .help = "Take these functions out, and give their cost to the caller; repeatable",
};
const struct option option_thread = {
    .name = "thread",
    .argument = "NAME_OR_ID",
    .help = "Keep only the cost of these threads; repeatable",
};
const struct option option_time = {
    .name = "time",
    .argument = "FROM-TO",
    .help = "Keep only the cost within these seconds from the start",
};
