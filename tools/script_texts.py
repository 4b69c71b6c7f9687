"""The shell scripts as Python modules, since Ansible ships no other file to a remote host."""

from __future__ import annotations

import re
from pathlib import Path
from textwrap import indent

_HEAD = '''"""The files of scripts/. Written by `make generate`: do not edit."""
'''
_SOURCE = re.compile(r"^( *)\. (\S+\.sh)\n", re.MULTILINE)
_COMMENT = re.compile(r"^ *# .*\n", re.MULTILINE)


def files(root: Path) -> dict[str, str]:
    scripts = sorted(root.glob("plugins/module_utils/**/scripts/*.sh"))
    parts = {
        (script.parent / name).resolve()
        for script in scripts
        for _indent, name in _SOURCE.findall(script.read_text())
    }
    modules: dict[str, str] = {}
    for script in (script for script in scripts if script.resolve() not in parts):
        module = str(script.parent.with_name("script_texts.py").relative_to(root))
        constant = f'\n{script.stem.upper()} = r"""{_text(script)}"""\n'
        modules[module] = modules.get(module, _HEAD) + constant
    return modules


def _text(script: Path) -> str:
    """Without comments, and with the files that it reads in."""
    code = _COMMENT.sub("", script.read_text())
    return _SOURCE.sub(lambda line: indent(_text(script.parent / line[2]), line[1]), code)
