/* phrases.h: what the words of a label or a heading say about a time. */
#pragma once

#include "parsers/model/study.h"
#include "parsers/text/units.h"
#include "parsers/text/words.h"

#define ENGLISH_TIME_WORDS                                                                         \
    "time|times|timing|elapsed|duration|runtime|latency|took|taken|wall|walltime|wallclock|"       \
    "cputime"
#define TIME_WORDS                                                                                 \
    ENGLISH_TIME_WORDS "|tempo|duração|duracao|tiempo|duración|duracion|zeit|dauer|laufzeit|"   \
                       "rechenzeit|gesamtzeit|čas|doba|trvání|время|длительность"
#define TOOK_WORDS "took|levou|demorou|tardó|tardo|dauerte|trval|trvala|trvalo|занял|заняла|заняло"
/* With a number, each of these counts the repeats. */
#define RUN_WORDS                                                                                                \
    "run|iteration|iter|trial|rep|repeat|repetition|round|attempt|sample|execução|execucao|"                   \
    "rodada|iteração|repetição|tentativa|corrida|ejecución|ejecucion|iteración|iteracion|"                 \
    "repetición|intento|lauf|durchlauf|versuch|messung|běh|pokus|iterace|měření|запуск|прогон|" \
    "итерация|попытка|замер"
/* With a number, each of these says what was run. */
#define PARAMETER_WORDS                                                                            \
    "n|size|threads|worker|workers|processes|procs|ranks|cores|tamanho|processos|tamaño|hilos|"   \
    "procesos|größe|groesse|prozesse|velikost|vlákna|vláken|размер|потоки|потока|потоков"

/* Whether the text says only that a time follows, as "Total elapsed time" does. */
bool phrase_names_nothing(struct span text);

/* "CPU time" beside a GPU's time says where the code ran, not which clock was read. */
enum timing_clock phrase_clock(struct span text, bool beside_gpu);

bool phrase_has_digit(struct span text);
bool phrase_starts_with_word(struct span text);
bool phrase_ends_in_separator(struct span before); /* A colon, an equals sign or an arrow. */

/* Without blanks and punctuation at either end. */
struct span phrase_trim(struct span text);

/* Removes the unit from the end of "time (ms)", "time_ms" or "Time in seconds", and returns its
 * length in ms; or 0. A phrase in another language stays whole, as its grammar is not known. */
double phrase_take_unit(struct span *label);
