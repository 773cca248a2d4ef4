"""Commands, each with its files before and after."""

from dataclasses import dataclass, field
from pathlib import Path

Files = dict[str, str]

HEADER = "id,name\n"
LONG = HEADER + "0,old\n" * 20_000
COMMON = {
    "rows.structure": "format csv\nrows list { row 0..* { id int64; name string } }\n",
    "copy.map": "input rows\noutput rows\n*\n",
    "split.map": "input rows\noutput out as xml\nodd/row for row where id % 2 == 1 { * }\n"
    "even/row for row otherwise { * }\n",
    "single.map": "input rows\noutput out as xml\nrow for row { id = id }\n",
    "two.csv": HEADER + "1,a\n2,b\n",
}


@dataclass
class Scene:
    command: str
    before: Files
    changed: Files
    gone: set[str] = field(default_factory=set)
    between: dict[str, list[str]] = field(default_factory=dict)  # what a file holds after some of a job's steps

    @property
    def words(self) -> list[str]:
        return self.command.split()

    @property
    def old(self) -> Files:
        return COMMON | self.before

    @property
    def new(self) -> Files:
        return {name: text for name, text in (self.old | self.changed).items() if name not in self.gone}

    def build(self, folder: Path) -> Path:
        (folder / "tmp").mkdir(parents=True)
        for name, text in self.old.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text)
        return folder


def files_in(folder: Path) -> Files:
    return {str(path.relative_to(folder)): path.read_text() for path in folder.rglob("*") if path.is_file()}


def inbox(count: int, source: str) -> Scene:
    rows = {f"{n:03}.csv": f"{n},a\n" for n in range(count)}
    added = list(rows.values())
    steps = f'run copy {{ from {source}; to "out/all.csv" append }}\nmove $file to "done/now/"'
    return Scene(
        "run inbox.job",
        {"inbox.job": f'each $file in "in/*.csv" {{\n{steps}\n}}\n', "out/all.csv": LONG}
        | {f"in/{name}": HEADER + row for name, row in rows.items()},
        {"out/all.csv": LONG + "".join(added)} | {f"done/now/{name}": HEADER + row for name, row in rows.items()},
        {f"in/{name}" for name in rows},
        {"out/all.csv": [LONG + "".join(added[:n]) for n in range(count)]},
    )


SPLIT = "run split.map two.csv -o odd=out/odd.csv -o even=out/new/even.csv"
RUNS = {
    "replace": Scene(
        SPLIT, {"out/odd.csv": "old\n"}, {"out/odd.csv": HEADER + "1,a\n", "out/new/even.csv": HEADER + "2,b\n"}
    ),
    "append": Scene(
        SPLIT + " --append",
        {"out/odd.csv": LONG},
        {"out/odd.csv": LONG + "1,a\n", "out/new/even.csv": HEADER + "2,b\n"},
    ),
    "series": Scene(
        "run single.map two.csv -o row=out/{id}/row.csv",
        {"out/1/row.csv": "old\n"},
        {"out/1/row.csv": "id\n1\n", "out/2/row.csv": "id\n2\n"},
    ),
}
# The first turn runs by itself and the other two together.
JOB = inbox(3, "$file")
