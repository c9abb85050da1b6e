"""`pytest --ascert-target=T` runs the suite as tests. Without it nothing else is loaded."""

from typing import Any

import pytest

_SUITE = "ascert.conformance.plugin.items"


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("ascert")
    group.addoption("--ascert-target", metavar="T", help="run the ascert suite against this device")
    group.addoption("--ascert-level", choices=["functional", "diagnostic"], default="diagnostic")
    group.addoption(
        "--ascert-tier",
        choices=["smoke", "standard", "full", "none"],
        default="standard",
        help="none: only your own tests, with the `ascert` fixture",
    )
    group.addoption(
        "--ascert-profile", choices=["full", "loop", "ctrl", "cast", "silicon"], default="full"
    )
    group.addoption("--ascert-only", action="append", default=[], metavar="GLOB")
    group.addoption("--ascert-exclude", action="append", default=[], metavar="GLOB")
    group.addoption("--ascert-require", action="append", default=[], metavar="EXTENSION")
    group.addoption("--ascert-reading", action="append", default=[], metavar="POINT=READING")
    group.addoption("--ascert-edition", metavar="NAME")
    group.addoption("--ascert-timeout", type=float, metavar="S")
    group.addoption("--ascert-spec", metavar="DIR")
    group.addoption("--ascert-lang", choices=["en", "zh"])


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("ascert_target") is not None:
        from ascert.conformance.plugin.items import SuitePlugin

        config.pluginmanager.register(SuitePlugin(config), _SUITE)


@pytest.fixture(scope="session")
def ascert(pytestconfig: pytest.Config) -> Any:
    """The judge and the device of --ascert-target: `ascert.check(steps)`."""
    plugin = pytestconfig.pluginmanager.get_plugin(_SUITE)
    if plugin is None:
        pytest.skip("no --ascert-target")
    return plugin.tester


@pytest.fixture(scope="session")
def ascert_judge() -> Any:
    """`ascert_judge(steps, replies)`: None if the replies are right, else the failure."""
    from ascert.conformance.judging.judge import judge

    return judge
