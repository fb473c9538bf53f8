"""Each language's headwords and reader's labels, and the keys that its rules are written with."""

import polars as pl
import pytest
from helpers import write
from rule_helpers import each, times

import asc
from asc.constructions.notation import Construction
from asc.constructions.selection import as_known, verb_names
from asc.corpus.words import respelt, without_marks
from asc.entries.labels import Labeller, WordOrder, construction_label
from asc.entries.typed_labels import LabelReader
from asc.errors import AscError, RulesError
from asc.rules import bundled_rules, load_rules

# For each language a sentence, and its verb's pattern as a dictionary prints it. The treebank marks the arguments.
PATTERNS = {
    "ar": ("قال/root الرجل/nsubj لِ/case>الولد الولد/obl:arg/Case=Gen", "قَال لِ فلان/شيء"),
    "bg": ("смея/root се/expl:pv/PRON на/case>шегата шегата/iobj", "смея се на някого/нещо"),
    "ca": ("es/expl:pv/PRON mou=moure/root amb/case>ell ell/obl:arg", "moure's amb algú/res"),
    "cs": ("bál=bát/root ses/expl:pv/PRON tmy/obl:arg/Case=Gen", "bát se koho/čeho"),
    "da": ("hun/nsubj glæder=glæde/root sig/expl:pv/PRON over/case>det det/obl:arg", "glæde sig over nogen/noget"),
    "de": (
        "er/nsubj regt=regen/root sich/expl:pv/PRON über/case>ihn ihn/obl:arg/Case=Acc auf/compound:prt",
        "sich über jdn/etw aufregen",
    ),
    "el": ("θυμάται=θυμάμαι/root/Voice=Pass η/det>Άννα Άννα/nsubj Νίκο/obj", "θυμάμαι κάποιον/κάτι"),
    "es": ("me/expl:pv/PRON encontré=encontrar/root en/case>casa casa/obl:arg", "encontrarse en algo/alguien"),
    "eu": ("amak/nsubj/Case=Erg niri/iobj/Case=Dat ogia/obj eman/root/VerbForm=Part dit/aux", "nori/zeri nor/zer eman"),
    "fa": ("او/nsubj به/case>من من/obl:arg گفت=گفت#گو/root", "به کسی/چیزی گفتن"),
    "fi": ("siitä/obl:arg/Case=Ela puhuttiin=puhua/root/Voice=Pass", "puhua jostakusta/jostakin"),
    "fr": ("je/nsubj m'/expl:pv/PRON occupe=occuper/root de/case>Paul Paul/obl:arg", "s'occuper de qn/qch"),
    "he": ("דן/nsubj השתמש/root ב/case>עט עט/obl:arg", "השתמש במישהו/במשהו"),
    "hi": ("राम/nsubj शेर/obl:arg/Case=Acc से/case>शेर डरा=डर/root", "किसी से डरना"),
    "hr": ("Ana/nsubj se/expl:pv/PRON boji=bojati/root mraka/obl:arg/Case=Gen", "bojati se koga/čega"),
    "hu": (
        "Anna/nsubj szokott=szokik/root hozzá/compound:preverb hideghez/obl:arg/Case=All",
        "hozzászokik vkihez/vmihez",
    ),
    "id": ("dia/nsubj percaya/root pada/case>saya saya/obl:arg", "percaya pada seseorang/sesuatu"),
    "it": ("si/expl:pv/PRON oppone=opporre/root a/case>tutto tutto/obl:arg", "opporsi a qcn/qcs"),
    "ja": ("私/nsubj 会議/obl:arg に/case>会議 は/case>会議 参加/root し=為る/aux", "〜に 参加する"),
    "ko": ("학생이=학생+이/nsubj 회의에는=회의+에+는/obl:arg 참석했다=참석+하+였+다/root", "…에 참석하다"),
    "la": ("miles/nsubj gladio/obl:arg/Case=Abl utitur=utor/root/Voice=Pass", "utor aliquo/aliqua re"),
    "lt": ("vaikas/nsubj bijo=bijoti/root tamsos/obl:arg/Case=Gen", "bijoti ko"),
    "lv": ("viņa/nsubj domā=domāt/root par/case>darbu darbu/iobj/Case=Acc", "domāt par ko"),
    "nl": (
        "hij/nsubj past=aan_passen/root zich/expl:pv/PRON aan/case>ons ons/obl:arg toe=aan/compound:prt",
        "zich aan iem./iets aanpassen",
    ),
    "no": ("hun/nsubj gir=gi/root opp/advmod håpet/obj", "gi opp noen/noe"),
    "pl": ("boję=bać/root się/expl:pv/PRON burzy/iobj/Case=Gen", "bać się kogo/czego"),
    "pt": ("lembro=lembrar/root me/expl:pv/PRON de/case>ti ti/obl:arg", "lembrar-se de algo/alguém"),
    "ro": ("mă/expl:pv/PRON/Case=Acc tem=teme/root de/case>el el/obl:arg/Case=Acc,Nom", "se teme de cineva/ceva"),
    "ru": ("она/nsubj думает=думать/root о/case>доме доме/obl:arg/Case=Loc", "думать о ком/чём"),
    "sk": (
        "Eva/nsubj si/expl:pv/PRON zvykla=zvyknúť/root/Tense=Past|VerbForm=Part na/case>to to/obl:arg/Case=Acc",
        "zvyknúť si na koho/čo",
    ),
    "sl": (
        "Ana/nsubj se/expl:pv/PRON ukvarja=ukvarjati/root z/case>glasbo glasbo/obl:arg/Case=Ins",
        "ukvarjati se s kom/čim",
    ),
    "sr": ("Ana/nsubj misli=misliti/root na/case>more more/obl:arg/Case=Acc", "misliti na koga/šta"),
    "sv": ("hon/nsubj gifte=gifta/root sig/expl:pv/PRON med/case>Per Per/obl:arg/Case=Nom", "gifta sig med ngn/ngt"),
    "tr": ("ben/nsubj sana/obl:arg/Case=Dat inandım=inan/root", "-e inanmak"),
    "uk": ("вона/nsubj вірить=вірити/root у/case>диво диво/obl:arg/Case=Acc", "вірити в кого/що"),
    "ur": ("علی/nsubj شیر/obl:arg سے/case>شیر ڈرا=ڈر/root", "کسی سے ڈرنا"),
    "zh": ("他/nsubj 看/root 见/compound:vv/VERB 我/obj", "看见 某人/某物"),
}
TYPED = [
    ("es", "encontrarse", ["se encontrar", "encontrar se", "encontrar-se", "encontrar(se)", "Encontrarse"]),
    ("es", "darse cuenta", ["se dar cuenta"]),
    ("pt", "lembrar-se", ["se lembrar", "lembrar se", "lembrarse"]),
    ("ca", "moure's", ["es moure", "moure se", "moure-se", "moure’s"]),
    ("ca", "asseure's", ["s'asseure"]),
    ("it", "sentirsi", ["si sentire", "sentire si", "sentir-si"]),
    ("fr", "s'asseoir", ["se asseoir", "s’asseoir", "asseoir se", "asseoir (s')"]),
    ("fr", "se hâter", ["hâter (se)", "s'hâter"]),
    ("ro", "se teme", ["a se teme", "teme se"]),
    ("ro", "și aminti", ["a-și aminti", "își aminti"]),
    ("de", "sich fühlen", ["fühlen sich", "fühlen, sich", "fühlen (sich)", "sich_fühlen"]),
    ("nl", "zich vergissen", ["vergissen (zich)", "vergissen zich"]),
    ("cs", "bát se", ["se bát", "bát_se", "bát (se)"]),
    ("tr", "yardım et", ["yardım etmek"]),
    ("tr", "oku", ["okumak"]),
    ("ja", "気に入る", ["気 に 入る"]),
    ("ko", "읽다", ["읽", "읽+었+다"]),
    ("hi", "बनाना", ["बना"]),
    ("ur", "دینا", ["دے"]),
    ("fa", "کردن", ["کرد", "کرد#کن"]),
]


def found(text, rules):
    table = asc.extract(write("a.conllu", text), rules=rules, min_clauses=0)
    return list(zip(table["verb"], table["construction"], strict=True))


def test_every_language_with_labels_of_its_own_has_a_sentence_here():
    languages = {name for name in bundled_rules() if len(name) == 2}
    assert languages - set(PATTERNS) == {"en", "et"}


@pytest.mark.parametrize("language", PATTERNS)
def test_a_pattern_is_printed_as_the_languages_dictionaries_print_it(language):
    text, label = PATTERNS[language]
    rules = load_rules(language)
    ((verb, written),) = found(times(3, text), language)
    construction = Construction.parse(written)
    headword = pl.select(respelt(pl.lit(verb), rules.labels.headword)).item()
    assert construction_label(construction, headword, Labeller(rules), order=WordOrder.of(rules)) == label
    assert verb_names([verb], rules) == [verb]


@pytest.mark.parametrize(("language", "headword", "spellings"), TYPED)
def test_a_headword_is_found_however_it_is_typed(language, headword, spellings):
    typed = verb_names([headword, *spellings], load_rules(language))
    assert set(as_known(typed, [headword, "other"])) == {headword}


def test_a_reflexive_expression_has_the_headword_that_a_tagged_reflexive_has():
    tagged = times(4, "Anna/nsubj si/expl:pv/PRON sente=sentire/root")
    as_object = times(12, "Anna/nsubj si/obj/PRON/Reflex=Yes sente=sentire/root")
    assert {verb for verb, _ in found(tagged + as_object, "it")} == {"sentirsi"}


def test_a_japanese_expression_has_its_verb_last_and_no_spaces():
    others = times(200, "私/nsubj 本*/obj 読む/root")
    fixed = times(12, "これ/nsubj 気/obl:arg に/case>気 入る/root")
    assert ("気に入る", "nsubj V") in found(others + fixed, "ja")


@pytest.mark.parametrize("rules", ["ko", "universal"])
def test_a_korean_verb_is_one_headword_whatever_its_endings(rules):
    lemmas = ["먹+는다", "먹+었+다", "먹+는", "공부+하+ㄴ다", "공부+하+는", "이루+어+지+었+다"]
    text = each(*(f"그가/nsubj 것을/obj 말={lemma}/root" for lemma in lemmas))
    assert {verb for verb, _ in found(text, rules)} == {"먹다", "공부하다", "이루어지다"}


def test_a_plus_in_another_scripts_lemma_is_left_alone():
    assert found(each("ma/nsubj ela+ma/root"), "universal") == [("ela+ma", "nsubj V")]


def test_a_noun_that_heads_its_light_verb_is_the_predicate():
    text = times(3, "ben/nsubj ona/obl:arg/Case=Dat yardım/root/NOUN/Case=Nom ettim=et/compound:lvc/VERB")
    assert found(text, "tr") == [("yardım et", "nsubj V obl+dat")]


def test_a_passive_without_features_counts_for_the_active():
    assert found(times(3, "本/nsubj 読ま=読む/root れ=れる/aux"), "ja")[0][1].endswith("V obj")


def test_a_preposition_that_is_joined_to_the_verb_marks_its_infinitive():
    text = "Ana/nsubj volvió=volver/root a/fixed/ADP hablar/xcomp/VerbForm=Inf"
    assert ("volver", "nsubj V xcomp+a+inf") in found(times(3, text), "es")


def test_a_basque_phrase_has_the_case_of_its_last_word():
    plain = "bizi/root etxean/obl:arg/Case=Ine"
    modified = "bizi/root etxe/obl:arg handian/amod>etxe/Case=Ine"
    assert found(each(plain, modified, count=2), "eu") == [("bizi", "nsubj V obl+ine")]


def test_a_dative_clitic_is_the_slot_that_its_preposition_makes():
    text = each("eso/nsubj le/obl:arg/PRON/Case=Dat gusta/root", "eso/nsubj gusta/root a/case>Ana Ana/obl:arg", count=2)
    assert found(text, "es") == [("gusta", "nsubj V obl+a")]


@pytest.mark.parametrize(
    ("language", "construction", "label"),
    [
        ("fi", "nsubj V obj+par", "V jotakuta/jotakin"),
        ("pl", "nsubj V obj+gen", "V kogo/czego"),
        ("lv", "nsubj+dat V xcomp+inf", "kam V ko darīt"),
        ("de", "nsubj V iobj+dat ccomp+dass", "jdm/etw V dass ..."),
        ("de", "nsubj V obj obl+dat", "jdm/etw jdn/etw V"),
        ("de", "nsubj V obj xcomp+inf", "jdn/etw Inf. V"),
        ("ja", "nsubj V ccomp+と", "（節）と V"),
        ("ro", "nsubj V xcomp+să+fin", "V să ..."),
        ("nl", "csubj+wh V", "V wie/wat/hoe ..."),
        ("ru", "csubj+wh+inf V", "V кто/где/как инф."),
        ("lt", "nsubj V obl+ill", "V kan"),
        ("ja", "nsubj V obl+に_とっ_て", "〜にとって V"),
        ("zh", "nsubj V obj obl+為", "為 某人/某物 V 某人/某物"),
        ("zh", "nsubj V obl+於", "V 於 某人/某物"),
    ],
)
def test_cases_and_clauses_have_labels_in_their_places(language, construction, label):
    rules = load_rules(language)
    assert (
        construction_label(Construction.parse(construction), "V", Labeller(rules), order=WordOrder.of(rules)) == label
    )


@pytest.mark.parametrize(
    ("language", "slots", "label", "meant"),
    [
        ("fr", "iobj obl+à", "à qn", {"iobj", "obl+à"}),
        ("de", "obl+dat+zu xcomp+zu+inf", "zu jdm/etw", {"obl+dat+zu"}),
        ("bg", "iobj+за obl+за", "за някого/нещо", {"iobj+за", "obl+за"}),
        ("it", "xcomp+di+inf ccomp+di+inf", "di fare qcs", {"xcomp+di+inf", "ccomp+di+inf"}),
    ],
)
def test_a_label_is_read_back_as_all_the_slots_that_it_can_mean(language, slots, label, meant):
    construction, fixed, *_ = LabelReader(load_rules(language), Construction.parse(slots).slots).read(label, "")
    assert meant <= set(map(str, construction.slots)) and len(construction.choices) == 1 and not fixed


def test_the_preposition_v_in_a_pattern_is_not_the_verb_of_the_notation():
    corpus = write("a.conllu", times(3, "Eva/nsubj věří=věřit/root v/case>to to/obl:arg/Case=Acc"))
    patterns = write("patterns.csv", "verb,pattern\nvěřit,v koho/co\nvěřit,nsubj V obl+acc+v\n")
    assert list(asc.attest(corpus, patterns, rules="cs", min_clauses=1)["count"]) == [3, 3]


def test_a_clitic_in_the_lemma_is_not_doubled():
    assert found(times(3, "Иван/nsubj се/expl:pv/PRON надява=надявам-се/root"), "bg") == [("надявам се", "nsubj V")]


def test_a_korean_adverb_is_one_word():
    assert pl.select(without_marks(pl.lit("순수+히"), load_rules("ko"))).item() == "순수히"


@pytest.mark.parametrize(("singular", "label"), [(1, "être basé"), (0, "baser (passif)")])
def test_a_passive_is_cited_in_the_masculine_singular_or_else_by_its_headword(singular, label):
    clause = "x/nsubj:pass est=être/aux:pass {}=baser/root/{}|VerbForm=Part|Voice=Pass"
    text = times(5, clause.format("basées", "Gender=Fem|Number=Plur"))
    corpus = write("a.conllu", text + times(singular, clause.format("basé", "Gender=Masc|Number=Sing")))
    assert label in set(asc.profile(corpus, "baser", rules="fr")["text"])
    row = asc.attest(corpus, write("p.csv", f"pattern\n{label}"), rules="fr").iloc[0]
    assert (row["verb"], row["passive"]) == ("baser", 5 + singular)


def test_an_absent_verb_that_is_a_form_of_another_gets_a_hint():
    with pytest.raises(AscError, match="a form of '成る'"):
        asc.extract(write("a.conllu", times(3, "彼/nsubj なる=成る/root")), rules="ja", verbs=["なる"])


def test_a_verb_is_found_without_its_vowel_signs():
    table = asc.extract(write("a.conllu", times(3, "بحث=بَحَث/root هو/nsubj")), rules="ar", verbs=["بحث"])
    assert list(table["verb"]) == ["بَحَث"]


def test_a_family_can_be_extended_and_printed_but_is_not_offered(cli):
    assert load_rules(write("be.toml", 'extends = "slavic"')).verbs.parts["reflexive"].name == "{verb} {form}"
    assert "Slavic" in cli("rules", "slavic").out
    assert "slavic" not in bundled_rules() and "slavic" not in cli("rules", "nonesuch").err


@pytest.mark.parametrize(
    ("line", "message"),
    [("verbs.spellings.'(r' = 'x'", "no regular expression"), ("verbs.spellings.'(r)$' = '$1se'", r"\$\{1\}")],
)
def test_a_bad_spelling_is_an_error(line, message):
    with pytest.raises(RulesError, match=message):
        load_rules(write("my.toml", f'extends = "universal"\n{line}'))
