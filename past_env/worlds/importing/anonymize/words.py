"""Which words of the real names are swapped in running text, and for what.

A person's name is swapped word by word. If one of its words is also an ordinary word, such as Mark or Baker, that word
is swapped only where it has a capital or stands in the whole name. A service's name, such as "IT Service Desk", is
swapped where it stands whole, and its ordinary words stay.
"""

import re
import unicodedata
from collections.abc import Iterator
from itertools import count, permutations

from past_env.core.rng import Stream
from past_env.tasks.cast.names import pool
from past_env.worlds.importing import vocabulary
from past_env.worlds.importing.names import split_notes
from past_env.worlds.importing.vocabulary import SERVICE_WORDS, folded, is_ordinary, known_names

_UNSPACED = "\u0e01-\u0eff\u1000-\u109f\u1780-\u17d3\u3005\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7a3\uf900-\ufad9"
"""Scripts in which a name runs into the words around it: Thai, Lao, Burmese, Khmer, Japanese, Chinese and Korean."""
_MARKS = "".join(chr(code) for code in range(0x300, 0x2100) if unicodedata.category(chr(code)).startswith("M"))
_WORD = re.compile(rf"[{_UNSPACED}]+|[^\W\d_{_UNSPACED}](?:[^\W\d_{_UNSPACED}]|[{_MARKS}])*")
_IS_UNSPACED = re.compile(f"[{_UNSPACED}]")
_HUMP = re.compile(r"(?<=[a-zà-ÿ])(?=[A-ZÀ-Þ])|(?<=[A-Z])(?=[A-Z][a-zà-ÿ])|(?<=^n)(?=[^\x00-\x7f])")
"""Where two words are written as one: IlkaBrandt, IBrandt, or an escaped line end before a name."""
_BETWEEN_NAMES = re.compile(r"[\s,._'\u2019+-]{0,3}")
_SPELLED_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})
_SERVICE_LANGUAGES = ("en", "de", "fr", "es")
"""The dictionaries for a service's name. They hold family names too, so a person's is looked up in English only."""
_QUESTION = re.compile(r"(?:Will|May|Can|Do) (?:I|you|we|they|he|she|it|this|that|there)\b")


class NameWords:
    """The made-up word for each word of a real name.

    They are dealt out in order of appearance, so that none can be worked back to the real one.
    """

    def __init__(self, people: list[tuple[str, str]]) -> None:
        taken = {folded(word) for name, address in people for word in _WORD.findall(f"{name} {address}")}
        self._first_names, self._last_names = (_supply([name for _, name in part], taken) for part in pool(None))
        self._new: dict[str, str] = {}
        self._in_any_case: set[str] = set()
        self._with_capital: set[str] = set()
        self._whole_names: dict[tuple[str, ...], bool] = {}
        """Each name of several words, and whether it is a person's."""
        self._name_lengths: dict[str, set[int]] = {}
        """How many words the whole names have that begin with a word."""
        self._unspaced_lengths: set[int] = set()
        for name, address in people:
            self._learn_name(name, address)
        for _, address in people:
            self._learn_user_name(address.partition("@")[0])

    def whole_name(self, name: str) -> str:
        """A display name with every word swapped, but for titles, degrees and the ordinary words of a note."""
        words = {folded(word) for word in _name_words(split_notes(name)[0].partition(",")[0])}
        return self.swap(name, always=words)

    def user_name(self, name: str) -> str:
        """The part before the @ that suits the made-up name for this real one."""
        words = _name_words(split_notes(name)[0].partition(",")[0])[:3]
        return ".".join(self._new[folded(word)] for word in words).lower()

    def swap(self, text: str, always: set[str] | None = None) -> str:
        """The text with its names swapped, and any of the folded words in `always` too."""
        words = list(_WORD.finditer(text))
        keys = [folded(word[0]) for word in words]
        in_whole_name = self._places_of_whole_names(text, words, keys)
        pieces = []
        end = 0
        for place, (word, key) in enumerate(zip(words, keys, strict=True)):
            if key in self._new and (place in in_whole_name or key in (always or ())):
                new = self._swapped(word[0])
            elif key in self._with_capital and _is_used_as_word(word):
                continue
            else:
                new = self._word(word[0])
            pieces += [text[end : word.start()], new]
            end = word.end()
        return "".join([*pieces, text[end:]])

    def _places_of_whole_names(self, text: str, words: list[re.Match[str]], keys: list[str]) -> set[int]:
        places: set[int] = set()
        for first, key in enumerate(keys):
            for length in self._name_lengths.get(key, ()):
                is_person = self._whole_names.get(tuple(keys[first : first + length]))
                if is_person is None or first + length > len(words):
                    continue
                span = range(first, first + length)
                adjacent = all(_BETWEEN_NAMES.fullmatch(text, words[n - 1].end(), words[n].start()) for n in span[1:])
                if adjacent and (is_person or not words[span[-1]][0].islower()):
                    places.update(span)
        return places

    def _word(self, word: str) -> str:
        key = folded(word)
        if key in self._in_any_case or (key in self._with_capital and not word.islower()):
            return self._swapped(word)
        if _IS_UNSPACED.match(word):
            return self._unspaced(word)
        if key.endswith("s") and key[:-1] in self._in_any_case and word[0].isupper() and not is_ordinary(key):
            return self._swapped(word[:-1]) + "s"  # Ilkas Büro, the Brandts.
        parts = _HUMP.split(word)
        if len(parts) > 1:
            return "".join(self._swapped(part) if folded(part) in self._in_any_case else part for part in parts)
        return word

    def _swapped(self, word: str) -> str:
        new = self._new[folded(word)]
        return new.lower() if word.islower() else new

    def _unspaced(self, run: str) -> str:
        """Swap the names within a run of letters that has no spaces, the longest first."""
        pieces = []
        start = 0
        lengths = sorted(self._unspaced_lengths, reverse=True)
        while start < len(run):
            candidates = (run[start : start + length] for length in lengths)
            name = next((found for found in candidates if folded(found) in self._in_any_case), "")
            pieces.append(self._swapped(name) if name else run[start])
            start += len(name) or 1
        return "".join(pieces)

    def _learn_name(self, name: str, address: str) -> None:
        bare, notes = split_notes(name)
        bare, _, after_comma = bare.partition(",")
        self._learn_words(_name_words(bare), address)
        # A note may name someone else: "Tracker (Ole Finck)", "Ilka Brandt on behalf of Ole Finck".
        for note in re.split(r"[()\[\]|,]|\b(?:via|on behalf of)\b", f"{after_comma},{notes}"):
            self._learn_words(_name_words(note), "", is_note=True)

    def _learn_words(self, words: list[str], address: str, is_note: bool = False) -> None:
        keys = [folded(word) for word in words]
        is_person = _is_person(keys, address, is_note)
        is_service = not is_person and not is_note
        for place, (word, key) in enumerate(zip(words, keys, strict=True)):
            self._deal(key, is_first=place == 0)
            follows_given_name = place > 0 and _is_given_name(keys[place - 1]) and key not in SERVICE_WORDS
            is_particle = key in vocabulary.PARTICLES and len(words) > 2 and word.islower()
            if _IS_UNSPACED.match(word):
                self._learn_unspaced(word, is_whole_name=len(words) == 1)
            elif len(key) > 2 and not is_ordinary(word, _SERVICE_LANGUAGES if is_service else ("en",)):
                self._in_any_case.add(key)
                self._add_spelling(unicodedata.normalize("NFC", word).lower().translate(_SPELLED_OUT), self._new[key])
            elif is_particle or key in SERVICE_WORDS:
                continue
            elif is_person or _is_given_name(key) or follows_given_name:
                self._with_capital.add(key)
        if len(words) < 2 or (is_note and not is_person):
            return
        for order in [keys, *permutations(keys[:4], 2)] if is_person else [keys]:
            self._whole_names[tuple(order)] = is_person
            self._name_lengths.setdefault(order[0], set()).add(len(order))
        if is_person:
            for order in (words, [words[0], words[-1]], words[::-1]):
                self._add_spelling("".join(order), "".join(self._new[folded(word)] for word in order))

    def _learn_unspaced(self, word: str, is_whole_name: bool) -> None:
        """A whole name with no space in it is also learned in halves: the family name, then the given name."""
        parts = [word, word[:-2], word[-2:]] if is_whole_name and len(word) <= 4 else [word]
        for part in parts:
            if len(part) > 1:
                self._deal(folded(part), is_first=True)
                self._in_any_case.add(folded(part))
                self._unspaced_lengths.add(len(part))

    def _learn_user_name(self, user_name: str) -> None:
        """Learn the names in the part of an address before the @, since mara@ may be all that says who Mara is."""
        words = [word for word in _name_words(user_name.partition("+")[0]) if len(word) > 2]
        names = [word for word in words if _is_given_name(folded(word)) or not is_ordinary(word)]
        if names and len(words) <= 3:
            self._learn_words(words if names[0] == words[0] else names, "")

    def _deal(self, key: str, is_first: bool) -> None:
        if key not in self._new:
            self._new[key] = next(self._first_names if is_first else self._last_names)

    def _add_spelling(self, spelling: str, new: str) -> None:
        key = folded(spelling)
        if not is_ordinary(key):
            self._new.setdefault(key, new)
            self._in_any_case.add(key)
            if _IS_UNSPACED.match(spelling):
                self._unspaced_lengths.add(len(spelling))


def _name_words(name: str) -> list[str]:
    """The words of a name, without initials, titles and degrees."""
    words = [word for word in _WORD.findall(name) if len(word) > 1 or _IS_UNSPACED.match(word)]
    while words[1:] and folded(words[0]) in vocabulary.TITLES:
        words.pop(0)
    if all(folded(word) in vocabulary.SUFFIXES for word in words):
        return []
    return words[:2] + [word for word in words[2:] if folded(word) not in vocabulary.SUFFIXES]


def _is_given_name(key: str) -> bool:
    return key in known_names("first") and key not in vocabulary.CALENDAR_WORDS and len(key) > 2


def _is_person(keys: list[str], address: str, is_note: bool) -> bool:
    """Whether a name of these folded words is a person's. In doubt it is, since a leak is worse than a swapped word."""
    if not keys or SERVICE_WORDS.intersection(keys):
        return False
    if keys[0] in known_names("first") and (len(keys) > 1 or not is_note):
        return True
    if is_note:
        return len(keys) > 1 and not any(map(is_ordinary, keys))
    if SERVICE_WORDS.intersection(re.findall(r"[a-z]+", address.partition("@")[0])):
        return False
    return any(key in known_names("last") or not is_ordinary(key) for key in keys)


def _is_used_as_word(word: re.Match[str]) -> bool:
    """Whether a capitalised word is plainly not a name here: "Will you come?", "on 5 May"."""
    before = word.string[max(0, word.start() - 6) : word.start()]
    after = word.string[word.end() : word.end() + 2]
    if folded(word[0]) in vocabulary.CALENDAR_WORDS and (
        re.search(r"(\d(\.|st|nd|rd|th)?|\b[io]n) $", before) or re.fullmatch(r" \d", after)
    ):
        return True
    return bool(_QUESTION.match(word.string, word.start())) and not before.rstrip(" ")[-1:].isalpha()


def _supply(names: list[str], taken: set[str]) -> Iterator[str]:
    """Made-up names that nobody in the import has. When they run out, they come round again with a number."""
    shuffled = Stream("anonymize").shuffled([name for name in names if name.isascii()])
    free = [name for name in shuffled if folded(name) not in taken] or ["Person"]
    taken.update(map(folded, free))
    for turn in count(1):
        for name in free:
            yield name if turn == 1 else f"{name}{turn}"
