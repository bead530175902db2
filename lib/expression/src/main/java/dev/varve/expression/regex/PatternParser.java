package dev.varve.expression.regex;

import dev.varve.expression.kernel.EvaluationFailure;
import dev.varve.expression.kernel.Texts;
import dev.varve.expression.regex.ParsedPattern.LineEnds;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a regular expression in Python's syntax, and refuses what can't be matched in linear time. */
final class PatternParser {
    private static final int MOST_CHARACTERS = 1_000;
    private static final int MOST_STEPS = 1_000;
    private static final int DEEPEST_NESTING = 50;

    private static final Pattern LEADING_FLAGS = Pattern.compile("\\(\\?([aimsux]+)\\)");
    private static final Pattern PLAIN_GROUP = Pattern.compile("\\?([aisux]*(?:-[isx]+)?):");
    private static final Pattern NAMED_GROUP = Pattern.compile("\\?P<([\\p{L}_][\\p{L}\\p{N}_]*)>");
    private static final Pattern LOOKAROUND = Pattern.compile("\\?(?:<?[=!]|>|\\(|P=)");
    private static final Pattern REPEAT = Pattern.compile("[*+?]|\\{(?!})(\\d*)(?:,(\\d*))?}");
    private static final Pattern COMMENT = Pattern.compile("\\(\\?#[^)]*\\)");
    private static final Pattern LAYOUT = Pattern.compile("\\s+|#[^\\n]*");
    private static final Pattern ANCHOR = Pattern.compile("[$^]|\\\\[AZbB]");
    private static final Pattern CATEGORY = Pattern.compile("\\\\([dDsSwW])");
    private static final Pattern BACKREFERENCE = Pattern.compile("\\\\(?![0-7]{3})[1-9]");
    private static final Pattern RANGE = Pattern.compile("-(?=[^\\]])");

    private final PatternCursor pattern;
    private final List<ParsedPattern.Piece> pieces = new ArrayList<>();
    private final Map<String, Integer> groupNames = new LinkedHashMap<>();
    /** A set can span all of Unicode, so equal ones are kept once. */
    private final Map<BitSet, ParsedPattern.OneOf> sets = new HashMap<>();

    private RegexFlags flags;
    private int groups;
    private @Nullable BitSet word;
    private boolean hasLineEnd;
    private boolean hasTextEnd;

    private PatternParser(String pattern, RegexFlags flags) {
        this.pattern = new PatternCursor(pattern);
        this.flags = flags;
    }

    static ParsedPattern parse(String pattern, RegexFlags flags) {
        if (Texts.length(pattern) > MOST_CHARACTERS) {
            throw wrong("is longer than the limit of " + MOST_CHARACTERS + " characters");
        }
        return new PatternParser(pattern, flags).parse();
    }

    private ParsedPattern parse() {
        for (Matcher leading; (leading = pattern.take(LEADING_FLAGS)) != null; ) {
            flags = flags.with(leading.group(1));
        }
        alternatives(0);
        if (!pattern.atEnd()) {
            throw wrong("has a ) that closes nothing. For the character, write \\)");
        }
        if (hasLineEnd && hasTextEnd) {
            throw wrong("can't have \\Z together with $ or a multiline ^. Use one of them");
        }
        LineEnds lineEnds =
                !hasLineEnd ? LineEnds.NONE : flags.has(RegexFlags.MULTILINE) ? LineEnds.ALL : LineEnds.LAST;
        return new ParsedPattern(pieces, groups, groupNames, word, lineEnds);
    }

    /**
     * Parses up to the end of the group. Like the other parsing methods, it returns the number of steps that it adds to
     * the matcher.
     */
    private int alternatives(int depth) {
        int steps = 0;
        skipComments();
        while (!pattern.atEnd() && !pattern.sees(')')) {
            if (pattern.accept('|')) {
                add("|");
            } else if (anchor()) {
                steps++;
            } else {
                steps += repeated(atom(depth));
            }
            if (steps > MOST_STEPS) {
                throw tooLarge();
            }
            skipComments();
        }
        return steps;
    }

    private boolean anchor() {
        Matcher anchor = pattern.take(ANCHOR);
        if (anchor == null) {
            return false;
        }
        String text = anchor.group();
        boolean lineStart = text.equals("^") && flags.has(RegexFlags.MULTILINE);
        hasLineEnd |= lineStart || text.equals("$");
        hasTextEnd |= text.equals("\\Z");
        if (text.equalsIgnoreCase("\\b")) {
            word = CharacterSets.category('w', flags);
        }
        add(
                switch (text) {
                    case "^" -> lineStart ? "(?m:^)" : "\\A";
                    case "$", "\\Z" -> "(?m:$)";
                    default -> text;
                });
        return true;
    }

    private int atom(int depth) {
        Matcher repeat = pattern.take(REPEAT);
        if (repeat != null) {
            throw wrong("has nothing for its " + repeat.group() + " to repeat. For the character, write \\"
                    + repeat.group());
        }
        if (pattern.accept('(')) {
            return group(depth + 1);
        }
        if (pattern.take(BACKREFERENCE) != null) {
            throw notLinear();
        }
        pieces.add(sets.computeIfAbsent(characters(), ParsedPattern.OneOf::new));
        return 1;
    }

    private int repeated(int steps) {
        skipComments();
        Matcher repeat = pattern.take(REPEAT);
        if (repeat == null) {
            return steps;
        }
        int times = 1;
        if (repeat.group(1) == null) {
            add(repeat.group());
        } else {
            int least = repeat.group(1).isEmpty() ? 0 : count(repeat.group(1));
            String most = Objects.requireNonNullElse(repeat.group(2), repeat.group(1));
            times = most.isEmpty() ? least : count(most);
            if (times < least) {
                throw wrong("has a repeat " + repeat.group() + " whose first number is the larger");
            }
            add("{" + least + "," + (most.isEmpty() ? "" : times) + "}");
        }
        if (pattern.accept('?')) {
            add("?");
        } else if (pattern.sees('+')) {
            throw notLinear();
        }
        return steps * Math.max(1, times);
    }

    private int group(int depth) {
        if (depth > DEEPEST_NESTING) {
            throw wrong("is nested deeper than the limit of " + DEEPEST_NESTING);
        }
        RegexFlags outer = flags;
        Matcher plain = pattern.take(PLAIN_GROUP);
        if (plain != null) {
            flags = flags.with(plain.group(1));
            add("(?:");
        } else {
            capture();
        }
        int steps = alternatives(depth);
        if (!pattern.accept(')')) {
            throw wrong("has a ( that is not closed. For the character, write \\(");
        }
        add(")");
        flags = outer;
        return steps + 1;
    }

    private void capture() {
        groups++;
        Matcher named = pattern.take(NAMED_GROUP);
        if (named != null && groupNames.put(named.group(1), groups) != null) {
            throw wrong("has two groups called " + named.group(1));
        }
        if (named == null && pattern.sees('?')) {
            throw pattern.take(LOOKAROUND) != null
                    ? notLinear()
                    : wrong(
                            "has an unknown kind of group. A named one is (?P<name>...), and flags such as (?im) go first");
        }
        add("(");
    }

    private BitSet characters() {
        if (pattern.accept('.')) {
            return CharacterSets.opposite(
                    flags.has(RegexFlags.DOTALL) ? new BitSet() : CharacterSets.range('\n', '\n', flags));
        }
        if (!pattern.accept('[')) {
            return member(false);
        }
        boolean negated = pattern.accept('^');
        BitSet set = new BitSet();
        do {
            if (pattern.atEnd()) {
                throw wrong("has a [ that is not closed. For the character, write \\[");
            }
            set.or(member(true));
        } while (!pattern.accept(']'));
        return negated ? CharacterSets.opposite(set) : set;
    }

    /** A category or a character, or within brackets also a range. */
    private BitSet member(boolean inBrackets) {
        Matcher category = pattern.take(CATEGORY);
        if (category != null) {
            return CharacterSets.category(category.group(1).charAt(0), flags);
        }
        int first = pattern.character();
        int last = inBrackets && pattern.take(RANGE) != null ? pattern.character() : first;
        if (last < first) {
            throw wrong("has a range in [...] that runs backwards. For the character -, write \\-");
        }
        return CharacterSets.range(first, last, flags);
    }

    private void skipComments() {
        boolean skipped = true;
        while (skipped) {
            skipped = pattern.take(COMMENT) != null || (flags.has(RegexFlags.VERBOSE) && pattern.take(LAYOUT) != null);
        }
    }

    private void add(String structure) {
        pieces.add(new ParsedPattern.Structure(structure));
    }

    private static int count(String digits) {
        if (new BigInteger(digits).compareTo(BigInteger.valueOf(MOST_STEPS)) > 0) {
            throw tooLarge();
        }
        return Integer.parseInt(digits);
    }

    private static EvaluationFailure tooLarge() {
        return wrong("is past the limit of " + MOST_STEPS + " parts once its counted repeats are written out");
    }

    private static EvaluationFailure notLinear() {
        return wrong("can't have a lookaround, a backreference or a possessive repeat, as it must match in linear"
                + " time. Capture the surroundings in a group instead");
    }

    private static EvaluationFailure wrong(String fault) {
        return new EvaluationFailure("The regular expression " + fault + ".");
    }
}
