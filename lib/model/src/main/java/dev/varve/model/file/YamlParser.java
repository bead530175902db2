package dev.varve.model.file;

import static dev.varve.model.value.BadValue.quote;

import dev.varve.model.value.ValueText;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.events.CollectionEndEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;
import org.snakeyaml.engine.v2.schema.FailsafeSchema;

/**
 * Parses one file into {@link YamlValue}s, with aliases, merge keys and variables resolved. It refuses custom tags and
 * never instantiates a class that a file names.
 */
final class YamlParser {
    private static final Set<String> NOTHING = Set.of("", "~", "null", "Null", "NULL");
    private static final Pattern NO_BREAK_SPACE = Pattern.compile("(?m)(^[ -]*+|:)\\x{A0}");
    private static final Pattern OWN_TAG = Pattern.compile(Pattern.quote(Tag.PREFIX) + "[a-z]+");
    private static final int MOST_LEVELS = 20;
    private static final String TOO_DEEP =
            "values are nested past the limit of " + MOST_LEVELS + " levels, or an alias refers to itself.";

    /** A problem after which the rest of the file can't be read. */
    private static final class Unreadable extends Exception {
        private static final long serialVersionUID = 1L;
        private final int line;

        Unreadable(int line, String message) {
            super(message, null, false, false);
            this.line = line;
        }
    }

    private final ModelFile file;
    private final Variables variables;
    private final ProblemReport report;
    private final YamlSizeBudget written;
    private final YamlSizeBudget filled;

    /**
     * All files of a request share the same two budgets.
     *
     * @param written counts the files as they are written
     * @param filled counts them with aliases and variables expanded
     */
    YamlParser(
            ModelFile file, Variables variables, ProblemReport report, YamlSizeBudget written, YamlSizeBudget filled) {
        this.written = written;
        this.filled = filled;
        this.file = file;
        this.variables = variables;
        this.report = report;
    }

    /** The file's non-empty documents. If the file is not valid YAML, that is reported and the result is absent. */
    Optional<List<YamlValue>> documents() {
        try {
            return Optional.of(parse());
        } catch (Unreadable e) {
            refuse(e.line, String.valueOf(e.getMessage()));
        } catch (MarkedYamlEngineException e) {
            explain(e);
        } catch (ReaderException e) {
            String before = file.text().substring(0, Math.max(0, file.text().indexOf(e.getCodePoint())));
            refuse(
                    StringUtils.countMatches(before, '\n') + 1,
                    "YAML does not allow the character U+%04X. Remove it, and save the file as UTF-8 text."
                            .formatted(e.getCodePoint()));
        } catch (YamlEngineException e) {
            refuse(1, "this is not valid YAML: " + e.getMessage());
        }
        return Optional.empty();
    }

    private List<YamlValue> parse() throws Unreadable {
        spend(written, 1, file.text().length(), 1);
        String text = Variables.mask(StringUtils.stripStart(file.text(), "\uFEFF"));
        LoadSettings settings = LoadSettings.builder()
                .setSchema(new FailsafeSchema())
                .setBufferSize(text.length() + 1)
                .setCodePointLimit(YamlSizeBudget.MOST_CHARACTERS + 1)
                .setMaxAliasesForCollections(YamlSizeBudget.MOST_VALUES)
                .build();
        checkShape(new Parse(settings).parseString(text));
        List<YamlValue> documents = new ArrayList<>();
        for (Node node : new Compose(settings).composeAllFromString(text)) {
            documents.add(convert(node, line(node.getStartMark()), 0));
        }
        documents.removeIf(YamlValue::isNothing);
        return documents;
    }

    /**
     * Checks the number and depth of nodes on the parser's events. This must come first: SnakeYAML builds the whole
     * tree recursively, and could run out of heap or stack.
     */
    private void checkShape(Iterable<Event> events) throws Unreadable {
        int depth = 0;
        for (Event event : events) {
            if (event instanceof NodeEvent) {
                spend(written, 1, 0, line(event.getStartMark()));
            }
            if (event instanceof CollectionEndEvent) {
                depth--;
            } else if (event instanceof CollectionStartEvent && ++depth > MOST_LEVELS) {
                throw new Unreadable(line(event.getStartMark()), TOO_DEEP);
            }
        }
    }

    private YamlValue convert(Node node, int line, int depth) throws Unreadable {
        if (depth > MOST_LEVELS) {
            throw new Unreadable(line, TOO_DEEP);
        }
        spend(filled, 1, 0, line);
        if (!OWN_TAG.matcher(node.getTag().getValue()).matches()) {
            throw new Unreadable(
                    line, "a value that starts with '!' is a YAML tag, and a model has none. Put the value in quotes.");
        }
        if (node instanceof MappingNode mapping) {
            return new YamlValue(file.name(), line, null, null, entries(mapping, depth));
        }
        if (node instanceof SequenceNode sequence) {
            List<YamlValue> items = new ArrayList<>();
            for (Node item : sequence.getValue()) {
                items.add(convert(item, line(item.getStartMark()), depth + 1));
            }
            return new YamlValue(file.name(), line, null, items, null);
        }
        return scalar((ScalarNode) node, line);
    }

    private YamlValue scalar(ScalarNode node, int line) {
        if (node.isPlain() && NOTHING.contains(node.getValue())) {
            return YamlValue.nothing(file.name(), line, node.getValue());
        }
        Set<String> problems = new LinkedHashSet<>();
        spend(filled, 0, variables.filledLength(node.getValue()), line);
        String text = variables.fill(node.getValue(), problems::add);
        if (!ValueText.storable(text).equals(text)) {
            problems.add("this text holds NUL or half of a surrogate pair, which can't be stored. Remove it.");
        }
        YamlValue scalar = new YamlValue(file.name(), line, text, null, null);
        problems.forEach(problem -> refuse(line, problem));
        if (!problems.isEmpty()) {
            report.suppressFurtherProblems(scalar);
        }
        return scalar;
    }

    private Map<String, YamlValue> entries(MappingNode mapping, int depth) throws Unreadable {
        Map<String, YamlValue> entries = new LinkedHashMap<>();
        List<YamlValue> merged = new ArrayList<>();
        for (NodeTuple tuple : mapping.getValue()) {
            int line = line(tuple.getKeyNode().getStartMark());
            if (!(tuple.getKeyNode() instanceof ScalarNode keyNode)) {
                throw new Unreadable(
                        line, "a key must be plain text. Put a value that starts with '{' or '[' in quotes.");
            }
            spend(filled, 1, variables.filledLength(keyNode.getValue()), line);
            String key = variables.fill(keyNode.getValue(), problem -> refuse(line, problem));
            YamlValue value = convert(tuple.getValueNode(), line, depth + 1);
            if (keyNode.isPlain() && key.equals("<<")) {
                merged.addAll(value.items == null ? List.of(value) : value.items);
                continue;
            }
            YamlValue first = entries.putIfAbsent(key, value);
            if (first != null) {
                refuse(
                        line,
                        "the key " + quote(key) + " is already on line " + first.line
                                + ". Keep one, or start a new list item with '- '.");
            }
        }
        for (YamlValue defaults : merged) {
            if (defaults.entries == null) {
                report.refuse(defaults, "'<<' merges mappings, but this is " + defaults.shape() + ".");
            } else {
                defaults.entries.forEach(entries::putIfAbsent);
            }
        }
        return entries;
    }

    /**
     * Reports a syntax error with a likely remedy. SnakeYAML's own message quotes the line, which may hold a password.
     */
    private void explain(MarkedYamlEngineException e) {
        int line = line(e.getProblemMark());
        String typed = file.text().lines().skip(line - 1L).findFirst().orElse("");
        String remedy = "Check the indentation, brackets and quotes; a value that holds ': ' or ', ' needs quotes.";
        if (typed.matches("[ -]*\t.*")) {
            remedy = "Indent with spaces: YAML allows no tabs there.";
        } else if (typed.startsWith("```")) {
            remedy = "Remove the Markdown fence around the model.";
        } else if (NO_BREAK_SPACE.matcher(file.text()).find()) {
            remedy = "The file has no-break spaces, as text from a web page does. Replace them with plain ones.";
        } else if (typed.matches(".*[`%].*")) {
            remedy = "Put the whole expression or format in single quotes, and double each single quote inside it.";
        }
        int start = e.getContextMark().isPresent() ? line(e.getContextMark()) : line;
        String problem = typed.contains("password") ? "" : ": " + e.getProblem().replaceFirst("\\. \\(.*", "");
        refuse(
                line,
                "this is not valid YAML" + problem + (start < line ? ", in what starts on line " + start : "") + ". "
                        + remedy);
    }

    /** Counts against the budget. Once that is exceeded, it throws all problems so far, so no further file is read. */
    private void spend(YamlSizeBudget budget, int values, long characters, int line) {
        if (!budget.spend(values, characters)) {
            refuse(line, YamlSizeBudget.EXCEEDED_MESSAGE);
            report.throwIfRefused();
        }
    }

    private void refuse(int line, String message) {
        report.refuse(YamlValue.nothing(file.name(), line), message);
    }

    private static int line(Optional<Mark> mark) {
        return mark.map(Mark::getLine).orElse(0) + 1;
    }
}
