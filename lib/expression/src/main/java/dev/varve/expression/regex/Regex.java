package dev.varve.expression.regex;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import dev.varve.expression.kernel.Texts;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A regular expression with Python's syntax and meaning, matched in linear time. Threads may share it. */
public final class Regex {
    private final int groups;
    private final Map<String, Integer> groupNames;
    private final Alphabet alphabet;
    private final Pattern pattern;

    /** Throws a {@link EvaluationFailure} that says what is wrong with the pattern. */
    public Regex(String source, RegexFlags flags) {
        ParsedPattern parsed = PatternParser.parse(source, flags);
        groups = parsed.groups();
        groupNames = parsed.groupNames();
        alphabet = new Alphabet(parsed);
        String translated = parsed.pieces().stream()
                .map(piece -> piece instanceof ParsedPattern.OneOf oneOf
                        ? alphabet.translate(oneOf.characters())
                        : ((ParsedPattern.Structure) piece).text())
                .collect(Collectors.joining());
        // Every match consumes one extra symbol, which at the end of the text is the end mark. So the user's pattern
        // can never match the end mark itself, nor see the false end at which RE2/J cuts the text when it looks for
        // groups.
        pattern = Pattern.compile("(?:" + translated + ")(?s:.)");
    }

    /** Whether the pattern has no special character, and so matches only its own text. */
    public static boolean isLiteral(String source) {
        return source.chars().noneMatch(c -> "\\.^$*+?{[()|".indexOf(c) >= 0);
    }

    /** The pattern that matches a literal text. */
    public static String escape(String text) {
        return text.replaceAll("[\\p{Punct}\\s]", "\\\\$0");
    }

    public int groups() {
        return groups;
    }

    /** The number of the group with a name, or -1. */
    public int group(String name) {
        return groupNames.getOrDefault(name, -1);
    }

    public boolean occursIn(String text) {
        return new Search(text).next();
    }

    public boolean starts(String text) {
        return new Search(text).matcher.lookingAt();
    }

    public boolean matches(String text) {
        return new Search(text).matcher.matches();
    }

    /** A group of the first match, or null. */
    public @Nullable String extract(String text, int group) {
        Search search = new Search(text);
        return search.next() ? search.group(group) : null;
    }

    public long count(String text) {
        Search search = new Search(text);
        long count = 0;
        while (search.next()) {
            count++;
        }
        return count;
    }

    public String replace(String text, Replacement replacement, int most, long lengthLimit) {
        Search search = new Search(text);
        StringBuilder out = new StringBuilder();
        for (int count = 0; count < most && search.next(); count++) {
            out.append(search.skipped());
            for (Replacement.Part part : replacement.parts()) {
                String inserted = part.group() < 0 ? part.text() : search.group(part.group());
                Texts.requireWithinLimit(
                        out.append(inserted == null ? "" : inserted).length(), text, lengthLimit);
            }
        }
        Texts.requireWithinLimit(out.append(search.rest()).length(), text, lengthLimit);
        return out.toString();
    }

    /** As in Python, the groups of each separator are items too. */
    public String[] split(String text, int most, long lengthLimit) {
        Search search = new Search(text);
        List<@Nullable String> items = new ArrayList<>();
        long length = 0;
        for (int count = 0; count < most && search.next(); count++) {
            items.add(search.skipped());
            for (int group = 1; group <= groups; group++) {
                String item = search.group(group);
                length += item == null ? 1 : item.length() + 1;
                Texts.requireWithinLimit(length, text, lengthLimit);
                items.add(item);
            }
        }
        items.add(search.rest());
        return items.toArray(String[]::new);
    }

    /** Walks over the matches in one text. */
    private final class Search {
        private final SymbolText symbols;
        private final Matcher matcher;
        private int skippedFrom;
        private int end;
        private int from;

        Search(String text) {
            symbols = new SymbolText(text, alphabet);
            matcher = pattern.matcher(symbols);
        }

        boolean next() {
            if (from > symbols.end() || !matcher.find(from)) {
                return false;
            }
            skippedFrom = end;
            end = matcher.end() - 1;
            from = end == matcher.start() ? end + 1 : end;
            return true;
        }

        /** The text between the match before and this one. */
        String skipped() {
            return symbols.text(skippedFrom, matcher.start());
        }

        String rest() {
            return symbols.text(end, symbols.end());
        }

        @Nullable
        String group(int group) {
            int start = matcher.start(group);
            return start < 0 ? null : symbols.text(start, group == 0 ? end : matcher.end(group));
        }
    }
}
