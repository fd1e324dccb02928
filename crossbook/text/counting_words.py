"""The words with which books count their own parts. Nothing but its word tells "Exercise 6" from "Type 6"."""

_LISTS = {
    "en": """activity answer assignment box checkpoint corollary day definition equation exam example exercise
        exercises experiment fig figure homework lab lemma listing page pages practice problem problems project
        proposition question quiz remark session set sheet slide solution step table task test theorem tutorial
        worksheet""",
    "de": """abb abbildung aufgabe aufgaben aufgabenblatt beispiel bemerkung blatt folie frage klausur korollar lösung
        satz schritt seite sitzung tabelle versuch woche übung übungen übungsblatt""",
    "fr": """activité corollaire corrigé définition diapositive étape exemple exercice exercices feuille fiche lemme
        problème remarque séance semaine tableau td théorème tp""",
    "es": "actividad definición ejemplo ejercicio figura página paso práctica pregunta problema solución tabla teorema",
    "it": "attività definizione domanda esempio esercizio pagina passo soluzione tabella",
    "pt": "atividade definição exemplo exercício questão solução tabela",
    "nl": "bladzijde figuur oefening opdracht opgave stap stelling tabel voorbeeld vraag",
    "sv da no": "eksempel exempel figur oppgave sida side tabell uppgift øvelse övning",
    "pl cs": "cvičení ćwiczenie obrázek przykład příklad rysunek strana strona tabulka úloha zadanie",
    "ru": "вопрос задание задача определение пример рис рисунок стр страница таблица теорема упражнение урок шаг",
    "uk": "вправа завдання приклад сторінка таблиця",
    "tr fi hu": "alıştırma örnek sayfa şekil tablo esimerkki harjoitus kuva sivu tehtävä ábra feladat oldal példa",
    "el id": "άσκηση παράδειγμα πίνακας σελίδα σχήμα contoh gambar halaman latihan",
    "ar hi": "تمرين جدول شكل صفحة مثال अभ्यास उदाहरण चित्र पृष्ठ",
    "zh ja ko": "例 例题 例題 习题 练习 練習 問題 图 図 表 예제 문제 그림",
}
COUNTING_WORDS = frozenset(" ".join(_LISTS.values()).split())
