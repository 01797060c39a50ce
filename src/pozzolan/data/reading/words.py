"""What people write in and around a column of numbers. Words are in lower case, with no final full stop."""

import re

from pozzolan.data.columns.units import UNITS


def _words(text: str) -> frozenset[str]:
    return frozenset(word.strip() for word in text.split(","))


UNCALCULATED = "#UNCALCULATED!"  # stands in for a formula that has no saved value

# A spreadsheet's errors, and question marks.
ERROR = re.compile(r"\?+|#[^\W\d][\w/¡ ]*[!?]|#n/?[adv]|#н/д|#+|err:\d+")

# These are never the name of a category.
NO_VALUE = re.compile(rf"[-‐‑‒–—―ー_.?/\\*\s]*|n/a|nan|nat|null|<na>|{ERROR.pattern}")

# These say that there is a value, but that nobody knows it.
UNKNOWN = _words("""
    nr, n.r, n/r, nm, n.m, n/m, nt, n.t, n/t, tbd, tba, missing, unknown, pending, no data, not available,
    not measured, not tested, not reported, not given, not determined, not recorded, not specified, k.a, k. a,
    n.b, unbekannt, keine angabe, fehlt, nicht gemessen, s/d, s.d, s/i, sin dato, sin datos, desconocido,
    no disponible, sem dados, não informado, não medido, desconhecido, n.c, inconnu, manquant, non mesuré,
    non disponible, non disponibile, mancante, b.d, b/d, brak danych, bilinmiyor, н/д, н.д, нет данных,
    未测, 未测试, 未知, 缺失, 无数据, 暂无, 未測定, 不明, 欠測, 미측정
""")

# These mean "missing" among numbers, but among words NA may be natural aggregate.
MISSING = UNKNOWN | _words(
    "na, n.a, n. a, nd, n.d, n. d, n/d, not applicable, blank, (blank), empty, n.v, n.v.t, no aplica"
)

# So do these, but with no number beside them they are a category, such as the fibre type of a plain mix.
NOTHING = _words("""
    none, nil, x, ×, kein, keine, ohne, ninguno, nenhum, aucun, néant, nessuno, geen, brak, yok, нет, 无, 無,
    なし, 없음
""")

SUMMARY = _words("""
    mean, average, avg, total, totals, subtotal, grand total, sum, median, standard deviation, std dev,
    std. dev, st. dev, st dev, stdev, std, minimum, maximum, variance, mittelwert, mittel, durchschnitt,
    summe, gesamt, standardabweichung, moyenne, somme, écart-type, écart type, media, promedio, suma,
    desviación estándar, média, soma, desvio padrão, totale, gemiddelde, totaal, średnia, razem, ortalama,
    toplam, среднее, итого, всего, сумма,
    平均, 平均值, 平均値, 均值, 合计, 总计, 合計, 标准差, 標準偏差, 평균, 합계
""")

# These could also name a mix.
SHORT_SUMMARY = _words(
    "ave, av, min, max, sd, s.d, cv, cov, n, count, range, mínimo, máximo, 最大值, 最小值, 25%, 50%, 75%"
)

DATA_SHEETS = _words("""
    data, dataset, data set, database, daten, datos, dados, données, dati, dane, veri, данные, 数据, データ
""")

DAYS_IN = {
    word: UNITS[unit].size
    for unit, words in {
        "hours": "h, hr, hrs, hour, hours, stunden, heures, hora, horas, ore, saat, ч, 小时, 時間",
        "days": "d, day, days, tag, tage, j, jour, jours, día, días, dia, dias, gg, giorni, dni, gün, hari, "
        "сут, суток, дней, 天, 日, 일",
        "weeks": "wk, wks, week, weeks, woche, wochen, semaine, semaines, semana, semanas, 周, 週",
        "months": "month, months, monat, monate, mois, mes, mês, meses",
        "years": "yr, yrs, year, years, jahr, jahre, an, ans, año, años, ano, anos",
    }.items()
    for word in _words(words)
}

# Matched against folded text, in which m³ is m3.
UNIT = re.compile(
    r"(?:(?:wt|vol|mol|m|ma|v)\.?[ -]?)?[%‰](?: ?(?:wt|vol|by \w+|of \w+|bwoc))?|[$€£¥₹]"
    r"|(?:kg|g|lbs?|l|ml|oz|fl oz|gal|kn|n|m2|cm2|кг|л) ?[/·] ?"
    r"(?:[cdm]?m\^?[23]|yd\^?3|ft\^?3|cy|cwt|kg|g|l|м3)"
    r"|kg[ .·]?m-3|[kmg]pa|[pk]si|pc[fy]|kgf/cm2|kn|kg|g|lbs?|ml|[μcm]m|in|inch|inches|sec|min"
    r"|[°o˚] ?[cf]|deg ?[cf]|мпа|кг|мм|" + "|".join(sorted(DAYS_IN))
)
