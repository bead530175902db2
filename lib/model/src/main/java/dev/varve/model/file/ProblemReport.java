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
    private final Set<YamlValue> misread = new HashSet<>();

    /** A value could not be read. */
    void refuse(YamlValue at, String message) {
        if (misread.add(at)) {
            add(line(at, message));
        }
    }

    /** Keeps quiet about what follows from a mistake that is reported elsewhere. */
    void excuse(YamlValue at) {
        misread.add(at);
    }

    /** What was read makes no valid model. That is not news where a stand-in took the place of a misread value. */
    void refuseIfRead(YamlValue at, String message) {
        if (!misread.contains(at)) {
            add(line(at, message));
        }
    }

    /** The files break something that they don't declare. */
    void refuseElsewhere(String message) {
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

    /** Further lines of a message are indented, and control characters would drive the user's terminal. */
    private static List<String> texts(List<Line> lines) {
        return lines.stream()
                .sorted(Comparator.comparing(Line::file).thenComparingInt(Line::number))
                .map(line -> line.text().replace("\n", "\n    ").replaceAll("[\\p{Cc}&&[^\n]]", " "))
                .distinct()
                .toList();
    }
}
