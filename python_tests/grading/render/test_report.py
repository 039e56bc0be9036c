"""How a report looks in a terminal, in a notebook and in a browser."""

import os
import pickle
import shutil
from html.parser import HTMLParser

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from solutions import boards, edit, pieces, write
from solutions.boards import CLASSIC, in_move_o, in_move_x
from support import command, grade

import boardwork
from boardwork._grading.assignments import DEFAULT_EDITION
from boardwork._grading.model.results import Entry, Person, Results
from boardwork._grading.render import html, text

MARKUP = "</pre></title><script>document.title = 'owned'</script><img src=//nowhere.invalid/x>"
HOSTILE = edit(CLASSIC, in_move_o(f"assert r1 < 8, {MARKUP!r}"))
NO_X_MOVES = edit(CLASSIC, in_move_x("return False"))


def as_one_line(report, **options):
    return " ".join(text.plain(text.report_lines(report, "FBoard.py", **options)).split())


@pytest.mark.parametrize(
    "files",
    [
        *(
            {"FBoard.py": boards.faulty(it)}
            for it in ("negative source wraps", "misspelt win", "no o at all", "x leaves a trail")
        ),
        {"FBoard.py": "class FBoard(:"},
        *(
            {"p.py": edit(pieces.CLASSIC, pieces.FAULTS[it][1])}
            for it in ("wrong geometry", "moves off the board")
        ),
    ],
)
@pytest.mark.sampled
def test_a_report_with_one_fault_fits_a_terminal(tmp_path, files):
    report = grade(tmp_path, files, hints=True)
    lines = text.plain(text.report_lines(report, "FBoard.py")).splitlines()
    assert len(report.faults) == 1
    assert (len(lines) < 24, max(map(len, lines)) <= 80) == (True, True), "\n".join(lines)
    assert lines[-1].startswith(f"FAILED: {report.score} of 100 points, 1 fault")


def test_a_script_joined_into_fewer_lines_is_the_same_script(grade_source):
    report = grade_source(boards.faulty("misspelt win"), hints=True)
    shown = [line.strip() for style, line in text.report_lines(report) if style == "cyan"]
    assert len(shown) < len(report.faults[0].reproduce.splitlines())
    assert "\n".join(shown).replace("; ", "\n") == report.faults[0].reproduce


@pytest.mark.long
def test_the_costliest_faults_come_first_and_the_rest_are_left_to_verbose(grade_source):
    names = "negative source wraps", "o lands on o", "x wins too soon", "o moves straight"
    report = grade_source(boards.faulty(*names))
    points = {result.rule: result.max_score for result in report.rules}
    costs = [points[fault.rule] for fault in report.faults]
    assert costs == sorted(costs, reverse=True)
    short, long = (as_one_line(report, verbose=verbose) for verbose in (False, True))
    assert [fault.message in short for fault in report.faults] == [True, True, True, False]
    assert all(
        f"{fault.message} Costs {points[fault.rule]:g} points." in long for fault in report.faults
    )
    assert "And 1 more fault, which --verbose shows." in short
    assert (short.count("paste"), "Made " in short, "Made " in long) == (1, False, True)


def test_a_faults_cost_includes_the_rules_that_it_blocks(grade_source):
    report = grade_source(NO_X_MOVES)
    own = next(result.max_score for result in report.rules if result.rule == "x-moves")
    lost = 100 - report.score
    assert f"Costs {lost:g} points. That includes {lost - own:g} for " in as_one_line(report)


def test_faults_that_one_change_cures_are_folded(grade_source):
    report = grade_source(edit(CLASSIC, ("0 <= r2 <= 7 and", "0 <= r2 <= 7 or")), hints=True)
    first, second = report.faults
    shown = as_one_line(report)
    assert f"The same line also causes: 2. [{second.rule}] {second.message}" in shown
    assert (shown.count("fb = FBoard()"), first.message in shown) == (1, True)


@pytest.mark.long
def test_verbose_shows_every_rule(tmp_path):
    write(tmp_path, {"FBoard.py": "class FBoard: pass"})
    short, long = (command("grade", tmp_path, *options).stdout for options in ([], ["--verbose"]))
    assert [name for name in DEFAULT_EDITION.rule_names if name not in long] == []
    assert "no-turns" not in short
    assert short.splitlines()[-1] == long.splitlines()[-1]


def test_the_students_own_board_is_drawn_beside_the_right_one(grade_source):
    (fault,) = grade_source(boards.faulty("x leaves a trail")).faults
    lines = fault.diagram.splitlines()
    assert lines[0].split() == ["your", "board", "should", "be"]
    assert lines[8] == " 0 .  .  . [x] .  .  .  .     0 .  .  . [.] .  .  .  ."


@pytest.mark.parametrize("name", ["None for a move", "source past the edge"])
def test_a_drawing_that_tells_nothing_is_left_out(grade_source, name):
    assert grade_source(boards.faulty(name)).faults[0].diagram is None


class Tags(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.names, self.text = set(), ""
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.names.add(tag)

    def handle_data(self, data):
        self.text += data


def test_a_report_shows_itself_in_a_notebook_even_after_a_pickle(grade_source):
    report = pickle.loads(pickle.dumps(grade_source(edit(HOSTILE, ("if row == 7", "if row > 5")))))
    page = Tags(report._repr_html_())
    assert "svg" in page.names
    assert page.names.isdisjoint({"html", "script", "img"})
    assert MARKUP in page.text


def test_a_class_or_a_board_of_ones_own_is_told_what_to_pass():
    class FBoard:
        pass

    with pytest.raises(TypeError, match=r"grade\('FBoard.py'\)"):
        boardwork.grade(FBoard)
    with pytest.raises(TypeError, match=r"boardwork\.FBoard\.from_position"):
        boardwork.analyze(FBoard())


def test_each_student_gets_a_page_with_only_their_own_work(tmp_path):
    write(
        tmp_path / "class", {"ann.py": "# Ann's\nclass FBoard(:", "bo.py": "# Bo's\nclass FBoard(:"}
    )
    whole = command(
        "grade", "--class", "class", "--format", "html", "--feedback", "out", cwd=tmp_path
    )
    pages = {
        it.name: Tags(it.read_text(encoding="utf-8")).text for it in (tmp_path / "out").iterdir()
    }
    pages["all"] = Tags(whole.stdout).text
    holds = {name: ("# Ann's" in page, "# Bo's" in page) for name, page in pages.items()}
    assert holds == {"ann.html": (True, False), "bo.html": (False, True), "all": (True, True)}


@pytest.fixture
def browser():
    options = webdriver.ChromeOptions()
    # Chrome comes first: on GitHub's runners, Chromium has no sandbox that a user can start.
    options.binary_location = shutil.which("google-chrome") or shutil.which("chromium")
    flags = ["headless", "disable-gpu", "disable-background-networking", "disable-component-update"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags.append("no-sandbox")
    for flag in flags:
        options.add_argument(f"--{flag}")
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as driver:
        yield driver


def narrow(browser):
    phone = {"width": 320, "height": 700, "deviceScaleFactor": 1, "mobile": True}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", phone)


def open_page(browser, report, folder):
    page = folder / "report.html"
    page.write_text(html.page(report, "FBoard.py"), encoding="utf-8")
    browser.get(page.as_uri())


def are_in_line(first, second):
    """Whether two elements have their centres in one row or column."""
    return any(
        abs(first.rect[start] - second.rect[start] + (first.rect[size] - second.rect[size]) / 2) < 5
        for start, size in (("x", "width"), ("y", "height"))
    )


@pytest.mark.long
@pytest.mark.browser
def test_the_page_marks_the_squares_that_differ(grade_source, tmp_path, browser):
    open_page(browser, grade_source(boards.faulty("x leaves a trail")), tmp_path)
    yours, right = browser.find_elements(By.CSS_SELECTOR, "figure")
    for board in (yours, right):
        (square,) = board.find_elements(By.CSS_SELECTOR, ".differs")
        assert square.is_displayed()
        labels = board.find_elements(By.TAG_NAME, "text")
        in_line = [label.text for label in labels if are_in_line(label, square)]
        assert {"0", "3"} == {*in_line} - {"x", "o"}  # The square that x started on.


@pytest.mark.long
@pytest.mark.browser
def test_a_blocked_rule_says_what_it_asks_and_links_to_its_fault(grade_source, tmp_path, browser):
    report = grade_source(NO_X_MOVES)
    open_page(browser, report, tmp_path)
    narrow(browser)
    result = next(result for result in report.rules if result.blocked_by)
    row = browser.find_element(By.XPATH, "//tr[td[@class='name blocked']]")
    assert result.description in row.text
    status, name, _, description = row.find_elements(By.TAG_NAME, "td")
    assert status.size["height"] == name.size["height"] < 40  # One line each.
    assert description.size["width"] > 280
    assert browser.execute_script("return document.documentElement.scrollWidth") <= 320
    row.find_element(By.TAG_NAME, "a").click()
    assert browser.find_element(By.CSS_SELECTOR, ":target h2").text == "1. x-moves"


@pytest.mark.long
@pytest.mark.browser
def test_a_copy_of_the_listing_is_the_source(grade_source, tmp_path, browser):
    source = boards.faulty("x wins too soon") + "\n\n#\ttabs &amp; <b>tags</b>   \n"
    open_page(browser, grade_source(source, hints=True), tmp_path)
    assert browser.find_elements(By.CSS_SELECTOR, ".source a")
    select = "getSelection().selectAllChildren(document.querySelector('.source'))"
    copy = browser.execute_script(f"{select}; return getSelection().toString()")
    assert copy.rstrip("\n") == source.rstrip("\n")


def follow(browser, tabs):
    """Presses Tab a few times, then Enter. Returns the id of the link's target."""
    webdriver.ActionChains(browser).send_keys(*[Keys.TAB] * tabs, Keys.ENTER).perform()
    return browser.find_element(By.CSS_SELECTOR, ":target").get_dom_attribute("id")


@pytest.mark.long
@pytest.mark.browser
def test_the_class_page_leads_a_reviewer_to_each_student_and_back(grade_source, tmp_path, browser):
    sources = [CLASSIC, boards.faulty("negative target wraps"), "class FBoard(:"]
    reports = [*map(grade_source, sources), None]
    entries = [Entry(Person(f"p{number}"), reports[number % 4]) for number in range(200)]
    page = tmp_path / "class.html"
    page.write_bytes(html.render(Results(DEFAULT_EDITION, entries, is_class=True)))
    browser.get(page.as_uri())

    def read(selector):
        script = "return [...document.querySelectorAll(arguments[0])].map(it => it.textContent)"
        return [text.strip() for text in browser.execute_script(script, selector)]

    def name_every_fourth(first):
        return [f"p{number}" for number in range(first, 200, 4)]

    assert "lowest 1, median 93, highest 100" in " ".join(read("main > p"))
    assert read(".spread b") == ["50", *["0"] * 8, "100"]
    assert read("#by-score td a")[:50] == name_every_fourth(2)
    assert len(read(".student .source")) == 150
    assert read("#needs h2") == ["Need a person: 100"]
    assert read("#needs a") == name_every_fourth(2) + name_every_fourth(3)
    assert read("#broken td.number") == ["50", "50"]
    browser.find_element(By.LINK_TEXT, "off-board-target").click()
    assert read(":target li") == name_every_fourth(1)
    rule = browser.find_element(By.CSS_SELECTOR, ":target").get_dom_attribute("id")
    visited = [follow(browser, tabs) for tabs in (1, 1, 1, 2, 3)]
    assert visited == [*(f"{rule}-s{number}" for number in (2, 6, 10, 6)), rule]

    browser.find_element(By.LINK_TEXT, "Score").click()
    assert not browser.find_element(By.ID, "scores").is_displayed()
    assert [follow(browser, tabs) for tabs in (2, 1)] == ["by-score-s3", "by-score-s7"]


@pytest.mark.long
@pytest.mark.browser
def test_the_page_of_a_large_class_works_in_a_browser(grade_source, tmp_path, browser):
    report = grade_source(edit(HOSTILE, ("if row == 7", "if row > 5")), hints=True)
    entries = [Entry(Person(MARKUP if it == 0 else f"student {it}"), report) for it in range(300)]
    page = tmp_path / "class.html"
    page.write_bytes(html.render(Results(DEFAULT_EDITION, entries, is_class=True)))
    browser.get(page.as_uri())
    ask = browser.execute_script
    assert browser.title == "Grades under the row7 rules"
    assert ask("return document.querySelectorAll('script, img, link, [src]').length") == 0
    targets = "[...document.links].map(it => it.getAttribute('href').slice(1))"
    assert ask(f"return {targets}.filter(it => !document.getElementById(it))") == []

    # Navigate by keyboard to the first student, then to the first hint of their first fault.
    follow(browser, tabs=1)
    follow(browser, tabs=2)
    assert browser.find_element(By.CSS_SELECTOR, ":target ~ h2").text.startswith(MARKUP)
    follow(browser, tabs=3)
    assert "if row > 5" in browser.find_element(By.CSS_SELECTOR, ":target mark").text

    narrow(browser)
    assert ask("return document.documentElement.scrollWidth") <= 320
    colors = []
    for media, scheme in (("screen", "light"), ("screen", "dark"), ("print", "dark")):
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        browser.execute_cdp_cmd(
            "Emulation.setEmulatedMedia", {"media": media, "features": features}
        )
        colors.append(ask("return getComputedStyle(document.body).backgroundColor"))
    assert colors == ["rgb(255, 255, 255)", "rgb(23, 24, 26)", "rgb(255, 255, 255)"]


@pytest.mark.parametrize(
    "choice",
    [
        {"rules": 7},
        {"points": [1]},
        {"points": {"start": "5"}},
        {"time_limit": "5"},
        {"tests": "no"},
        {"junit": 4},
        {"extra_tests": "test_it.py"},
    ],
    ids=str,
)
def test_an_argument_of_the_wrong_type_is_a_type_error(choice):
    with pytest.raises(TypeError, match=f"{next(iter(choice))} must be"):
        boardwork.grade("nowhere", **choice)
