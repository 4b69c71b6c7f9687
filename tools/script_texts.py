"""The shell scripts as Python modules, since Ansible ships no other file to a remote host."""

from __future__ import annotations

import re
from pathlib import Path

_HEAD = '''"""The files of scripts/. Written by `make generate`: do not edit."""
'''
_SOURCE = re.compile(r"^source (\w+\.sh)\n", re.MULTILINE)
_COMMENT = re.compile(r"^ *# .*\n", re.MULTILINE)


def files(root: Path) -> dict[str, str]:
    folders = sorted(root.glob("plugins/module_utils/**/scripts"))
    return {str(f.with_name("script_texts.py").relative_to(root)): _module(f) for f in folders}


def _module(folder: Path) -> str:
    texts = {path.name: _COMMENT.sub("", path.read_text()) for path in sorted(folder.glob("*.sh"))}
    sourced = {name for text in texts.values() for name in _SOURCE.findall(text)}
    constants = (
        f'\n{Path(name).stem.upper()} = r"""{_SOURCE.sub(lambda m: texts[m[1]], text)}"""\n'
        for name, text in texts.items()
        if name not in sourced
    )
    return _HEAD + "".join(constants)
