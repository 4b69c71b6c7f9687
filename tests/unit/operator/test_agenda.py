from ansible_collections.pxc.k8s.plugins.module_utils._operator.agenda import (
    LONGEST_BACK_OFF,
    LONGEST_WAIT,
    RUN_LIMIT,
    Agenda,
    Key,
    Verdict,
    Work,
    note_gap,
    pulse_gap,
)
from hypothesis import given
from hypothesis import strategies as st

A, B, C = (Key("shop", name) for name in "abc")


def work(key, situation="same", has_members=False):
    return Verdict(Work({"metadata": {"uid": key.name}}, ("step",), situation, has_members))


def looked(verdicts, workers=2):
    agenda = Agenda(workers=workers, resync=600)
    for key, verdict in verdicts.items():
        agenda.wake(key, 0)
        assert agenda.start_looks(0) == [key]
        agenda.end_look(key, verdict, 0)
    return agenda


def started(agenda, now):
    return [key for key, _ in agenda.start_runs(now)]


def look_next(agenda, now, verdict):
    now = max(now, agenda.next_moment(now))
    assert agenda.start_looks(now) == [A]
    agenda.end_look(A, verdict, now)
    return now


def test_a_settled_cluster_is_left_until_the_resync_or_its_own_time():
    assert looked({A: Verdict()}).next_moment(0) == 600
    assert looked({A: Verdict(wake_in=40)}).next_moment(0) == 40


def test_a_burst_of_events_costs_one_look():
    agenda = looked({A: Verdict()})
    for now in (0.1, 0.2, 0.9):
        agenda.wake(A, now)
        assert agenda.start_looks(now) == []
    assert agenda.start_looks(1) == [A]
    agenda.end_look(A, Verdict(), 1)
    assert agenda.next_moment(1) == 601


def test_an_event_during_a_look_is_not_lost_even_if_the_cluster_was_missing():
    agenda = looked({})
    agenda.wake(A, 0)
    agenda.start_looks(0)
    agenda.wake(A, 0.5)
    assert agenda.start_looks(2) == []
    agenda.end_look(A, Verdict(exists=False), 2)
    assert agenda.start_looks(2) == [A]
    agenda.end_look(A, Verdict(exists=False), 2)
    assert agenda.mentions(None) == {}


def test_an_unchanging_wait_is_looked_at_ever_less_often():
    agenda, times = looked({A: Verdict(pending="pods")}), [0]
    for _ in range(15):
        times.append(look_next(agenda, times[-1], Verdict(pending="pods")))
    assert times[1] == 1
    assert times[-1] - times[-2] == LONGEST_WAIT


def test_clusters_with_members_go_before_paused_ones():
    agenda = looked({A: work(A), B: work(B), C: work(C, has_members=True)})
    assert started(agenda, 0) == [C, A]
    assert started(agenda, 1) == []
    agenda.end_run("c", 2)
    assert started(agenda, 2) == [B]


def test_a_run_ends_only_after_its_mark_was_seen():
    agenda = looked({A: work(A)})
    started(agenda, 0)
    agenda.note_mark(A, "a", 1, marked=False)
    assert agenda.start_looks(5) == []
    agenda.note_mark(A, "a", 5, marked=True)
    agenda.note_mark(A, "a", 6, marked=False)
    assert agenda.start_looks(6) == [A]


def test_a_run_that_never_ends_gives_up_its_place():
    agenda = looked({A: work(A), B: work(B)}, workers=1)
    assert started(agenda, 0) == [A]
    assert agenda.start_looks(RUN_LIMIT) == [A]
    assert started(agenda, RUN_LIMIT) == [B]


def test_work_that_keeps_failing_backs_off_but_new_work_does_not():
    agenda, now, runs = looked({A: work(A)}), 0, []
    for _ in range(10):
        now = now if not runs else agenda.next_moment(now)
        assert started(agenda, now) == [A]
        runs.append(now)
        agenda.end_run("a", now)
        now = look_next(agenda, now, work(A))
    assert runs[-1] - runs[-2] >= LONGEST_BACK_OFF
    agenda.wake(A, now)
    now = look_next(agenda, now, work(A, "edited"))
    assert started(agenda, now) == [A]


@given(
    st.lists(
        st.tuples(st.sampled_from(["wake", "work", "rest", "end"]), st.sampled_from([A, B, C]))
    )
)
def test_runs_never_exceed_the_workers_or_overlap_a_look(steps):
    agenda, looking, running = Agenda(workers=2, resync=600), set(), set()
    for now, (step, key) in enumerate(steps):
        if step == "wake":
            agenda.wake(key, now)
        elif step == "end":
            agenda.end_run(key.name, now)
            running.discard(key)
        elif key in looking:
            agenda.end_look(key, work(key, now) if step == "work" else Verdict(), now)
            looking.remove(key)
        for busy, begun in ((running, started(agenda, now)), (looking, agenda.start_looks(now))):
            assert (running | looking).isdisjoint(begun)
            busy.update(begun)
        assert len(running) <= 2


@given(st.lists(st.floats(0.0001, 0.05), max_size=1000))
def test_the_pulse_of_any_number_of_clusters_takes_at_most_half_a_percent_of_a_core(costs):
    assert sum(costs) / pulse_gap(costs) <= 0.00501
    assert len(costs) / note_gap(len(costs)) <= 0.5


def test_the_pulse_of_a_few_clusters_is_taken_every_five_seconds():
    assert pulse_gap([0.004] * 5) == 5
