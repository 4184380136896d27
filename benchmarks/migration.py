"""Migrating long scripts."""

import sys
from functools import partial
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.timing import command_cost, publish, seconds_text, timed
from pyref.migrate.migration import translate
from pyref.migrate.options import Options

METHOD = """Synthetic scripts, in which ten lines that split data, fit a model and score it repeat
under new names. Every statement is translated. The library's time includes ruff; the command's adds
starting Python, writing the file and the report. Growth is the library's time for a line, over that
at 1,000 lines."""

BLOCKS = {
    "R": """# Site NN
soilNN <- data.frame(depth = runif(50), water = runif(50), Cu = rnorm(50))
rowsNN <- createDataPartition(soilNN$Cu, p = 0.8, list = FALSE)
fitNN <- train(Cu ~ ., data = soilNN[rowsNN, ], method = "rf", tuneLength = 2)
errorNN <- predict(fitNN, soilNN[-rowsNN, ]) - soilNN$Cu[-rowsNN]
totalNN <- 0
for (i in 1:5) {
  if (errorNN[i] > 0) totalNN <- totalNN + errorNN[i]^2
}
print(sqrt(mean(errorNN^2)))
""",
    "m": """% Site NN
xNN = rand(3, 50); orderNN = randperm(50);
tNN = sum(xNN) + 2 * xNN(1, :);
netNN = train(fitnet(5), xNN(:, orderNN(1:40)), tNN(orderNN(1:40)));
errorNN = netNN(xNN(:, orderNN(41:end))) - tNN(orderNN(41:end));
totalNN = 0;
for k = 1:5
  if errorNN(k) > 0, totalNN = totalNN + errorNN(k)^2; end
end
disp(sqrt(mean(errorNN.^2)))
""",
}
SIZES = (1_000, 3_000, 10_000)


def script_of(suffix, lines):
    return "".join(BLOCKS[suffix].replace("NN", str(number)) for number in range(lines // 10))


def measure(suffix, lines, folder):
    script, text = folder / f"long.{suffix}", script_of(suffix, lines)
    script.write_text(text)
    library, translation = timed(partial(translate, text, Options(script, folder / "long.py")))
    if not translation.is_whole:
        raise SystemExit(f"{script.name} has unsupported statements, so its time says little.")
    command = [sys.executable, "-m", "pyref", "migrate", script, "--out", folder / "report"]
    return library, *sorted(command_cost(command) for _ in range(3))[1]


def main():
    rows = []
    for suffix, language in (("R", "R"), ("m", "MATLAB")):
        with TemporaryDirectory() as scratch:
            costs = {lines: measure(suffix, lines, Path(scratch)) for lines in SIZES}
        for lines, (library, command, megabytes) in costs.items():
            rows.append(
                {
                    "Language": language,
                    "Lines": f"{lines:,}",
                    "Library": seconds_text(library),
                    "Command": seconds_text(command),
                    "Growth": f"{library / lines / (costs[SIZES[0]][0] / SIZES[0]):.2f}",
                    "Peak memory": f"{megabytes:.0f} MB",
                }
            )
    versions = {name: version(name) for name in ("lark", "tree-sitter-matlab", "ruff")}
    publish("migration", "Speed of migration", METHOD, rows, versions)
