"""The user's own command, changed to run on other input and under other settings."""

import gzip
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from tempfile import mkdtemp

from ...config import MIB, Config
from ...files.inputs import InputFile
from ...streaming.properties import Properties

REPLACED = ("-D", "-jobconf", "-input", "-output", "-numReduceTasks", "-partitioner")


def command_for(options: Namespace, files: Sequence[InputFile], config: Config) -> list[str]:
    """The files are written to a new temporary folder, which stays behind."""
    folder, command = Path(mkdtemp(prefix="combiner-check-")), ["combiner-lab", "streaming"]
    size = sum(len(file.data) for file in files)
    for name, value in Properties(options).with_settings(config, size).items():
        command += ["-D", f"{name}={value}"]
    for flag, values in options.given:
        if flag not in REPLACED:
            command += [flag, *values]
    for number, file in enumerate(files):
        # A mapper may go by its file's name and folder, which two of these can share.
        path = folder.joinpath(str(number), file.path.parent.name if file.path else "", file.name)
        path.parent.mkdir(parents=True)
        path.write_bytes(gzip.compress(file.data) if file.gzipped else file.data)
        command += ["-input", str(path)]
    command += ["-output", str(folder / "out")]
    if config.buffer_bytes % MIB:  # Hadoop's buffer is a whole number of MiB.
        command += ["--buffer-bytes", str(config.buffer_bytes)]
    return command
