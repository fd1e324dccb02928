import pytest

from crossbook.books.types import Book, Section
from crossbook.linking.default.kinship import clarity
from crossbook.linking.default.lexicon import induce_lexicon
from crossbook.linking.default.linker import DefaultLinker

EARTH = {
    "en": {
        "Volcanoes": "Molten rock rises through the crust and erupts as lava. Ash covers the slopes of the mountain.",
        "Rivers": "A river carries water and sand from its source to the sea. In spring it floods the valley.",
        "Glaciers": "Snow is pressed into ice over many winters. The ice moves slowly and grinds the rock below.",
        "Wind": "Air flows from high pressure to low pressure. A storm brings strong wind, clouds and rain.",
        "Forests": "Pine and spruce trees grow in the north. Their roots bind the soil, and animals find shelter.",
    },
    "fi": {
        "Tulivuoret": "Sula kivi nousee maankuoren läpi ja purkautuu laavana. Tuhka peittää vuoren rinteet.",
        "Joet": "Joki kuljettaa vettä ja hiekkaa lähteeltään mereen. Keväällä se tulvii laaksoon.",
        "Jäätiköt": "Lumi puristuu jääksi monen talven aikana. Jää liikkuu hitaasti ja hioo kalliota.",
        "Tuuli": "Ilma virtaa korkeapaineesta matalapaineeseen. Myrsky tuo kovaa tuulta, pilviä ja sadetta.",
        "Metsät": "Pohjoisessa kasvaa mäntyjä ja kuusia. Puiden juuret sitovat maata, ja eläimet löytävät suojaa.",
    },
    "pl": {
        "Wulkany": "Stopiona skała wznosi się przez skorupę i wypływa jako lawa. Popiół pokrywa zbocza góry.",
        "Rzeki": "Rzeka niesie wodę i piasek od źródła do morza. Wiosną zalewa dolinę.",
        "Lodowce": "Śnieg przez wiele zim zamienia się w lód. Lód porusza się powoli i ściera skałę.",
        "Wiatr": "Powietrze płynie od wysokiego ciśnienia do niskiego. Burza przynosi silny wiatr, chmury i deszcz.",
        "Lasy": "Na północy rosną sosny i świerki. Korzenie drzew wiążą glebę, a zwierzęta znajdują schronienie.",
    },
    "el": {
        "Ηφαίστεια": "Λιωμένο πέτρωμα ανεβαίνει από τον φλοιό και βγαίνει ως λάβα. Στάχτη σκεπάζει το βουνό.",
        "Ποτάμια": "Το ποτάμι μεταφέρει νερό και άμμο από την πηγή στη θάλασσα. Την άνοιξη πλημμυρίζει την κοιλάδα.",
        "Παγετώνες": "Το χιόνι γίνεται πάγος μέσα σε πολλούς χειμώνες. Ο πάγος κινείται αργά και τρίβει τον βράχο.",
        "Άνεμος": "Ο αέρας ρέει από την υψηλή πίεση στη χαμηλή. Η καταιγίδα φέρνει δυνατό άνεμο, σύννεφα και βροχή.",
        "Δάση": "Στον βορρά φυτρώνουν πεύκα και έλατα. Οι ρίζες των δέντρων δένουν το έδαφος και τα ζώα κρύβονται.",
    },
}


def earth(linker, language):
    sections = [Section(title=title, text=text) for title, text in EARTH[language].items()]
    return linker.prepare(Book(language=language, sections=sections))


def clarity_of(a, b):
    return clarity(a, b, induce_lexicon(a, b))


@pytest.mark.parametrize("language", ["fi", "pl", "el"])
def test_a_language_that_the_model_knows_less_well_is_not_taken_for_another_subject(linker, language):
    links, _ = linker.link(earth(linker, "en"), earth(linker, language))
    assert links.targets[:, 0].tolist() == [0, 1, 2, 3, 4]
    assert not links.weak[:, 0].all()
    assert links.weak[:, 1:].all()


@pytest.mark.parametrize("language", ["fi", "pl", "el"])
def test_another_subject_in_such_a_language_gets_only_weak_links(linker, vectors, language):
    for statistics in vectors.values():
        assert all(links.weak.all() for links in linker.link(statistics, earth(linker, language)))


def test_clarity_follows_the_languages_rather_than_the_subject(linker, vectors):
    finnish = earth(linker, "fi")
    same_subject, other_subject = clarity_of(earth(linker, "en"), finnish), clarity_of(vectors["en"], finnish)
    assert same_subject == pytest.approx(other_subject, abs=0.08)
    assert same_subject < 0.85 < clarity_of(earth(linker, "en"), vectors["de"])


def test_nothing_is_made_up_for_within_one_language_or_without_a_model(linker, vectors):
    assert clarity_of(earth(linker, "en"), vectors["en"]) == 1
    without_model = DefaultLinker(None, None)
    assert clarity_of(earth(without_model, "en"), earth(without_model, "pl")) == 1
