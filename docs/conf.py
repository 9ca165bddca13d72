"""The docs site, built with `sphinx-build docs site`. The pages stay plain Markdown, and this file adds the rest."""

import posixpath
import re
from pathlib import Path

import mermaidx
from docutils import nodes
from sphinx.util.docutils import SphinxDirective

import past_env

project = html_title = "past-env"
author = "the past-env authors"
copyright = f"2026 {author}"

extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon", "sphinx_copybutton"]
myst_heading_anchors = 4
myst_fence_as_directive = ["mermaid"]
smartquotes = False  # It would turn the two hyphens of an option into a dash.
default_role = "literal"  # Docstrings put code in single backticks.
autodoc_typehints = "none"  # Most annotations name private types.
autodoc_preserve_defaults = True
autodoc_member_order = "bysource"
autodoc_inherit_docstrings = False  # Gymnasium documents its own methods.
toc_object_entries_show_parents = "hide"
python_maximum_signature_line_length = 80
copybutton_exclude = ".linenos, .gp, .go"

html_theme = "furo"
html_static_path = ["_static"]
html_css_files = ["site.css"]
html_copy_source = False

README = Path(__file__).parents[1] / "README.md"
RELATIVE_LINK = re.compile(r"(?<=\]\()(?!https?:|#)[^)]+")


class Mermaid(SphinxDirective):
    """Draws a diagram when the site is built, so that a reader's browser fetches no script for it."""

    has_content = True

    def run(self) -> list[nodes.Node]:
        svg = mermaidx.render("\n".join(self.content)).svg()
        return [nodes.raw("", f'<div class="diagram">{svg}</div>', format="html")]


def front_page(index: str) -> str:
    """The README down to its "Docs", and then the lists of index.md, each of which is also a group in the sidebar."""
    readme = README.read_text("utf-8").partition("\n## Docs\n")[0]
    parts = [RELATIVE_LINK.sub(lambda link: posixpath.relpath(link[0], "docs"), readme)]
    groups = index.split("\n## ")[1:]
    for group in groups:
        pages = "\n".join(re.findall(r"^- \[.*?\]\((\w[\w/-]*)\.md\)", group, re.MULTILINE))
        parts.append(f"```{{toctree}}\n:hidden:\n:caption: {group.splitlines()[0]}\n\n{pages}\n```")
    # The trees come before the README's first section, or Sphinx would file their pages under a heading.
    return "\n\n".join([*parts[1:], parts[0], *(f"## {group}" for group in groups)])


def api_reference() -> str:
    entries = [
        f".. autoclass:: past_env.{name}\n   :members:"
        if isinstance(getattr(past_env, name), type)
        else f".. autofunction:: past_env.{name}"
        for name in sorted(past_env.__all__, key=str.lower)
    ]
    return "\n```{eval-rst}\n" + "\n\n".join(entries) + "\n```\n"


def complete_page(app, name: str, source: list[str]) -> None:
    if name == "index":
        app.env.note_dependency(str(README))
        source[0] = front_page(source[0])
    elif name == "api":
        source[0] += api_reference()


def setup(app) -> None:
    app.add_directive("mermaid", Mermaid)
    app.connect("source-read", complete_page)
