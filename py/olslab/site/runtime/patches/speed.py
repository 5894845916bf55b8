"""Changes that make a library quicker to import, by putting work off until it is needed.

Each keeps the file's line numbers. docs/performance.md gives what each gains.
"""

_DEFER = "from olslab.standins.deferred import Deferred"
_PARSING = "Group, Optional, ParseException, Regex, StringEnd, Suppress, ZeroOrMore, one_of"


def _put_off(statement: str, name: str, module: str = "") -> tuple[str, str]:
    """Replaces a line that imports a module with one that waits until `name` is used."""
    return f"{statement}\n", f'{_DEFER}; {name} = Deferred("{module or name}")\n'


GROUPS: dict[str, dict[str, list[tuple[str, str]]]] = {
    # Pillow is for image files, and a figure goes straight to a canvas.
    "Pillow": {
        "matplotlib/colors.py": [
            _put_off("from PIL import Image", "Image", "PIL.Image"),
            ("scale, _image\n", 'scale; _image = Deferred("matplotlib._image")\n'),
            (
                "from PIL.PngImagePlugin import PngInfo\n",
                'PngInfo = lambda: Deferred("PIL.PngImagePlugin").PngInfo()\n',
            ),
        ],
        "matplotlib/image.py": [
            (
                "import PIL.Image\nimport PIL.PngImagePlugin\n",
                f'{_DEFER}\nPIL = Deferred("PIL", "PIL.PngImagePlugin")\n',
            ),
        ],
    },
    # The page's own plots use only the renderer, and none of the artists or tools.
    "artists": {
        "matplotlib/backend_bases.py": [
            ("_docstring, text,\n", "_docstring,\n"),
            ("transforms, widgets, is_interactive", "transforms, is_interactive"),
            (
                "from matplotlib._pylab_helpers import Gcf\n",
                f"from matplotlib._pylab_helpers import Gcf; {_DEFER}; "
                'widgets, text = Deferred("matplotlib.widgets"), Deferred("matplotlib.text")\n',
            ),
            ("        self._text2path = text.TextToPath()\n", "\n"),
            (
                "        self._rasterizing = False\n\n",
                "        self._rasterizing = False\n"
                "    _text2path = functools.cached_property(lambda self: text.TextToPath())\n",
            ),
            _put_off(
                "from matplotlib.texmanager import TexManager", "tex", "matplotlib.texmanager"
            ),
            ("= TexManager()", "= tex.TexManager()"),
            _put_off(
                "from matplotlib.layout_engine import ConstrainedLayoutEngine",
                "engines",
                "matplotlib.layout_engine",
            ),
            (", ConstrainedLayoutEngine)", ", engines.ConstrainedLayoutEngine)"),
        ],
        "matplotlib/backend_managers.py": [
            ("cbook, widgets\n", f'cbook; {_DEFER}; widgets = Deferred("matplotlib.widgets")\n')
        ],
    },
    # Colour maps are made when they are first asked for.
    "colour maps": {
        "matplotlib/__init__.py": [
            (
                "class __getattr__:\n",
                """\
class __getattr__:
    cm = property(lambda self: importlib.import_module("matplotlib.cm"))
    artist = property(lambda self: importlib.import_module("matplotlib.artist"))
    colorizer = property(lambda self: importlib.import_module("matplotlib.colorizer"))
    ft2font = property(lambda self: importlib.import_module("matplotlib.ft2font"))
    colormaps = property(lambda self: self.cm._colormaps)
    multivar_colormaps = property(lambda self: self.cm._multivar_colormaps)
    bivar_colormaps = property(lambda self: self.cm._bivar_colormaps)
""",
            ),
            *(
                (f"from matplotlib.cm import _{name} as {name}  # noqa: E402\n", "\n")
                for name in ("colormaps", "multivar_colormaps", "bivar_colormaps")
            ),
        ],
    },
    # The versions are pinned, and checking them would import every dependency.
    "versions": {
        "matplotlib/__init__.py": [
            ("\n_check_versions()\n", "\n\n"),
            (
                "from packaging.version import parse as parse_version\n",
                f'{_DEFER}; parse_version = lambda v: Deferred("packaging.version").parse(v)\n',
            ),
        ],
    },
    # Importing the artists writes docstrings that come out the same every time.
    "docstrings": {
        "matplotlib/artist.py": [
            ("\n_XYPair = ", "from olslab.standins.deferred import remembered\n_XYPair = "),
            (
                "ArtistInspector(cls).get_setters()",
                'remembered("setters", cls, lambda c: ArtistInspector(c).get_setters())',
            ),
            ("+ kwdoc(cls))", '+ remembered("set", cls, kwdoc))'),
        ],
        "matplotlib/_docstring.py": [
            (
                "return self.setdefault(key, kwdoc(cls))",
                (
                    "from olslab.standins.deferred import remembered; return self.setdefault(key, "
                    'remembered("kwdoc", cls, kwdoc))'
                ),
            ),
        ],
    },
    # pyparsing, which brings unittest with it, is for mathematics and elaborate font names.
    "pyparsing": {
        "matplotlib/_fontconfig_pattern.py": [
            (f"from pyparsing import (\n    {_PARSING})\n", "\n\n"),
            (
                "def _make_fontconfig_parser():\n",
                f"def _make_fontconfig_parser():\n    from pyparsing import {_PARSING}\n",
            ),
            (
                "    parser = _make_fontconfig_parser()\n",
                """\
    if re.fullmatch("[a-z]+(:italic)?(:bold)?", pattern):
        family, *styles = pattern.split(":")
        return {"family": [family], **{k: [v] for k, v in map(_CONSTANTS.get, styles)}}
    from pyparsing import ParseException
    parser = _make_fontconfig_parser()
""",
            ),
        ],
        "matplotlib/mathtext.py": [
            (
                "from matplotlib import _api, _mathtext\n",
                (
                    f"from matplotlib import _api; {_DEFER}; _mathtext = "
                    'Deferred("matplotlib._mathtext")\n'
                ),
            ),
            (
                (
                    "from ._mathtext import (  # noqa: F401, reexported API\n    RasterParse, "
                    "VectorParse, get_unicode_index)\n"
                ),
                """\
def __getattr__(name):
    if name in ("RasterParse", "VectorParse", "get_unicode_index"):
        return getattr(_mathtext, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
""",
            ),
            ("get_unicode_index.__module__ = __name__\n", "\n"),
            ("_font_type_mapping = {", "_font_type_mapping = property(lambda self: {"),
            ("_mathtext.UnicodeFonts,\n    }", "_mathtext.UnicodeFonts,\n    })"),
        ],
    },
    # pandas asks for UTC as it is imported, which would unpack every time zone in the world.
    "time zones": {
        "dateutil/tz/tz.py": [
            (
                "tz = get_zonefile_instance().get(name)",
                'tz = UTC if name == "UTC" else get_zonefile_instance().get(name)',
            )
        ],
    },
    # Naming a text's language would download 0.6 MB of models, even for plain ASCII.
    "languages": {
        "chardet/pipeline/language.py": [
            ("    data = data[:_LANG_SCORE_MAX_BYTES]\n", "    return results\n")
        ],
    },
    # seaborn only wants to know whether it is there.
    "statsmodels for seaborn": {
        "seaborn/regression.py": [
            (
                "    import statsmodels\n    assert statsmodels\n    _has_statsmodels = True\n",
                "    from importlib.util import find_spec\n\n"
                "    _has_statsmodels = bool(find_spec('statsmodels'))\n",
            )
        ],
    },
    # SciPy would import NumPy's Fortran wrapper, and rewrite docstrings to tell of GPU libraries.
    "array API": {
        "scipy/_external/array_api_compat/_internal.py": [
            (
                'exec(f"from {mod.__name__} import *", objs)',
                'objs = {n: getattr(mod, n) for n in getattr(mod, "__all__", ()) if n != "f2py"}',
            ),
            ('if not n.startswith("_") and', 'if not n.startswith("_") and n != "f2py" and'),
        ],
        "scipy/_lib/_array_api.py": [("        doc = FunctionDoc(f)\n", "        return f\n")],
    },
    # Nothing uses this import, and here it would download pandas.
    "pandas for sklearn": {
        "sklearn/utils/fixes.py": [
            ("try:\n    import pandas as pd\nexcept ImportError:\n    pd = None\n", "\n" * 4)
        ],
    },
}
