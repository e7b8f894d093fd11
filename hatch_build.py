"""Compiles the batch kernel into the wheel. If that fails, the package uses numpy instead."""

import shutil
import tempfile
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from setuptools import Distribution, Extension

FOLDER = Path("baccarat_odds", "engine", "batch")


class KernelHook(BuildHookInterface):
    def initialize(self, version, build_data):
        self.scratch = tempfile.mkdtemp()
        kernel = self.compiled()
        if kernel is None:
            self.app.display_warning("The kernel was not compiled, so numpy will do its work.")
        elif version == "editable":
            (FOLDER / kernel.name).unlink(missing_ok=True)  # a running process may have it open
            shutil.copy(kernel, FOLDER)
        else:
            # Hatch knows the tags that installers accept, such as macosx_14_0 for macOS 14.2.
            *_, platform = self.build_config.builder.get_best_matching_tag().split("-")
            build_data.update(pure_python=False, tag=f"cp311-abi3-{platform}")
            build_data["force_include"][str(kernel)] = (FOLDER / kernel.name).as_posix()

    def finalize(self, version, build_data, artifact_path):
        shutil.rmtree(self.scratch)

    def compiled(self):
        kernel = Extension(
            "_kernel",
            [str(FOLDER / "_kernel.c")],
            extra_compile_args=["-O3", "-fno-fast-math", "-ffp-contract=fast"],
            py_limited_api=True,
            optional=True,
        )
        command = Distribution({"ext_modules": [kernel]}).get_command_obj("build_ext")
        command.build_lib = command.build_temp = self.scratch
        command.ensure_finalized()
        command.run()
        path = Path(command.get_ext_fullpath(kernel.name))
        return path if path.exists() else None
