"""Write the default pool of names, from Faker's lists. Running this again may change every generated world."""

import json
from pathlib import Path

from past_env.tasks.cast import names

LOCALES = ("de_DE", "en_GB", "en_IN", "en_US", "es_ES", "fr_FR", "it_IT", "pt_BR", "sv_SE", "yo_NG")


def main() -> None:
    lists = [names.from_faker(locale, most=24) for locale in LOCALES]
    pool = {part: sorted({name for found in lists for name in found[part]}) for part in names.Pool._fields}
    Path(names.__file__).with_suffix(".json").write_text(json.dumps(pool, ensure_ascii=False) + "\n", "utf-8")


if __name__ == "__main__":
    main()
