"""Tells the words that every textbook uses from subject terms. The model carries English examples to any language."""

from dataclasses import dataclass

import numpy as np

from crossbook.encoder.encoder import Encoder
from crossbook.linking.default.arrays import Floats
from crossbook.terms.arrays import floats

_EVERYDAY = """example, exercise, problem, question, answer, solution, result, conclusion, summary, introduction,
    definition, theorem, proof, lemma, remark, note, notation, chapter, section, figure, table, picture, list, page,
    overview, review, practice, task, step, method, procedure, approach, technique, rule, formula, concept, idea,
    property, application, interpretation, calculation, comparison, description, explanation, choice, decision,
    case, type, kind, part, form, way, thing, fact, reason, goal, use, work, study, information, data, data set, value,
    number, amount, size, level, group, time, year, people, student, teacher, book, word, name, point, place, order,
    change, difference, relationship, situation, condition, one, two, three, first, second, last, several, other, same,
    different, new, large, small, high, low, good, simple, general, special, important, possible, true, false, basic,
    positive, exactly, often, usually, why, between, without, to show, to find, to calculate, to compare, to choose,
    to solve, to draw, to try, to make, to give, to take, to see, to know, to write, to contain, to check, to follow"""
_TECHNICAL = """photosynthesis, mitochondrion, natural selection, enzyme, allele, covalent bond, oxidation, isotope,
    molar mass, kinetic energy, entropy, magnetic flux, refraction, torque, eigenvalue, vector space, isomorphism,
    prime number, hypotenuse, recursion, hash table, compiler, binary tree, inflation, marginal cost, elasticity,
    monopoly, depreciation, tort, jurisdiction, sovereignty, feudalism, phoneme, subjunctive, metaphor, syllogism,
    empiricism, operant conditioning, working memory, social stratification, plate tectonics, erosion, antibody,
    hypertension, impedance, tensile strength, counterpoint, red giant"""


@dataclass(frozen=True, slots=True)
class Examples:
    """Unit vectors. Without a model, the dimension axis is empty. (example x dimension)"""

    everyday: Floats
    technical: Floats

    @classmethod
    def encode(cls, encoder: Encoder | None) -> "Examples":
        lists = [[word.strip() for word in words.split(",")] for words in (_EVERYDAY, _TECHNICAL)]
        return cls(*(encoder.encode(words) if encoder else floats(np.empty((len(words), 0))) for words in lists))

    def likeness_to_everyday(self, terms: Floats) -> Floats:
        return floats((terms @ self.everyday.T).max(axis=1))

    def technicality(self, terms: Floats) -> Floats:
        return floats(terms @ (self.technical.mean(axis=0) - self.everyday.mean(axis=0)))
