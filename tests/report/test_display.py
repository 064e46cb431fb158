from html.parser import HTMLParser

from reporting import at, finding, story

from mlmistakes_lint.findings import Edit, Fix, Notice, Report, TraceStep


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data


def test_a_finding_prints_as_at_the_terminal():
    text = str(story())
    assert text.startswith("error TST101 refit at train.py:10:8\n  Fitted again.\n")
    assert "^^^ fitted here" in text


def test_a_report_tells_its_findings_notices_and_summary_in_both_forms():
    report = Report(2, (story(),), (Notice("b.py", "unreadable", fatal=True),))
    for text in (str(report), Page(report._repr_html_()).text):
        for piece in (
            "Fitted again.",
            "split(df)",
            "held out here",
            "error: b.py: unreadable",
            "Found 1 error",
        ):
            assert piece in text


def test_the_users_text_stays_text_in_html():
    markup = '<img src=x onerror="go()">&amp;'
    place = at(f"f('{markup}')", "f", path=f"{markup}.py")
    one = finding(
        place,
        f"{markup} and `{markup}`",
        trace=(TraceStep(place, markup),),
        fix=Fix(markup, (Edit(place, markup),)),
    )
    page = Page(Report(1, (one, one), (Notice(markup, markup),))._repr_html_())
    assert page.tags == {"div", "b", "span", "code", "details", "summary"}
    assert page.text.count(markup) == page.text.count("<img") == 10
    assert Page(one._repr_html_()).tags == page.tags
