#include "tests/unit/support/unit.h"

#include "annotate/source/highlight/languages.h"
#include "parsers/base/buffer.h"

/* A token that is not plain is expected as the initial of its kind and its text, as in k«for». */
static void check(const char *path, const char *source, const char *expected)
{
    struct highlighter highlighter = highlight_start(path);
    struct token_list tokens = {0};
    struct buffer out = {0};
    for (struct span text = span_of(source), line; span_take_line(&text, &line);) {
        highlight_line(&highlighter, line, &tokens);
        ARRAY_EACH (token, tokens) {
            assert_true(token->text.size && (token == tokens.at || token->kind != token[-1].kind));
            if (token->kind == TOKEN_PLAIN)
                buffer_add(&out, token->text);
            else
                buffer_printf(&out, "%c«%.*s»", *token_kind_name(token->kind),
                              SPAN_ARG(token->text));
        }
        buffer_repeat(&out, '\n', text.size > 0);
    }
    assert_string_equal(buffer_string(&out), expected);
    buffer_free(&out);
    free(tokens.at);
}

static void highlights_c(void **state)
{
    (void)state;
    check("a.c", " # include <a.h> // x", " d«# include» s«<a.h>» c«// x»");
    check("a.c", "for (size_t new2 = 0x1e+1.5e-3f;",
          "k«for» (t«size_t» new2 = n«0x1e»+n«1.5e-3f»;");
    check("a.c", "\"a\\\"/*\" '\\'' /*/ b\n\n#c */ int",
          "s«\"a\\\"/*\"» s«'\\''» c«/*/ b»\n\nc«#c */» t«int»");
    check("a.c", "// a\\\nif\n\"b\\\nif\"\n'c\nif",
          "c«// a\\»\nc«if»\ns«\"b\\»\ns«if\"»\ns«'c»\nk«if»");
}

static void highlights_cxx_and_cuda(void **state)
{
    (void)state;
    check("a.C", "new R\"x(a)\"\n)x\" 1'000", "k«new» s«R\"x(a)\"»\ns«)x\"» n«1'000»");
    check("/usr/include/c++/12/vector", "class", "k«class»");
    check("a.cu", "__global__ void f(dim3)", "k«__global__» t«void» f(t«dim3»)");
}

static void highlights_rust(void **state)
{
    (void)state;
    check("a.rs", "#[inline] fn f(&'static u8) 'é' 1..2 3.max",
          "d«#[inline]» k«fn» f(&'static t«u8») s«'é'» n«1»..n«2» n«3».max");
    check("a.rs", "/* /* */\n*/ r#\"\"\"# r\"\\\" \"a\nb\"",
          "c«/* /* */»\nc«*/» s«r#\"\"\"#» s«r\"\\\"» s«\"a»\ns«b\"»");
}

static void highlights_pascal(void **state)
{
    (void)state;
    check("A.PAS", "{$R+} Begin 'it''s\\' $FF (* a\n*) {b} Integer",
          "d«{$R+}» k«Begin» s«'it''s\\'» n«$FF» c«(* a»\nc«*)» c«{b}» t«Integer»");
}

static void highlights_both_forms_of_fortran(void **state)
{
    (void)state;
    check("a.F90", "call f(1.0d-3) ! a\n!$omp do", "k«call» f(n«1.0d-3») c«! a»\nd«!$omp do»");
    check("a.f", "Call\n     !REAL", "c«Call»\n     !t«REAL»");
}

static void highlights_assembly(void **state)
{
    (void)state;
    check(
        "a.S", "#define A\n.L1: addq $1, %rax # a\n# if\n .align 4\n b.ne #2",
        "d«#define» A\n.L1: k«addq» n«$1», %rax c«# a»\nc«# if»\n d«.align» n«4»\n k«b.ne» #n«2»");
    check("a.asm", "mov eax, 1 ; a", "k«mov» eax, n«1» c«; a»");
}

static void other_text_is_plain(void **state)
{
    (void)state;
    check("a.txt", "if 1\n\n\"a\"", "if 1\n\n\"a\"");
    check("a.c/Makefile", "if", "if");
}

static void word_lists_are_sorted_for_searching(void **state)
{
    (void)state;
    static const char *const paths[] = {"a.cu", "a.rs", "a.pas", "a.f"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        const struct words *lists = language_for(paths[i])->words;
        for (size_t list = 0; list < WORD_LISTS; list++)
            for (size_t word = 1; word < lists[list].count; word++)
                assert_true(strcmp(lists[list].at[word - 1], lists[list].at[word]) < 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(highlights_c),
        cmocka_unit_test(highlights_cxx_and_cuda),
        cmocka_unit_test(highlights_rust),
        cmocka_unit_test(highlights_pascal),
        cmocka_unit_test(highlights_both_forms_of_fortran),
        cmocka_unit_test(highlights_assembly),
        cmocka_unit_test(other_text_is_plain),
        cmocka_unit_test(word_lists_are_sorted_for_searching),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
