package dev.varve.expression.regex;

import dev.varve.expression.kernel.EvaluationFailure;
import dev.varve.expression.kernel.Texts;
import dev.varve.expression.regex.ParsedPattern.LineEnds;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Translates a pattern and its texts into a small alphabet of symbols, which RE2 matches instead of the real
 * characters.
 *
 * <p>RE2's own {@code \w}, {@code \b}, {@code $} and case folding are ASCII-only or otherwise differ from Python's. So
 * the character sets are worked out here, with Python's meaning, and all characters that the pattern can't tell apart
 * get one symbol. For {@code \d+-}, there is a symbol for all digits of any script, one for the hyphen, and one for the
 * rest.
 */
final class Alphabet {
    /** The symbols for word characters. They must be characters that RE2's {@code \b} takes for word characters too. */
    private static final String WORD_SYMBOLS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

    private static final char FIRST_OTHER_SYMBOL = 0x100;
    private static final char UNUSED_SYMBOL = '!';

    private final LineEnds lineEnds;
    /** The first code point of each run of characters that share a symbol. */
    private final int[] starts;

    private final char[] symbols;
    private final char[] latinSymbols = new char[256];

    Alphabet(ParsedPattern parsed) {
        lineEnds = parsed.lineEnds();
        BitSet word = Objects.requireNonNullElseGet(parsed.word(), BitSet::new);
        Set<BitSet> sets = new LinkedHashSet<>(List.of(word));
        for (ParsedPattern.Piece piece : parsed.pieces()) {
            if (piece instanceof ParsedPattern.OneOf oneOf) {
                sets.add(oneOf.characters());
            }
        }
        starts = starts(sets);
        symbols = new char[starts.length];
        Map<List<Boolean>, Character> byMembership = new HashMap<>();
        int wordSymbols = 0;
        for (int run = 0; run < starts.length; run++) {
            int start = starts[run];
            List<Boolean> membership = sets.stream().map(set -> set.get(start)).toList();
            Character symbol = byMembership.get(membership);
            if (symbol == null) {
                symbol =
                        word.get(start) ? wordSymbol(wordSymbols++) : (char) (FIRST_OTHER_SYMBOL + byMembership.size());
                byMembership.put(membership, symbol);
            }
            symbols[run] = symbol;
        }
        for (int c = 0; c < latinSymbols.length; c++) {
            latinSymbols[c] = search(c);
        }
    }

    /** Translates a set of characters to a character class of symbols, in RE2's syntax. */
    String translate(BitSet set) {
        BitSet members = new BitSet();
        members.set(UNUSED_SYMBOL);
        members.set('\n', set.get('\n'));
        for (int run = 0; run < starts.length; run++) {
            if (set.get(starts[run])) {
                members.set(symbols[run]);
            }
        }
        return members.stream().mapToObj(Character::toString).collect(Collectors.joining("", "[", "]"));
    }

    /** Translates a text to one symbol for each code point, and appends a line feed that marks the end. */
    char[] translate(String text) {
        char[] translated = new char[Texts.length(text) + 1];
        int at = 0;
        for (int i = 0; i < translated.length - 1; i++) {
            int c = text.codePointAt(at);
            at += Character.charCount(c);
            if (c == '\n' && (lineEnds == LineEnds.ALL || (lineEnds == LineEnds.LAST && at == text.length()))) {
                translated[i] = '\n';
            } else {
                translated[i] = c < latinSymbols.length ? latinSymbols[c] : search(c);
            }
        }
        translated[translated.length - 1] = '\n';
        return translated;
    }

    private char search(int c) {
        int found = Arrays.binarySearch(starts, c);
        return symbols[found >= 0 ? found : -found - 2];
    }

    private static int[] starts(Set<BitSet> sets) {
        BitSet starts = new BitSet();
        for (BitSet set : sets) {
            for (int at = 0;
                    at >= 0 && at < CharacterSets.SIZE;
                    at = set.get(at) ? set.nextClearBit(at) : set.nextSetBit(at)) {
                starts.set(at);
            }
        }
        return starts.stream().toArray();
    }

    private static char wordSymbol(int index) {
        if (index == WORD_SYMBOLS.length()) {
            throw new EvaluationFailure("The regular expression is past the limit for one with \\b: it can tell "
                    + WORD_SYMBOLS.length() + " letters and digits apart.");
        }
        return WORD_SYMBOLS.charAt(index);
    }
}
