package dev.varve.modelservice.apply;

import dev.varve.model.ColumnUse;
import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.Model;
import dev.varve.model.Source;
import dev.varve.model.error.Refusal;
import dev.varve.modelservice.workers.ImportWorkerClient;
import dev.varve.protocol.message.Query;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Has an import worker check the source databases, tables and columns that a change of the model begins to use. */
@Singleton
class DatabaseChecks {
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final Duration COLUMNS_PATIENCE = Duration.ofSeconds(20);

    private final ImportWorkerClient questions;

    DatabaseChecks(ImportWorkerClient questions) {
        this.questions = questions;
    }

    /**
     * Returns the warnings, and refuses if there are errors. Tables that the change stops using are not checked, since
     * their database may be gone.
     */
    List<String> check(Model current, Model next) throws InterruptedException {
        List<String> errors = new ArrayList<>();
        List<String> warnings = new ArrayList<>();
        for (Source source : next.sources()) {
            if (!(source instanceof Source.Database database)) {
                continue;
            }
            ColumnChecks columns = new ColumnChecks(current, next, source);
            List<String> tables = tables(next, source);
            boolean known = current.sources().contains(source)
                    && tables(current, source).containsAll(tables);
            if (!known) {
                Query.Findings found =
                        questions.ask(new Query.CheckDatabase(database, tables), current.version(), PATIENCE);
                errors.addAll(found.errors());
                warnings.addAll(found.warnings());
                columns.check(found.columns(), errors, warnings);
            } else if (!columns.tables().isEmpty()) {
                columns.check(columnsOf(database, columns.tables(), current, warnings), errors, warnings);
            }
        }
        if (!errors.isEmpty()) {
            throw new Refusal(String.join("\n", errors));
        }
        return warnings;
    }

    /**
     * Ends the capture of new source columns that no mapping reads. An apply that makes a version does that anyway;
     * this is for one that changes nothing. Returns the warnings.
     */
    List<String> reviewColumns(Model model) throws InterruptedException {
        if (model.sources().stream()
                .noneMatch(source -> source instanceof Source.Database
                        && !tables(model, source).isEmpty())) {
            return List.of();
        }
        try {
            questions.ask(new Query.ReviewColumns(), model.version(), COLUMNS_PATIENCE);
            return List.of();
        } catch (Refusal unanswered) {
            return List.of(
                    "New columns of captured tables stay captured until the next apply. " + unanswered.getMessage());
        }
    }

    /** The tables' columns. If the database is down this only warns, so that a mapping can be corrected meanwhile. */
    private Map<String, List<String>> columnsOf(
            Source.Database database, List<String> tables, Model current, List<String> warnings)
            throws InterruptedException {
        Query.Findings found;
        try {
            found = questions.ask(new Query.CheckDatabase(database, tables), current.version(), COLUMNS_PATIENCE);
        } catch (Refusal unanswered) {
            found = new Query.Findings(List.of(unanswered.getMessage()), List.of(), Map.of());
        }
        if (!found.columns().keySet().containsAll(tables)) {
            warnings.add("Some changed mappings could not be checked against the source '" + database.name() + "'. "
                    + String.join(" ", found.errors()));
        }
        return found.columns();
    }

    /**
     * The columns that a captured import reads and that its tables no longer have. Empty for any other import, and if
     * the database doesn't answer.
     */
    Set<String> missingColumns(Model current, Entity entity, Import anImport) {
        if (!(current.sourceOf(anImport) instanceof Source.Database database)) {
            return Set.of();
        }
        List<String> tables = anImport.sideNames();
        Map<String, List<String>> columns;
        try {
            columns = columnsOf(database, tables, current, new ArrayList<>());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return Set.of();
        }
        return ColumnUse.of(entity, anImport).stream()
                .filter(use -> columns.keySet().containsAll(tables))
                .filter(use -> !use.reachesInto(side -> columns.getOrDefault(tables.get(side), List.of())))
                .flatMap(use -> use.names().stream())
                .collect(Collectors.toSet());
    }

    private static List<String> tables(Model model, Source source) {
        return model.entities().stream()
                .flatMap(entity -> entity.imports().stream())
                .filter(anImport -> source.name().equals(anImport.source()))
                .flatMap(anImport -> anImport.sideNames().stream())
                .distinct()
                .toList();
    }
}
