"""The soak run's options, and its closing table."""


def pytest_addoption(parser):
    parser.addoption("--seeds", default="1 2 3 4 5", help="one run for each of these numbers")
    parser.addoption("--minutes", type=float, default=12, help="how long each run makes faults")


def pytest_generate_tests(metafunc):
    metafunc.parametrize("seed", list(map(int, metafunc.config.getoption("seeds").split())))


def pytest_terminal_summary(terminalreporter):
    terminalreporter.section("soak")
    for report in (*terminalreporter.getreports("passed"), *terminalreporter.getreports("failed")):
        for _name, line in report.user_properties:
            terminalreporter.write_line(line)
