package dev.varve.expression.regex;

import dev.varve.expression.kernel.Texts;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Sets of code points, with the meaning that Python gives them. Each method returns a new set. */
final class CharacterSets {
    static final int SIZE = Character.MAX_CODE_POINT + 1;

    private static final int ASCII_SIZE = 128;
    private static final BitSet DIGITS = where(Character::isDigit);
    private static final BitSet SPACES = where(Texts::isSpace);
    private static final BitSet WORD = where(c -> c == '_'
            || Character.isLetterOrDigit(c)
            || Character.getType(c) == Character.LETTER_NUMBER
            || Character.getType(c) == Character.OTHER_NUMBER);
    private static final int[] CASED = where(c -> folded(c) != c).stream().toArray();

    private CharacterSets() {}

    /** The set of an escape: {@code d}, {@code s} or {@code w}, or the capital letter for its opposite. */
    static BitSet category(char letter, RegexFlags flags) {
        BitSet all = switch (Character.toLowerCase(letter)) {
            case 'd' -> DIGITS;
            case 's' -> SPACES;
            default -> WORD;
        };
        BitSet set = all.get(0, flags.has(RegexFlags.ASCII) ? ASCII_SIZE : SIZE);
        if (flags.has(RegexFlags.ASCII)) {
            set.clear(0x1c, ' ');
        }
        return Character.isUpperCase(letter) ? opposite(set) : set;
    }

    /** The characters from first to last, and their other cases where case is ignored. */
    static BitSet range(int first, int last, RegexFlags flags) {
        BitSet set = new BitSet();
        set.set(first, last + 1);
        if (flags.has(RegexFlags.IGNORECASE)) {
            int[] cased = Arrays.stream(CASED)
                    .filter(c -> c < ASCII_SIZE || !flags.has(RegexFlags.ASCII))
                    .toArray();
            Arrays.stream(cased).filter(c -> c >= first && c <= last).forEach(c -> set.set(folded(c)));
            Arrays.stream(cased).filter(c -> set.get(folded(c))).forEach(set::set);
        }
        return set;
    }

    static BitSet opposite(BitSet set) {
        BitSet opposite = (BitSet) set.clone();
        opposite.flip(0, SIZE);
        return opposite;
    }

    private static int folded(int c) {
        return Character.toLowerCase(Character.toUpperCase(c));
    }

    private static BitSet where(IntPredicate test) {
        BitSet set = new BitSet();
        IntStream.range(0, SIZE).filter(test).forEach(set::set);
        return set;
    }
}
