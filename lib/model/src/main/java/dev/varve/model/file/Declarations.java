package dev.varve.model.file;

import static dev.varve.model.value.BadValue.quote;

import dev.varve.model.Entity;
import dev.varve.model.Mirror;
import dev.varve.model.Settings;
import dev.varve.model.Source;
import dev.varve.model.error.Refusal;
import dev.varve.model.validation.Finding;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The settings, sources, entities and mirrors that a set of model files declares. It remembers the file and line of each, so
 * that the problems which validation finds later can be reported there.
 */
public final class Declarations {
    /** In a problem, it follows the name of an entity, source or mirror that has no file and line. */
    public static final String NOT_IN_FILES = " (applied earlier, not in these files)";

    private static final int MOST_FILES = 5000;

    private final ProblemReport report = new ProblemReport();
    private final List<Source> sources = new ArrayList<>();
    private final List<Entity> entities = new ArrayList<>();
    private final List<Mirror> mirrors = new ArrayList<>();

    /**
     * Where each thing is declared, by the first two steps of a {@link Finding#path()}, such as {@code entities,
     * customer}.
     */
    private final Map<List<String>, YamlValue> nodes = new HashMap<>();

    private Settings settings;

    /**
     * False once a whole file or source is unreadable. Validation is then skipped, as it would only report
     * consequences.
     */
    private boolean canValidate = true;

    private Declarations(Settings current) {
        settings = current;
    }

    /**
     * Reads the files. Most problems are not thrown here but kept, so that {@link #refuseProblems} can list them
     * together with those of validation. The caller must call that before it uses the result.
     *
     * @param current the settings to keep where the files declare none
     * @throws Refusal if the files can't be read at all
     */
    public static Declarations read(List<ModelFile> files, Map<String, String> variables, Settings current) {
        if (files.isEmpty()) {
            throw new Refusal("There is no model file to read. Give a YAML file, or a folder with some.");
        }
        if (files.size() > MOST_FILES) {
            throw new Refusal("These are " + files.size() + " model files, past the limit of " + MOST_FILES
                    + ". Apply the model in several parts.");
        }
        Declarations declarations = new Declarations(current);
        declarations.readAll(files, new Variables(variables));
        return declarations;
    }

    public Settings settings() {
        return settings;
    }

    public List<Source> sources() {
        return List.copyOf(sources);
    }

    public List<Entity> entities() {
        return List.copyOf(entities);
    }

    public List<Mirror> mirrors() {
        return List.copyOf(mirrors);
    }

    /**
     * Reports the problems found in reading, and the findings that are not warnings, each with its file and line.
     *
     * @throws Refusal with all problems, if reading or validation found any
     */
    public void refuseProblems(List<Finding> findings) {
        findings.stream()
                .filter(finding -> !finding.warning())
                .forEach(finding -> placeOf(finding)
                        .ifPresentOrElse(
                                at -> report.refuseUnlessUnreadable(at, finding.message()),
                                () -> report.refuseWithoutPlace(
                                        finding.path().get(1) + NOT_IN_FILES + ": " + finding.message())));
        report.throwIfRefused();
    }

    /** The warnings from reading the files, and the given findings that concern something which the files declare. */
    public List<String> warnings(List<Finding> advice) {
        advice.forEach(finding -> placeOf(finding).ifPresent(at -> report.warn(at, finding.message())));
        return report.warnings();
    }

    private Optional<YamlValue> placeOf(Finding finding) {
        List<String> path = finding.path();
        return Optional.ofNullable(nodes.get(path.subList(0, 2)))
                .map(declared -> declared.find(path.subList(2, path.size())));
    }

    private void readAll(List<ModelFile> files, Variables variables) {
        List<YamlValue> empty = new ArrayList<>();
        YamlSizeBudget written = new YamlSizeBudget();
        YamlSizeBudget filled = new YamlSizeBudget();
        for (ModelFile file : files) {
            Optional<List<YamlValue>> documents = new YamlParser(file, variables, report, written, filled).documents();
            canValidate &= documents.isPresent();
            documents.ifPresent(all -> all.forEach(this::readDocument));
            documents.filter(List::isEmpty).ifPresent(none -> empty.add(YamlValue.nothing(file.name(), 1)));
        }
        for (YamlValue file : empty) {
            if (empty.size() == files.size()) {
                report.refuse(
                        file,
                        "the file is empty. A model has settings, sources, entities or mirrors; 'varve init FILE' writes one.");
            } else {
                report.warn(file, "the file is empty.");
            }
        }
        if (!canValidate) {
            report.throwIfRefused();
        }
    }

    private void readDocument(YamlValue document) {
        YamlFields model =
                new YamlFields(document, "a model file", report, "entities", "sources", "settings", "mirrors");
        readSettings(model.fields("settings", "hash_algorithm", "persist_validity", "result_views"));
        for (YamlValue node : model.list("sources")) {
            Optional<Source> source = SourceReader.read(node, report);
            canValidate &= source.isPresent();
            // An identical source or mirror may be declared in several files, so that they can be applied alone or
            // together.
            source.filter(read -> !sources.contains(read) && isFirst("sources", read.name(), node))
                    .ifPresent(sources::add);
        }
        for (YamlValue node : model.list("entities")) {
            Entity entity = new EntityReader(node, report).read();
            if (isFirst("entities", entity.slug(), node)) {
                entities.add(entity);
            }
        }
        for (YamlValue node : model.list("mirrors")) {
            MirrorReader.read(node, report)
                    .filter(read -> !mirrors.contains(read) && isFirst("mirrors", read.name(), node))
                    .ifPresent(mirrors::add);
        }
    }

    private void readSettings(YamlFields fields) {
        Settings before = settings;
        settings = new Settings(
                fields.choice("hash_algorithm", Settings.HashAlgorithm.class).orElse(before.hashAlgorithm()),
                fields.flag("persist_validity", before.persistValidity()),
                fields.flag("result_views", before.resultViews()));
        checkAgreement(fields, "hash_algorithm", before.hashAlgorithm() == settings.hashAlgorithm());
        checkAgreement(fields, "persist_validity", before.persistValidity() == settings.persistValidity());
        checkAgreement(fields, "result_views", before.resultViews() == settings.resultViews());
    }

    private void checkAgreement(YamlFields fields, String key, boolean same) {
        fields.get(key).ifPresent(node -> {
            YamlValue first = nodes.putIfAbsent(List.of("settings", key), node);
            if (first != null && !same) {
                report.refuse(
                        node,
                        key + " has another value at " + first.place() + ". It holds for all entities: keep one.");
            }
        });
    }

    private boolean isFirst(String list, String name, YamlValue node) {
        YamlValue first = nodes.putIfAbsent(List.of(list, name), node);
        if (first != null && !name.isEmpty()) {
            report.refuseUnlessUnreadable(
                    node,
                    quote(name) + " is already among the " + list + ", at " + first.place()
                            + ". Keep one, or rename it.");
        }
        return first == null;
    }
}
