package dev.varve.model.file;

import dev.varve.model.error.Refusal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Gathers the problems and warnings of model files, so that one refusal lists them all. */
final class ProblemReport {
    private static final int MOST_PROBLEMS = 100;

    private record Line(String file, int number, String text) {}

    private final List<Line> problems = new ArrayList<>();
    private final List<Line> warnings = new ArrayList<>();
    private final Set<YamlValue> unreadable = new HashSet<>();

    /** Reports that a value could not be read. Only the first such problem of each value is kept. */
    void refuse(YamlValue at, String message) {
        if (unreadable.add(at)) {
            add(line(at, message));
        }
    }

    /** Suppresses further problems at this value, since they would follow from one that is already reported. */
    void suppressFurtherProblems(YamlValue at) {
        unreadable.add(at);
    }

    /** Reports a problem of validation, unless the value could not be read: then validation saw only a placeholder. */
    void refuseUnlessUnreadable(YamlValue at, String message) {
        if (!unreadable.contains(at)) {
            add(line(at, message));
        }
    }

    /**
     * Reports a problem that the files cause in a part of the model which they don't declare, so it has no file or
     * line.
     */
    void refuseWithoutPlace(String message) {
        add(new Line("", 0, message));
    }

    void warn(YamlValue at, String message) {
        warnings.add(line(at, message));
    }

    List<String> warnings() {
        return texts(warnings);
    }

    void throwIfRefused() {
        if (!problems.isEmpty()) {
            throw new Refusal(String.join("\n", texts(problems)));
        }
    }

    private void add(Line problem) {
        if (problems.size() == MOST_PROBLEMS) {
            throw new Refusal(
                    String.join("\n", texts(problems)) + "\nThere are more problems than these " + MOST_PROBLEMS + ".");
        }
        problems.add(problem);
    }

    private static Line line(YamlValue at, String message) {
        return new Line(at.file, at.line, at.place() + ": " + message);
    }

    /**
     * Sorts by file and line, indents continuation lines, and blanks control characters, which a terminal would obey.
     */
    private static List<String> texts(List<Line> lines) {
        return lines.stream()
                .sorted(Comparator.comparing(Line::file).thenComparingInt(Line::number))
                .map(line -> line.text().replace("\n", "\n    ").replaceAll("[\\p{Cc}&&[^\n]]", " "))
                .distinct()
                .toList();
    }
}
