"""The man page and the completions say what --help says."""
import functools
import re

import pytest

from harness import LINELIGHT, ROOT, linelight, run

MANUAL = ROOT / "docs" / "manual"


@functools.lru_cache(maxsize=None)
def help_options():
    """{command: its flags}, read without the generator's parser."""
    overview = linelight("--help").stdout.split("Commands:\n")[1].split("\n\n")[0]
    commands = [line.split()[0] for line in overview.split("\n")]
    assert {"summary", "annotate", "report"} <= set(commands)
    return {command: flags_in(linelight(command, "--help").stdout, 2) for command in commands}


def flags_in(text, indent):
    pairs = re.findall(rf"^ {{{indent}}}(?:(-\w), )?(--[\w-]+)", text, re.M)
    return {flag for pair in pairs for flag in pair if flag}


@pytest.fixture(scope="module")
def generated(tmp_path_factory):
    folder = tmp_path_factory.mktemp("manual")
    for template in MANUAL.glob("*.in"):
        text = run("sh", MANUAL / "generate.sh", LINELIGHT, template).stdout
        (folder / template.stem).write_text(text)
    return folder


@pytest.fixture(scope="module")
def man_page(generated):
    done = run("man", "--warnings", "-l", generated / "linelight.1",
               env={"MANWIDTH": "400", "LC_ALL": "C"})
    assert done.stderr == ""
    return done.stdout


def test_the_man_page_has_each_command_with_exactly_its_options(man_page):
    body = man_page.split("\nCOMMANDS\n")[1].split("\nBUDGET RULES\n")[0]
    parts = re.split(r"^   (\S+)\n", body, flags=re.M)[1:]
    sections = dict(zip(parts[::2], parts[1::2]))
    assert {name: flags_in(text, 7) for name, text in sections.items()} == help_options()


def test_the_man_page_keeps_the_words_of_the_help(man_page):
    page = " ".join(man_page.split())
    assert linelight("--version").stdout.strip() in page
    for command in help_options():
        for line in linelight(command, "--help").stdout.split("\n"):
            if line != "Options:":
                assert " ".join(line.removeprefix("usage:").split()) in page


def bash_offers(generated, *words):
    script = '''source "$1"; shift; COMP_WORDS=(linelight "$@"); COMP_CWORD=$#
        _linelight; echo "${COMPREPLY[@]}"'''
    return set(run("bash", "-c", script, "-", generated / "linelight.bash", *words).stdout.split())


def test_bash_completes_commands_and_their_options(generated):
    assert bash_offers(generated, "") == {*help_options(), "-h", "--help", "--version"}
    assert bash_offers(generated, "ann") == {"annotate"}
    for command, flags in help_options().items():
        assert bash_offers(generated, command, "-") == flags


def test_bash_completes_choices_and_leaves_file_names_to_the_shell(generated):
    assert bash_offers(generated, "top", "--by", "") == {"function", "line", "file", "object",
                                                         "thread"}
    assert bash_offers(generated, "top", "") == set()
    assert bash_offers(generated, "top", "--binary", "") == set()
    assert bash_offers(generated, "record", "--", "./prog", "--") == set()


def zsh_specifications(generated, *words):
    """What the completion hands to zsh's _arguments or _describe."""
    script = '''_arguments() { print -rl -- "$@" }; _describe() { print -rl -- "${(@P)2}" }
        file=$1; shift; words=(linelight "$@"); CURRENT=$#words; () { source $file }'''
    done = run("zsh", "-f", "-c", script, "zsh", generated / "linelight.zsh", *words)
    assert done.stderr == ""
    return done.stdout


def test_zsh_completes_commands_options_and_choices(generated):
    commands = re.findall(r"^([\w-]+):", zsh_specifications(generated, ""), re.M)
    assert commands == list(help_options())
    for command, flags in help_options().items():
        specifications = zsh_specifications(generated, command, "-")
        assert set(re.findall(r"^\*(-[\w-]+)\[", specifications, re.M)) == flags
    assert ":(function line file object thread)\n" in zsh_specifications(
        generated, "top", "--by", "")
