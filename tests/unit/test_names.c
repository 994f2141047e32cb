/* The spellings are those printed by nm, callgrind 3.19, gprof 2.40 and perf 6.1. */
#include "tests/unit/support/unit.h"

#include "annotate/symbols/names/demangle.h"
#include "annotate/symbols/names/spelling.h"

struct example {
    const char *given, *expected;
};

static void check(const char *(*convert)(struct arena *, const char *),
                  const struct example *examples, size_t count)
{
    struct arena arena = {0};
    for (size_t i = 0; i < count; i++) {
        const char *result = convert(&arena, examples[i].given);
        if (examples[i].expected)
            assert_string_equal(result, examples[i].expected);
        else
            assert_ptr_equal(result, examples[i].given);
    }
    arena_free(&arena);
}

static void symbols_become_readable(void **state)
{
    (void)state;
    static const struct example examples[] = {
        {"_ZN12_GLOBAL__N_16hiddenEl", "(anonymous namespace)::hidden(long)"},
        {"_ZZ4mainENKUllE_clEl.constprop.0",
         "main::{lambda(long)#1}::operator()(long) const [clone .constprop.0]"},
        {"_Znwm@plt", "operator new(unsigned long)@plt"},
        {"__Z3fooi", "foo(int)"},
        {"_ZN43_$LT$r..Grid$LT$T$GT$$u20$as$u20$r..Sum$GT$3sum17hbbe0855b6f9024c2E",
         "<r::Grid<T> as r::Sum>::sum"},
        {"_RINvCs6GmmlP4bgsG_1r5twiceNCNvB2_4main0EB2_", "r::twice::<r::main::{closure#0}>"},
        {"P$SORTER_$$_CHURN$LONGINT$REAL$$INT64", "SORTER.CHURN(LONGINT, REAL)"},
        {"P$SORTER$_$TCOUNTER_$__$$_ADD$LONGINT", "SORTER.TCOUNTER.ADD(LONGINT)"},
        {"P$SORTER$_$CHURN$LONGINT$$INT64_$$_INNER$LONGINT$$INT64", "SORTER.CHURN.INNER(LONGINT)"},
        {"SYSTEM$_$TOBJECT_$__$$_CREATE$$TOBJECT", "SYSTEM.TOBJECT.CREATE"},
        {"SYSTEM_$$_$assign$BYTE$$VARIANT", "SYSTEM.operator assign(BYTE)"},
        {"SYSTEM$_$STR_REAL$SMALLINT_$$_K_COMP$crc4E37563F", "SYSTEM.STR_REAL.K_COMP"},
        {"__solver_MOD_relax", "solver::relax"},
        {"MAIN__", "MAIN"},
        {"PASCALMAIN", "main"},
        {"", NULL},
        {"f", NULL},
        {"smooth_", NULL},
        {"_Zero", NULL},
        {"_Reset", NULL},
        {"__GPU_MOD_init", NULL},
        {"geo::label(long)", NULL},
    };
    check(name_readable, examples, COUNT_OF(examples));
}

#define VECTOR "std::vector<int, std::allocator<int> >"

static void the_symbol_table_and_perf_agree_on_stems(void **state)
{
    (void)state;
    static const struct example pairs[] = {
        {"_ZN12_GLOBAL__N_16hiddenEl", "(anonymous namespace)::hidden"},
        {"_ZN3geo3BoxISt6vectorIiSaIiEEEclEl.isra.0", "geo::Box<" VECTOR " >::operator()"},
        {"_ZNK3geo3BoxISt6vectorIiSaIiEEEltEl.isra.0", "geo::Box<" VECTOR " >::operator<"},
        {"_ZNK3geo3BoxISt6vectorIiSaIiEEEcvmEv", "geo::Box<" VECTOR " >::operator unsigned long"},
        {"_ZN3geo4fillISt6vectorIiSaIiEEEEPT_S5_l.isra.0", "geo::fill<" VECTOR " >"},
        {"_ZN3geo5labelB5cxx11El", "geo::label[abi:cxx11]"},
        {"_ZZ4mainENKUllE_clEl.constprop.0", "main::{lambda(long)#1}::operator()"},
        {"_ZZ4mainENKUlT_E_clIiEEDaS_", "main::{lambda(auto:1)#1}::operator()<int>"},
        {"_ZStlsISt11char_traitsIcEERSt13basic_ostreamIcT_ES5_PKc",
         "std::operator<< <std::char_traits<char> >"},
        {"_Z1fILi3EENSt9enable_ifIXltT_Li5EEvE4typeEv", "f<3>"},
        {"_ZN1r5twice17h5a83e8a1390bd3ddE", "r::twice::h5a83e8a1390bd3dd"},
    };
    struct arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        assert_string_equal(name_stem(&arena, name_readable(&arena, pairs[i].given)),
                            name_stem(&arena, pairs[i].expected));
    arena_free(&arena);
}

static void stems_keep_what_tells_functions_apart(void **state)
{
    (void)state;
    static const struct example examples[] = {
        {"unsigned long* a::b<c<int> >(void (*)(int)) const &", "a::b<c<int>>"},
        {"decltype ({parm#1}->x) get<P*>(P*)", "get<P*>"},
        {"auto A::f() const::{lambda(auto:1)#1}::operator()<int>(int) const",
         "A::f() const::{lambda(auto:1)#1}::operator()<int>"},
        {"operator new[](unsigned long)", "operator new[]"},
        {"A::operator->()", "A::operator->"},
        {"cooperator()", "cooperator"},
        {"label[abi:cxx11](long)", "label"},
        {"expf@@GLIBC_2.27", "expf"},
        {"memcpy@GLIBC_2.2.5", "memcpy"},
        {"SORTER.CHURN(LONGINT)", "SORTER.CHURN"},
        {"puts@plt", NULL},
        {"A::operator()", NULL},
        {"(below main)", NULL},
        {"run (app.py:3)", NULL},
        {"<r::Grid<u8> as r::Sum>::sum", NULL},
        {"))", NULL},
        {"", NULL},
    };
    check(name_stem, examples, COUNT_OF(examples));
}

static void clone_suffixes_go(void **state)
{
    (void)state;
    static const struct example examples[] = {
        {"f.constprop.0.isra.0", "f"},
        {"f.part.0.cold", "f"},
        {"f.llvm.1234567890123456789012", "f"},
        {"f(int) [clone .part.0] [clone .cold]", "f(int)"},
        {"main._omp_fn.0", NULL},
        {"path.part", NULL},
        {"python3.11", NULL},
        {"[unknown]", NULL},
    };
    check(name_without_clone, examples, COUNT_OF(examples));
}

static void shortening_gives_up_the_least_telling_parts_first(void **state)
{
    (void)state;
    static const char name[] = "bool geo::Box<" VECTOR " >::operator< <int>(" VECTOR ", long)";
    static const struct {
        size_t width;
        const char *expected;
    } examples[] = {
        {200, name},
        {95, "geo::Box<std::vector<...> >::operator< <int>(std::vector<int, std::allocator<int> >, "
             "long)"},
        {60, "geo::Box<...>::operator< <int>(std::vector<...>, long)"},
        {40, "geo::Box<...>::operator< <int>(...)"},
        {25, "geo::Box::operator<"},
        {15, "Box::operator<"},
        {12, "...operator<"},
        {8, "opera..."},
    };
    struct arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(examples); i++)
        assert_string_equal(name_shortened(&arena, name, examples[i].width), examples[i].expected);
    assert_string_equal(
        name_shortened(&arena, "<r::Grid<alloc::string::String> as r::Sum>::sum", 32),
        "<r::Grid<...> as r::Sum>::sum");
    assert_string_equal(name_shortened(&arena, "geo::Less::operator()<" VECTOR " >", 30),
                        "geo::Less::operator()<...>");
    arena_free(&arena);
}

static const char *brief(struct arena *arena, const char *name)
{
    return name_brief(arena, name, 0);
}

static void brief_names_keep_their_meaning(void **state)
{
    (void)state;
    static const struct example examples[] = {
        {"std::map<" VECTOR ", int>::operator[](int const&)", "std::map::operator[]"},
        {"void std::sort<" VECTOR " >(int*, int*) [clone .isra.0]", "std::sort"},
        {"std::__cxx11::basic_string<char, std::char_traits<char> >::swap(int&)",
         "std::string::swap"},
        {"bool std::operator< <char>(int, int)", "std::operator<"},
        {"std::ostream& std::operator<< <char>(int)", "std::operator<<"},
        {"Box::operator->() const", "Box::operator->"},
        {"Box::operator bool() const", "Box::operator bool"},
        {"operator new[](unsigned long)", "operator new[]"},
        {"(anonymous namespace)::name[abi:cxx11](int)", "name"},
        {"a::b::f(int) const::{lambda(long)#2}::operator()(long) const",
         "f::{lambda#2}::operator()"},
        {"json::v3::detail::lexer<int>::scan()", "lexer::scan"},
        {"<alloc::vec::Vec<T,A> as core::clone::Clone>::clone", "Vec::clone"},
        {"<core::fmt::Formatter>::pad::h0123456789abcdef", "Formatter::pad"},
        {"core::fmt::num::<impl core::fmt::Display for u32>::fmt", "u32::fmt"},
        {"alloc::slice::<impl [T]>::sort::{{closure}}", "[T]::sort::{{closure}}"},
        {"core::ptr::drop_in_place::<a::B>", "core::ptr::drop_in_place"},
        {"<module>", "<module>"},
        {"run (app.py:3)", "run (app.py:3)"},
        {"java/util/Map.<init>", "java/util/Map.<init>"},
        {"main.(*T).Run", "main.(*T).Run"},
        {"(below main)", "(below main)"},
    };
    check(brief, examples, COUNT_OF(examples));
}

static void only_fortran_loses_a_final_underscore(void **state)
{
    (void)state;
    struct arena arena = {0};
    assert_string_equal(name_as_in_source(&arena, "smooth_", "src/heat.F90"), "smooth");
    assert_string_equal(name_as_in_source(&arena, "smooth_.part.0", "heat.f"), "smooth.part.0");
    assert_string_equal(name_as_in_source(&arena, "solver::relax_", "heat.f90"), "solver::relax_");
    assert_string_equal(name_as_in_source(&arena, "smooth_", "heat.c"), "smooth_");
    assert_string_equal(name_as_in_source(&arena, "smooth_", ""), "smooth_");
    arena_free(&arena);
}

/* Saved runs hold them. The expected value is FNV's published one for "foobar". */
static void signature_numbers_do_not_change(void **state)
{
    (void)state;
    assert_int_equal(name_signature_number("foo bar"), 0xbf9cf968U | SIGNATURE_BIT);
}

static void names_with_one_stem_are_of_one_family(void **state)
{
    (void)state;
    static const char *const pairs[][2] = {
        {"area", "_Z4areai"},
        {"_ZL4areai.cold", "_Z4aread"},
        {"_ZN3geo4Grid2atEi", "_ZNK3geo4Grid2atEi"},
        {"_ZN3geo4GridC1Ev", "_ZN3geo4GridC2ERKS0_"},
        {"_ZNSt6vectorIiSaIiEE2atEm", "_ZNKSt6vectorIiSaIiEE2atEm"},
        {"_Z4foldIiEvT_", "_Z4foldIiEiT_S0_"},
        {"_ZN1r5twice17h5a83e8a1390bd3ddE", "_ZN1r5twice17h0123456789abcdefE"},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        assert_true(span_equal(name_family(pairs[i][0]), name_family(pairs[i][1])));
    assert_false(span_equal(name_family("_Z4foldIiEvT_"), name_family("_Z4foldIdEvT_")));
    assert_true(span_is(name_family("_Z99cut"), "cut"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(symbols_become_readable),
        cmocka_unit_test(the_symbol_table_and_perf_agree_on_stems),
        cmocka_unit_test(stems_keep_what_tells_functions_apart),
        cmocka_unit_test(clone_suffixes_go),
        cmocka_unit_test(names_with_one_stem_are_of_one_family),
        cmocka_unit_test(shortening_gives_up_the_least_telling_parts_first),
        cmocka_unit_test(brief_names_keep_their_meaning),
        cmocka_unit_test(only_fortran_loses_a_final_underscore),
        cmocka_unit_test(signature_numbers_do_not_change),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
