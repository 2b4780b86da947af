package dev.landfall.formats.read;

import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** How surely a text names a total, from the least to the most. */
enum TotalLabel {
    NONE,
    /** Such as "Total North", which may as well be "Total Energies". */
    PARTIAL,
    /** Such as "Average", which reports put below a total. */
    STATISTIC,
    /** Such as "Total", which may be a customer. */
    EXACT,
    /** Such as "Subtotal" or "Total:", which nothing else is called. */
    CERTAIN;

    private static final Set<String> CERTAIN_WORDS = words(
            "subtotal subtotals subtotale subtotaal subtotaux zwischensumme gesamtsumme gesamtergebnis endsumme teilergebnis"
                    + " eindtotaal delsumma välisumma mezisoučet részösszeg végösszeg итого подытог"
                    + " 합계 소계 총계");
    private static final Set<String> WORDS = words(
            "total totals totale totali totaal totaux totales totalt totais sum summe summa suma soma somma somme gesamt"
                    + " insgesamt ergebnis razem ogółem celkem spolu összesen yhteensä toplam ukupno skupaj jumlah tổng σύνολο"
                    + " всего разом усього всього общо итог сумма المجموع الإجمالي إجمالي סה״כ कुल รวม all overall 计 計");
    private static final Set<String> STATISTICS = words(
            "average avg mean median count min max minimum maximum mittelwert durchschnitt anzahl moyenne promedio среднее 平均 平均值");

    /** A ledger carries its sum from page to page, but a transfer can have such a word in its text too. */
    private static final Set<String> CARRIED = words("carried brought übertrag");

    /** Chinese and Japanese have no spaces, so these are looked for anywhere in a text. */
    private static final Set<String> CERTAIN_HAN = words("合计 总计 小计 共计 合計 總計 総計 小計");

    private static final Set<String> HAN = words("汇总 匯總 彙總 集計 累计 总额 总和 总数");

    private static final Pattern CERTAIN_PHRASE = Pattern.compile(
            "(sub|sous|grand|gran) totals?|total (général|general|geral)|totale (generale|complessivo)|(genel|ara) toplam"
                    + "|общий итог|tổng cộng|i alt|总\\p{IsHan}{1,5}[数额]");
    private static final Pattern NO_WORD = Pattern.compile("[^\\p{L}\\p{M}\\p{N}״]+");
    private static final Pattern SPREAD_OUT = Pattern.compile("^(\\p{IsHan}) (\\p{IsHan})$");
    private static final int FEW_LETTERS = 3;
    private static final int LONGEST = 80;

    /** More words than this may be a sentence about a total. */
    private static final int LONGEST_CERTAIN = 3;

    /** The hashes of every word above from either end: of its first few letters, and of all. */
    private static final BitSet ENDS = new BitSet();

    static {
        Stream.of(CERTAIN_WORDS, WORDS, STATISTICS, CARRIED, CERTAIN_HAN, HAN, words("alt 总交 总金"))
                .flatMap(Set::stream)
                .map(String::toCharArray)
                .forEach(word -> {
                    for (int letters : List.of(FEW_LETTERS, LONGEST)) {
                        ENDS.set(hash(word, 0, Math.min(word.length, letters), 1));
                        ENDS.set(hash(word, word.length - 1, Math.min(word.length, letters), -1));
                    }
                });
    }

    private static Set<String> words(String words) {
        return Set.of(words.split(" "));
    }

    static TotalLabel of(String text) {
        if (text.length() > LONGEST) {
            return NONE;
        }
        String spaced =
                NO_WORD.matcher(text.toLowerCase(Locale.ROOT)).replaceAll(" ").strip();
        // A label is often spread out, as in 合 计.
        String plain = SPREAD_OUT.matcher(spaced).replaceFirst("$1$2");
        List<String> words = List.of(plain.split(" "));
        if ((words.size() <= LONGEST_CERTAIN && words.stream().anyMatch(CERTAIN_WORDS::contains))
                || CERTAIN_HAN.stream().anyMatch(word -> words.stream().anyMatch(part -> part.endsWith(word)))
                || CERTAIN_PHRASE.matcher(plain).matches()) {
            return CERTAIN;
        } else if (WORDS.contains(plain) || HAN.contains(plain)) {
            return text.endsWith(":") || text.endsWith("：") ? CERTAIN : EXACT;
        } else if (STATISTICS.contains(plain)) {
            return STATISTIC;
        }
        return words.stream().anyMatch(word -> WORDS.contains(word) || CARRIED.contains(word))
                        || Stream.concat(HAN.stream(), CERTAIN_HAN.stream()).anyMatch(plain::contains)
                ? PARTIAL
                : NONE;
    }

    /** Whether a text starts or ends with the word of a label. This is cheap enough to ask of every cell. */
    static boolean isPossible(char[] text, int from, int to) {
        if (to - from > LONGEST) {
            return false;
        }
        int first = from;
        int last = to - 1;
        while (first < last && !Character.isLetterOrDigit(text[first])) {
            first++;
        }
        while (first < last && !Character.isLetterOrDigit(text[last])) {
            last--;
        }
        int length = last - first + 1;
        return hasWord(text, first, length, 1)
                || hasWord(text, last, length, -1)
                || (length > 2 && Character.isIdeographic(text[first]) && Character.isSpaceChar(text[first + 1]));
    }

    private static boolean hasWord(char[] text, int start, int length, int step) {
        return ENDS.get(hash(text, start, Math.min(length, FEW_LETTERS), step))
                && ENDS.get(hash(text, start, length, step));
    }

    /** Of the word at one end of a text. In the scripts of East Asia, two characters stand for it. */
    private static int hash(char[] text, int start, int length, int step) {
        int hash = step;
        int letters = text[start] < 0x2E80 ? length : Math.min(length, 2);
        for (int i = 0; i < letters && Character.isLetter(text[start + i * step]); i++) {
            hash = hash * 41 + Character.toLowerCase(text[start + i * step]);
        }
        return hash & 0x3FFFF;
    }
}
