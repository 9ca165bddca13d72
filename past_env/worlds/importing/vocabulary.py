"""Word lists that tell people's names from ordinary words. The large ones are loaded when first needed."""

import re
import unicodedata
from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from faker.providers import person
from spellchecker import SpellChecker

_PLAIN_LETTERS = {ord(a): b for a, b in zip("\u0131øłđ", "iold", strict=True)} | dict.fromkeys(range(0x300, 0x370))


def folded(word: str) -> str:
    """The word in small letters and without accents, so that Jörg, JÖRG and Jorg compare equal."""
    return word.lower() if word.isascii() else unicodedata.normalize("NFKD", word.casefold()).translate(_PLAIN_LETTERS)


def word_set(text: str) -> frozenset[str]:
    """The folded words of a text."""
    return frozenset(folded(text).split())


TITLES = word_set("dr prof professor mr mrs ms miss mx sir dame rev herr frau mme mlle sra dott ing dipl mag med")
SUFFIXES = word_set(
    "jr sr ii iii iv esq phd md mba cpa cfa cfp pmp msc bsc llm llb jd dds dvm rn pe ceng mph cissp obe mbe "
    "inc ltd llc llp plc gmbh ag kg corp co bv"
)
PARTICLES = word_set("van von vom zu der den de del della di da dos das du la le ten ter bin ibn al el")
SERVICE_WORDS = word_set(
    "the your our my of for and from via at with by no not it hr info mail email mailer daemon postmaster admin reply "
    "noreply donotreply team support service services desk help helpdesk calendar notification notifications alert "
    "alerts news newsletter digest update updates meeting meetings billing invoice invoices account accounts "
    "accounting sales marketing finance legal payroll security office department group staff system bot customer "
    "customers order orders contact hello all everyone list room conference daily weekly monthly reminder reminders "
    "report reports project engineering operations resources recruiting careers jobs events community manager "
    "director external ext extern guest me user unknown undisclosed recipients "
    "ihr ihre dein deine und für kundenservice kundendienst vertrieb buchhaltung kalender abteilung rechnung kontakt "
    "personal büro votre vos équipe agenda ventes comptabilité equipo soporte servicio ventas calendario servizio "
    "assistenza equipe suporte klantenservice"
)
"""Words that mark a sender as a service or a department. None of them is taken for a person's name."""
CALENDAR_WORDS = word_set(
    "monday tuesday wednesday thursday friday saturday sunday today tomorrow january february march april may june "
    "july august september october november december"
)
_NAMES_IN_DAILY_USE = word_set(
    "rose frank pat sue rob ray dawn joy faith grace chase drew miles penny sunny autumn jack chuck nick don amber "
    "ruby pearl ivy holly lily iris olive violet hazel ginger sage reed lane banks fields woods waters wells bell "
    "baker butler carpenter porter hunter fisher fox wolf swift sharp bush ward bond booth burns cross day dean guy "
    "max min per sun mon jan mar jun an do he so to in on or as be us"
)


@cache
def known_names(part: str) -> frozenset[str]:
    """The `first` or `last` names that Faker knows, in all of its locales."""
    names: set[str] = set()
    for locale in iter_modules(person.__path__):
        for attribute, found in vars(import_module(f"{person.__name__}.{locale.name}").Provider).items():
            if re.search(rf"{part}_(romanized_)?names", attribute) and isinstance(found, tuple | list | dict):
                names.update(folded(name) for name in found if isinstance(name, str))
    return frozenset(names - SERVICE_WORDS)


@cache
def _common_words() -> frozenset[str]:
    """The most common English, German and French words. Some are names too, such as will and mark."""
    words = set(SERVICE_WORDS | CALENDAR_WORDS | PARTICLES | _NAMES_IN_DAILY_USE)
    for locale in ("en_US", "de_DE", "fr_FR"):
        provider = import_module(f"faker.providers.lorem.{locale}").Provider
        for found in (provider.word_list, *provider.parts_of_speech.values()):
            words.update(folded(word) for word in found if word.islower())
    return frozenset(words)


@cache
def _dictionary(language: str) -> SpellChecker:
    return SpellChecker(language=language)


def is_ordinary(word: str, languages: tuple[str, ...] = ("en",)) -> bool:
    """Whether a word is a common one, or is in the dictionary of one of these languages and not known as a name."""
    key = folded(word)
    if key in _common_words():
        return True
    if key in known_names("first") or key in known_names("last"):
        return False
    return any(word in _dictionary(language) for language in languages)
