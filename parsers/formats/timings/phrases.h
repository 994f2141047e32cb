/* words.h: what the words of a label or a heading say about a time.
 * Words are runs of letters or of digits, and their case does not matter. */
#pragma once

#include "parsers/model/study.h"

/* A vocabulary is text such as "run|wall clock": words and phrases between bars. */
#define TIME_WORDS                                                                                 \
    "time|times|timing|elapsed|duration|runtime|latency|took|taken|wall|walltime|wallclock|"       \
    "cputime"
#define RUN_WORDS "run|iteration|iter|trial|rep|repeat|repetition|round|attempt|sample"

/* Whether any entry of the vocabulary is in the text. */
bool words_include(struct span text, const char *vocabulary);
/* Whether the text is made of such entries alone. True of text without a word. */
bool words_are_all(struct span text, const char *vocabulary);

/* Whether the text says only that a time follows, as "Total elapsed time" does. */
bool words_name_nothing(struct span text);

/* "CPU time" beside a GPU's time says where the code ran, not which clock was read. */
enum timing_clock words_clock(struct span text, bool beside_gpu);

/* Without blanks and punctuation at either end. */
struct span words_trim(struct span text);
/* Removes the last word, if the vocabulary has it and a blank or nothing precedes it. */
bool words_take_last(struct span *text, const char *vocabulary);
