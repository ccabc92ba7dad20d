"""Ordinary slips at the command line are named, and never pass for success."""

import pytest

from faultsift.commands.main import command_line
from faultsift.model.errors import FaultsiftError
from tests.support.sifting import fault


@pytest.fixture
def call(bench, capsys):
    bench.send(fault(0, event_id="f-1"), fault(1))

    def printed(*words, home=bench.home.path):
        command_line()([*map(str, words), "--home", str(home)], exit_on_error=False)
        return "".join(capsys.readouterr())

    return printed


def test_a_check_fails_on_a_home_that_does_not_exist(call, tmp_path):
    with pytest.raises(FaultsiftError, match="no Faultsift home"):
        call("slo", "--check", home=tmp_path / "typo")
    assert not (tmp_path / "typo").exists()


def test_a_mistyped_silence(call):
    assert "Warning" not in call("silence", "add", "--service", "orders", "--for", "1h")
    assert "Did you mean 'orders'" in call("silence", "add", "--service", "ordres", "--for", "1h")
    with pytest.raises(FaultsiftError, match=r"Did you mean 'http\.unavailable'"):
        call("silence", "add", "--class", "http.unavailble", "--for", "1h")


def test_an_owner_whose_tracker_is_not_in_the_settings(call, bench, tmp_path):
    (bench.home.path / "settings.yaml").write_text("notifiers: {mail: '${NOT_SET_HERE}'}")
    (policy := tmp_path / "policy.yaml").write_text("owners: {a: {tracker: jirra, notify: mail}}")
    printed = call("policy", "apply", policy)
    assert "uses 'jirra'" in printed
    assert "mail" not in printed


def test_a_period_without_faults(call, tmp_path):
    assert "--until 2025-03-04" in call("retries")
    assert "for each of 2 faults" in call("retries", "--until", "2025-03-04")
    (policy := tmp_path / "policy.yaml").write_text("{}")
    assert "no faults to replay" in call("policy", "backtest", policy, "--since", "30d")


def test_an_incident_s_id_stands_for_its_first_fault(call):
    assert "It opened INC-1" in call("why", "INC-1")


def test_a_rejected_suggestion_says_so(call):
    name = call("suggest").split()[-1]
    call("suggest", "reject", name)
    with pytest.raises(FaultsiftError, match="was rejected"):
        call("suggest", "show", name)
