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
 * Gives one symbol to all characters that a pattern can't tell apart. RE2 then matches symbols instead of text, which
 * lends it Python's meaning of {@code \w}, {@code \b}, {@code $} and ignored case: its own is ASCII or differs.
 */
final class Alphabet {
    /** All that RE2's {@code \b} takes for word characters. */
    private static final String WORD_SYMBOLS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

    private static final char FIRST_OTHER_SYMBOL = 0x100;
    private static final char UNUSED_SYMBOL = '!';

    private final LineEnds lineEnds;
    /** The first code point of each run of characters that share a symbol. */
    private final int[] starts;

    private final char[] symbols;
    private final char[] latinSymbols = new char[256];

    Alphabet(ParsedPattern syntax) {
        lineEnds = syntax.lineEnds();
        BitSet word = Objects.requireNonNullElseGet(syntax.word(), BitSet::new);
        Set<BitSet> sets = new LinkedHashSet<>(List.of(word));
        for (ParsedPattern.Piece piece : syntax.pieces()) {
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

    /** The set as a class of symbols. */
    String spell(BitSet set) {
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

    /** A symbol for each code point, and a line feed to mark the end. */
    char[] spell(String text) {
        char[] spelled = new char[Texts.length(text) + 1];
        int at = 0;
        for (int i = 0; i < spelled.length - 1; i++) {
            int c = text.codePointAt(at);
            at += Character.charCount(c);
            if (c == '\n' && (lineEnds == LineEnds.ALL || (lineEnds == LineEnds.LAST && at == text.length()))) {
                spelled[i] = '\n';
            } else {
                spelled[i] = c < latinSymbols.length ? latinSymbols[c] : search(c);
            }
        }
        spelled[spelled.length - 1] = '\n';
        return spelled;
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
