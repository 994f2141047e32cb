#include "parsers/formats/line_table/terms.h"

#include "parsers/base/utf8.h"
#include "parsers/text/words.h"

static const char *const role_names[ROLE_COUNT] = {
    [ROLE_LINE] = "line|source line|line number|line no|line no.|line #|line#|lineno|"
                  "source line number|строка|номер строки|№ строки|línea|linea|zeile|ligne|linha",
    [ROLE_ADDRESS] = "address|addr|start address|rva|адрес|dirección|direccion|adresse|endereço",
    [ROLE_FILE] = "file|source file|file name|filename|source file path|file path|path|файл|"
                  "archivo|fichero|datei|fichier|arquivo",
    [ROLE_FUNCTION] = "function|function name|function (full)|func|symbol|procedure|routine|method|"
                      "функция|función|funcion|funktion|fonction|função",
    [ROLE_OBJECT] = "module|object|модуль|módulo|modul",
    [ROLE_SOURCE] = "source|source code|source text|code|text|line contents|statement|"
                    "исходный код|исходный текст|код|текст|código|codigo|fuente|código fuente|"
                    "quelltext|quellcode|code source",
    [ROLE_IGNORED] = "#|№|no.|rank|id|pid|tid|thread|column|assembly|disassembly",
};
static const char line_stems[] = "line|строк|línea|zeile|ligne|linha";
static const char opening_words[] = "cpu|self|total|wait|spin|elapsed|effective|overhead|cache|"
                                    "branch|clock|l1|l1d|l1i|l2|l3|d1|i1|ll|llc|"
                                    "tlb|dtlb|itlb|per|%";
static const char closing_words[] = "retired|rate|ratio|count|mispredicts|mispredicted|events";
static const char count_stems[] =
    "tick|sample|count|instruction|cycle|misses|hits|calls|events|такт|отсч|muestra|ciclo";
static const char ratio_words[] = "cpi|ipc|rate|ratio|per|average|avg|mean|cumulative|inclusive";
static const char ratio_stems[] =
    "bound|utiliz|utilis|efficien|retiring|speculation|mpki|maximum|minimum|median|/call|/hit|/op|"
    "/iter|/inst|/cycle|b/s|promedio|média|durchschnitt|mittel|průměr|средн";
static const char share_stems[] = "time|share|percent|overhead|self|total|cost|cpu|weight|tempo|"
                                  "porcent|zeit|anteil|prozent|čas|podíl|врем|доля|процент|tiempo";

enum role terms_column_role(struct span name)
{
    for (enum role role = ROLE_LINE; role < ROLE_COUNT; role++)
        if (words_is_listed(name, role_names[role]))
            return role;
    return name.size ? ROLE_COST : ROLE_IGNORED;
}

bool terms_mention_line_column(struct span line)
{
    return words_hold(line, line_stems);
}

bool terms_name_one_cost(struct span first, struct span second)
{
    if (span_starts(second, "(") || span_starts(second, "[") || span_ends(first, ":"))
        return true;
    struct span rest = second;
    uint32_t initial = utf8_take(&rest);
    bool continues = words_lower_case(initial) == initial && initial != '%';
    rest = first;
    initial = utf8_take(&rest);
    return (continues && words_lower_case(initial) != initial) ||
           words_is_listed(first, opening_words) || words_is_listed(second, closing_words);
}

bool terms_name_a_count(struct span name)
{
    return words_hold(name, count_stems) && !span_contains(name, "%");
}

bool terms_name_a_ratio(struct span name)
{
    for (struct span rest = name, word; (word = span_take_word(&rest)).size;)
        if (words_is_listed(word, ratio_words))
            return true;
    return words_hold(name, ratio_stems) || words_include(name, "cpi|ipc|rate|ratio|per|max");
}

bool terms_name_a_share(struct span name)
{
    return words_are_all(name, "pct") || words_hold(name, share_stems) ||
           words_hold(name, count_stems);
}

/* "Total:", "Average per line" */
static bool starts_with_listed(struct span cell, const char *list)
{
    span_take_suffix(&cell, ":");
    return words_is_listed(cell, list) || words_is_listed(span_take_word(&cell), list);
}

bool terms_name_the_total(struct span cell)
{
    return starts_with_listed(cell, WORDS_FOR_TOTALS);
}

bool terms_name_a_statistic(struct span cell)
{
    return starts_with_listed(cell, WORDS_FOR_STATISTICS);
}
