"""Row and Press through the bundle, as the mod calls them."""

import json

import pytest

ROW = """
[[rule]]
on = "Row"
show = { text = "on {{ state.mood | default 'nothing' }}", color = "cyan" }

[[rule]]
id = "calm"
on = "Row"
unless.state.mood = "calm"
show = "Calm"
pressed.set.mood = "calm"
pressed.tell = "Calmer."
fires = [{}]
ignores = [{ state.mood = "calm" }]

[[rule]]
id = "cross"
on = "Row"
show = "Cross"
pressed.set.mood = "cross"

[[rule]]
on = "Row"
run = ["printf", "two\\n\\u001b[2Jlines"]
show = { text = "{{ output }}", line = 2 }

[[rule]]
on = "Row"
show = "{{ state.nothing }}"
"""


def fire(plugin, event, **fields):
    payload = {"session_id": "session-1", "cwd": str(plugin.project), "columns": 80, **fields}
    result = plugin.run(event, stdin=json.dumps(payload))
    assert (result.status, result.stderr) == (0, "")
    return result.reply


def texts(plugin):
    return ["".join(piece["text"] for piece in line) for line in fire(plugin, "Row")["lines"]]


def test_cells_are_laid_out_in_order_and_values_stay_text(plugin):
    assert fire(plugin.rules(ROW), "Row")["lines"] == [
        [
            {"text": "on nothing", "color": "cyan"},
            {"text": " │ ", "color": "dim"},
            {"text": "Calm", "button": "calm", "hotkey": "c"},
            {"text": " ", "color": "dim"},
            {"text": "Cross", "button": "cross"},
        ],
        [{"text": "two [2Jlines"}],
    ]


def test_a_press_acts_only_for_its_own_button_and_only_while_that_is_shown(plugin):
    plugin.rules(ROW)
    assert fire(plugin, "Press", button="calm")["tell"] == "Calmer."
    assert texts(plugin)[0] == "on calm │ Cross"
    assert fire(plugin, "Press", button="calm") == fire(plugin, "Press", button="c*") == {}
    assert texts(plugin)[0] == "on calm │ Cross"


def test_only_presses_are_journalled(plugin):
    plugin.rules(ROW)
    texts(plugin)
    fire(plugin, "Press", button="cross")
    (journal,) = plugin.home.glob("**/journal.jsonl")
    assert [json.loads(line)["rule"] for line in journal.read_text().splitlines()] == ["cross"]


def test_explain_and_test_cover_the_row(plugin):
    plugin.rules(ROW)
    assert (
        "row: on sad │ [ Calm ] [ Cross ]" in plugin.run("explain", "Row", "--set", "state.mood=sad").stdout
    )
    assert 'set.mood "cross"' in plugin.run("explain", "Press", "--set", "button=cross").stdout
    assert plugin.run("test").status == 0
    assert plugin.rules(ROW.replace("unless.state", "if.state")).run("test").status == 1


def test_the_status_parts_read_as_in_the_status_line(plugin):
    parts = ("cache", "style", "context")
    plugin.rules("".join(f'[[rule]]\non = "Row"\nshow.status = "{part}"\n' for part in parts))
    given = ("cache_seconds=2530", "output_style=Concise", "context_used=62")
    story = plugin.run("explain", "Row", *(f"--set=session.{fact}" for fact in given)).stdout
    assert "row: ⧗ cache 42m │ Concise │ ctx 62% → /handoff" in story


@pytest.mark.parametrize(
    ("rule", "error"),
    [
        ('on = "Stop"\nshow = "x"', "Stop cannot carry out `show`; these can: Row"),
        ('on = "Stop"\ntell = "x"\npressed.tell = "x"', '`pressed` needs `on = "Row"`'),
        ('on = "Row"\ntell = "x"\npressed.tell = "x"', "a `show` for its label"),
        ('on = "Row"\ntype = "x"', "`type` belongs in `pressed`"),
        ('on = "Row"\nshow = "x"\npressed.tpye = "x"', "did you mean `type`?"),
        ('on = "Row"\nshow = "x"\npressed.deny = "x"', "Press cannot carry out `deny`"),
        ('on = "Row"\nshow = "x"\npressed = true', "`pressed` takes keys of its own"),
        ('on = "Row"\nshow = { text = "x", color = "red" }\npressed.exit = true', "a button has no color"),
        ('on = "Row"\nshow = { text = "x", colour = "red" }', "did you mean `color`?"),
        ('on = "Row"\nshow = { text = "x", line = 0 }', "from 1 to 5"),
        ('on = "Row"\nshow.status = "cach"', "did you mean `cache`?"),
        ('on = "Row"\nshow.line = 2', "needs one of `show.text` and `show.status`"),
        ('on = "Row"\nshow = 3', "`show` takes"),
    ],
)
def test_a_mistake_is_a_load_error(plugin, rule, error):
    checked = plugin.rules(f"[[rule]]\n{rule}").run("check")
    assert checked.status == 1
    assert error in checked.stdout + checked.stderr
