#include "parsers/formats/line_table/terms.h"

#include "parsers/base/utf8.h"

/* Each list is in lower case, with a bar after every entry. */
static const char *const role_names[ROLE_COUNT] = {
    [ROLE_LINE] = "line|source line|line number|line no|line no.|line #|line#|lineno|"
                  "source line number|строка|номер строки|№ строки|línea|linea|zeile|ligne|linha|",
    [ROLE_ADDRESS] = "address|addr|start address|rva|адрес|dirección|direccion|adresse|endereço|",
    [ROLE_FILE] = "file|source file|file name|filename|source file path|file path|path|файл|"
                  "archivo|fichero|datei|fichier|arquivo|",
    [ROLE_FUNCTION] = "function|function name|function (full)|func|symbol|procedure|routine|method|"
                      "функция|función|funcion|funktion|fonction|função|",
    [ROLE_OBJECT] = "module|object|модуль|módulo|modul|",
    [ROLE_SOURCE] = "source|source code|source text|code|text|line contents|statement|"
                    "исходный код|исходный текст|код|текст|código|codigo|fuente|código fuente|"
                    "quelltext|quellcode|code source|",
    [ROLE_IGNORED] = "|#|№|no.|rank|id|pid|tid|thread|column|assembly|disassembly|",
};
static const char line_stems[] = "line|строк|línea|zeile|ligne|linha|";
static const char opening_words[] = "cpu|self|total|wait|spin|elapsed|effective|overhead|cache|"
                                    "branch|clock|l1|l1d|l1i|l2|l3|d1|i1|ll|llc|"
                                    "tlb|dtlb|itlb|per|%|";
static const char closing_words[] = "retired|rate|ratio|count|mispredicts|mispredicted|events|";
static const char count_stems[] =
    "tick|sample|count|instruction|cycle|misses|hits|calls|events|такт|отсч|muestra|ciclo|";
static const char ratio_words[] = "cpi|ipc|rate|ratio|per|average|avg|mean|cumulative|inclusive|";
static const char total_words[] = "total|totals|grand total|sum|all|итого|всего|сумма|suma|totales|"
                                  "summe|gesamt|somme|totale|";

/* For ASCII, Latin-1 and Cyrillic, which are the alphabets of the lists. */
static uint32_t lower_case(uint32_t c)
{
    bool upper = (c >= 'A' && c <= 'Z') || (c >= 0xc0 && c <= 0xde) || (c >= 0x410 && c <= 0x42f);
    if (c == '_')
        return ' ';
    return upper ? c + 0x20 : c;
}

static bool take_ignoring_case(struct span *text, struct span lower)
{
    struct span rest = *text;
    while (lower.size)
        if (!rest.size || lower_case(utf8_take(&rest)) != utf8_take(&lower))
            return false;
    *text = rest;
    return true;
}

static bool is_listed(struct span text, const char *list)
{
    for (struct span entries = span_of(list); entries.size;) {
        struct span rest = text;
        if (take_ignoring_case(&rest, span_take_field(&entries, '|')) && !rest.size)
            return true;
    }
    return false;
}

static bool holds_listed(struct span text, const char *list)
{
    struct buffer lower = {0};
    while (text.size)
        utf8_add(&lower, lower_case(utf8_take(&text)));
    bool found = false;
    for (struct span entries = span_of(list); entries.size && lower.size && !found;) {
        struct span entry = span_take_field(&entries, '|');
        found = memmem(lower.at, lower.size, entry.at, entry.size);
    }
    buffer_free(&lower);
    return found;
}

enum role words_column_role(struct span name)
{
    for (enum role role = ROLE_LINE; role < ROLE_COUNT; role++)
        if (is_listed(name, role_names[role]))
            return role;
    return ROLE_COST;
}

bool words_mention_line_column(struct span line)
{
    return holds_listed(line, line_stems);
}

bool words_name_one_cost(struct span first, struct span second)
{
    if (span_starts(second, "(") || span_starts(second, "[") || span_ends(first, ":"))
        return true;
    struct span rest = second;
    uint32_t initial = utf8_take(&rest);
    bool continues = lower_case(initial) == initial && initial != '%';
    rest = first;
    initial = utf8_take(&rest);
    return (continues && lower_case(initial) != initial) || is_listed(first, opening_words) ||
           is_listed(second, closing_words);
}

bool words_name_a_count(struct span name)
{
    return holds_listed(name, count_stems) && !span_contains(name, "%");
}

bool words_name_a_ratio(struct span name)
{
    for (struct span word; (word = span_take_word(&name)).size;)
        if (is_listed(word, ratio_words))
            return true;
    return false;
}

bool words_name_the_total(struct span cell)
{
    span_take_suffix(&cell, ":");
    return is_listed(cell, total_words);
}
