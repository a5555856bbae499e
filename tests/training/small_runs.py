"""The shipped recipes, shrunk until a run on the tiny stand-in takes a second or two."""

import json

from flisak_anon.bundle.recipe import Recipe, load_recipe

_SENTENCES = (
    "Wczoraj O|Jan B-nam_liv_person|Nowak I-nam_liv_person|podpisał O|umowę O|numer O|{n} O|. O",
    "Faktura O|{n} O|przyszła O|z O|Torunia B-nam_loc_gpe_city|. O",
    "Nic O|się O|nie O|stało O|od O|{n} O|dni O|. O",
)


def write_real_text(folder, sentences=150):
    """Write a two-column file whose sentences each hold their own number."""
    rows = (_SENTENCES[n % 3].format(n=n).replace("|", "\n") for n in range(sentences))
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "real.iob").write_text("\n \n".join(rows) + "\n", encoding="utf-8")
    return folder


def changed(recipe, changes):
    """Return a recipe with dotted keys set to other values."""
    content = recipe.model_dump(mode="json")
    for dotted, value in changes.items():
        *tables, key = dotted.split(".")
        table = content
        for name in tables:
            table = table[name]
        table[key] = value
    return Recipe.parse(content, "the test's recipe")


def small(name, changes=None):
    """Return a shipped training recipe on `write_real_text` and a few mails with Faker's names."""
    real = {
        "title": "Real text",
        "use": "training",
        "editions": [{"name": "1", "path": "real.iob"}],
    }
    shrinking = {
        "data.kpwr-train": real,
        "training.mail.count": 12,
        "training.mail.names": None,
        "training.validation_mail.count": 3,
        "training.validation_mail.names": None,
        "training.window": 96,
        "training.overlap": 16,
        "training.schedule.epochs": 0.5,
        "training.schedule.batch_size": 8,
        "training.schedule.learning_rate": 3e-3,
        "training.schedule.bf16": False,
        "training.schedule.save_every": 3,
        "training.selection.every": 4,
        "training.selection.largest_f1_drop": None,
        "training.selection.lowest_f1": None,
    }
    if name == "open":
        replay = {"source": "kpwr-train", "repeats": 2, "swapped_copies": 2}
        generated = {"split": "validation", "count": 3}
        tables = {"replay": replay, "sources": [], "validation": [], "validation_mail": generated}
        # Before the keys inside them. The profile `office` takes seconds to load its word lists.
        tables["mail.profile"] = "extended"
        shrinking = {f"training.{key}": value for key, value in tables.items()} | shrinking
    return changed(load_recipe(name), shrinking | (changes or {}))


def write_recipe(recipe, path):
    """Write a recipe as TOML."""

    def spell(value):
        if isinstance(value, dict):
            return "{" + ", ".join(f'"{key}" = {spell(one)}' for key, one in value.items()) + "}"
        if isinstance(value, list):
            return "[" + ", ".join(map(spell, value)) + "]"
        return json.dumps(value, ensure_ascii=False)

    content = recipe.model_dump(mode="json", exclude_none=True)
    path.write_text("".join(f"{key} = {spell(value)}\n" for key, value in content.items()), "utf-8")
    return path
