"""The stemmer of J. B. Lovins, "Development of a Stemming Algorithm" (1968).

Take off the longest ending whose condition the rest of the word meets, then respell the end of what is left.
"""

import re

# By the paper's name for each condition: the shortest stem it allows, how that stem must end, and the endings
# that it governs.
_CONDITIONS = {
    "A": (2, "", """
        arizability antialness arisations arizations entialness antaneous antiality arisation arization
        ativeness entations entiality entialize entiation ionalness istically itousness izability
        izational ableness arizable entation entially eousness ibleness icalness ionalism ionality ionalize
        iousness izations lessness ability aically alities aristic arizing ateness atingly atively ativism
        encible entally entials entiate entness fulness ibility icalism icalist icality icalize icianry
        ination ingness ionally isation ishness istical iteness iveness ivistic ivities izement oidally
        ousness aceous alness ancial ancies ariser arized arizer atable atives efully encies encing ential
        entist eously ialist iality ialize ically icance icians icists ifully ionals ioning ionist iously
        istics lessly nesses oidism acies acity aical alist ality alize arial aries arily arize aroid
        ately ative ators atory ehood eless elity ement enced ences ental ently fully ially icant ician icide
        icism icist icity iedly ihood inate iness ional ioned ished istic ities itous ively ivity oidal oides
        otide ously able ably aric ates ator eful eity ence ency eous hood ials ians ible ibly ical iers iful
        ious ists less lily ness ogen ward wise yish acy aic ata ate ese ful ial ian ics ied ier ily ist ity
        ium ive oid ous ae ia ic is 's s' a e i o"""),
    "B": (3, "", """
        alistically izationally ationally alistic ational acious ancing ations aging alism anced ances arity
        ation ingly ages ally ance ancy ants atic ions isms ying age ant ism as ly y"""),
    "C": (4, "", "allically enting antic ented ent ish"),
    "D": (5, "", "ionate"),
    "E": (2, "[^e]", "eableness ariness elihood izable ature eness ening edly ened enly ely ene ery ed es"),
    "F": (3, "[^e]", "ization izers izing ized izer ary ize en"),
    "G": (3, "f", "ication action"),
    "H": (2, "t|ll", "itic"),
    "I": (2, "[^oe]", "ating idine ated"),
    "J": (2, "[^ae]", "inism"),
    "K": (3, "l|i|u.e", "arly"),
    "L": (2, "[^uxs]|os", "ides ide"),
    "M": (2, "[^acem]", "ines ine"),
    "N": (3, "[^s]..|....", "ings ing"),
    "O": (2, "[li]", "ars"),
    "P": (2, "[^c]", "ies"),
    "Q": (3, "[^ln]", "ion"),
    "R": (2, "[nr]", "one yl"),
    "S": (2, "dr|[^t]t", "on"),
    "T": (2, "s|[^o]t", "or"),
    "U": (2, "[lmnr]", "um"),
    "V": (2, "c", "us"),
    "W": (2, "[^su]", "s"),
    "X": (2, "l|i|u.e", "ar"),
    "Y": (2, "in", "early ealy eal ear"),
    "Z": (2, "[^f]", "eature"),
    "AA": (2, "[dflt]|ph|th|er|or|es", "ite"),
    "BB": (3, "(?<!met)(?<!ryst)", "allic als al"),
    "CC": (2, "l", "inity"),
}  # fmt: skip

# The end of a stem, its new spelling, and the letters before it that forbid the change.
_RESPELLINGS = {
    "iev": ("ief", ""), "uct": ("uc", ""), "umpt": ("um", ""), "rpt": ("rb", ""), "urs": ("ur", ""),
    "istr": ("ister", ""), "metr": ("meter", ""), "olv": ("olut", ""), "ul": ("l", "aio"), "bex": ("bic", ""),
    "dex": ("dic", ""), "pex": ("pic", ""), "tex": ("tic", ""), "ax": ("ac", ""), "ex": ("ec", ""),
    "ix": ("ic", ""), "lux": ("luc", ""), "uad": ("uas", ""), "vad": ("vas", ""), "cid": ("cis", ""),
    "lid": ("lis", ""), "erid": ("eris", ""), "pand": ("pans", ""), "end": ("ens", "s"), "ond": ("ons", ""),
    "lud": ("lus", ""), "rud": ("rus", ""), "her": ("hes", "pt"), "mit": ("mis", ""), "ent": ("ens", "m"),
    "ert": ("ers", ""), "et": ("es", "n"), "yt": ("ys", ""), "yz": ("ys", ""),
}  # fmt: skip

_DOUBLES = tuple(letter * 2 for letter in "bdglmnprst")

_ENDINGS = {
    ending: re.compile(f"(?=.{{{shortest}}}).*(?:{tail})", re.DOTALL)
    for shortest, tail, endings in _CONDITIONS.values()
    for ending in endings.split()
}
_LONGEST_ENDING = max(map(len, _ENDINGS))
_LONGEST_RESPELLING = max(map(len, _RESPELLINGS))


def stem(word: str) -> str:
    """Give the Lovins stem of a lower-case word."""
    root = _without_ending(word)
    return _respelled(root[:-1] if root.endswith(_DOUBLES) else root)


def _without_ending(word: str) -> str:
    for cut in range(max(len(word) - _LONGEST_ENDING, 2), len(word)):
        condition = _ENDINGS.get(word[cut:])
        if condition and condition.fullmatch(word, 0, cut):
            return word[:cut]
    return word


def _respelled(root: str) -> str:
    for cut in range(max(len(root) - _LONGEST_RESPELLING, 0), len(root) - 1):
        if rule := _RESPELLINGS.get(root[cut:]):
            spelling, forbidden = rule
            return root if cut and root[cut - 1] in forbidden else root[:cut] + spelling
    return root
