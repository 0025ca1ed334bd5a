"""Give each newly marked string an empty entry in the catalog, and drop entries not in use."""

import ast
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.pofile import read_po, write_po

ROOT = Path(__file__).parents[1]
CATALOG_PATH = ROOT / "resources" / "locale" / "zh_CN.po"
HEADER = r"""# Simplified Chinese for Perceptron Lab. The translation is model-made.
msgid ""
msgstr ""
"Language: zh_CN\n"
"Content-Type: text/plain; charset=utf-8\n"
"Plural-Forms: nplurals=1; plural=0;\n"

"""


def extract_messages() -> Catalog:
    """Return a catalog of every string literal passed to `_`, `N_` or `ngettext`."""
    catalog = Catalog(locale="zh_CN")
    for path in sorted((ROOT / "perceptron_gui").rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            match node:
                case ast.Call(ast.Name("_" | "N_"), [ast.Constant(str(text))]):
                    catalog.add(text, "")
                case ast.Call(
                    ast.Name("ngettext"),
                    [ast.Constant(str(singular)), ast.Constant(str(plural)), _],
                ):
                    catalog.add((singular, plural), ("",))
    return catalog


def read_catalog() -> Catalog:
    with CATALOG_PATH.open("rb") as file:
        return read_po(file)


def write_catalog(catalog: Catalog) -> None:
    """Write sorted entries without dates, locations or wrapping, to avoid merge conflicts."""
    for message in catalog:
        message.flags.clear()
    with CATALOG_PATH.open("wb") as file:
        file.write(HEADER.encode())
        write_po(file, catalog, width=0, no_location=True, omit_header=True, sort_output=True)


def main() -> None:
    old, new = read_catalog(), extract_messages()
    for message in filter(lambda message: message.id, new):
        existing = old.get(message.id)
        if existing and existing.pluralizable == message.pluralizable:
            message.string = existing.string
        if not any(message.string or ""):
            print(f"To translate: {message.id!r}")
    write_catalog(new)


if __name__ == "__main__":
    main()
