package dev.varve.modelservice.model;

import dev.varve.core.Refusal;
import dev.varve.core.message.Query;
import dev.varve.core.model.Import;
import dev.varve.core.model.Model;
import dev.varve.core.model.Source;
import dev.varve.platform.kafka.Questions;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Has an import worker try the databases that a change begins to rely on. */
@Singleton
class DatabaseChecks {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final Questions questions;

    DatabaseChecks(Questions questions) {
        this.questions = questions;
    }

    /** The warnings; errors are a refusal. Giving up tables is not checked, since their database may be gone. */
    List<String> check(Model current, Model next) throws InterruptedException {
        List<String> errors = new ArrayList<>();
        List<String> warnings = new ArrayList<>();
        for (Source source : next.sources()) {
            List<String> tables = tables(next, source);
            boolean known = current.sources().contains(source)
                    && tables(current, source).containsAll(tables);
            if (source instanceof Source.Database database && !known) {
                Query.Findings found =
                        questions.ask(new Query.CheckDatabase(database, tables), current.version(), PATIENCE);
                errors.addAll(found.errors());
                warnings.addAll(found.warnings());
            }
        }
        if (!errors.isEmpty()) {
            throw new Refusal(String.join("\n", errors));
        }
        return warnings;
    }

    private static List<String> tables(Model model, Source source) {
        return model.entities().stream()
                .flatMap(entity -> entity.imports().stream())
                .filter(feed -> source.name().equals(feed.source()))
                .flatMap(feed -> Stream.concat(
                        Stream.of(feed.from()), feed.joins().stream().map(Import.Join::from)))
                .distinct()
                .toList();
    }
}
