"""Hatchling build hook that compiles the translation catalog into the wheel."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class CatalogBuildHook(BuildHookInterface):  # type: ignore[misc]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._directory = TemporaryDirectory()
        if version == "editable":  # the .po file can change after installation: see `i18n`
            build_data["dependencies"].append("babel>=2.19")
            return
        source = Path(self.root, "resources", "locale", "zh_CN.po")
        output = Path(self._directory.name, "zh_CN.mo")
        with source.open("rb") as source_file, output.open("wb") as output_file:
            write_mo(output_file, read_po(source_file))
        build_data["force_include"][str(output)] = "perceptron_gui/bundled/locale/zh_CN.mo"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._directory.cleanup()
