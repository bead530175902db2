package dev.varve.modelservice.apply;

import dev.varve.model.ColumnUse;
import dev.varve.model.DatabaseNames;
import dev.varve.model.Import;
import dev.varve.model.Model;
import dev.varve.model.Source;
import dev.varve.model.error.Refusal;
import dev.varve.model.value.EventEncoding;
import dev.varve.modelservice.workers.ImportWorkerClient;
import dev.varve.protocol.message.Query;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Has an import worker find out how a captured table or a topic encodes a column. */
@Singleton
class SourceEncodings {
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    private final ImportWorkerClient questions;

    SourceEncodings(ImportWorkerClient questions) {
        this.questions = questions;
    }

    /** It is unknown if the source doesn't answer, or no longer shows the column. */
    EventEncoding of(Model current, Import anImport, ColumnUse.Candidate column) {
        Source source = current.sourceOf(anImport);
        String from = anImport.sideNames().get(column.side());
        Query<Query.Encodings> query = source instanceof Source.Database database
                ? new Query.TableEncodings(database, from)
                : new Query.TopicEncodings((Source.Topics) source, from, List.of(column.name()));
        try {
            Map<String, EventEncoding> found =
                    questions.ask(query, current.version(), PATIENCE).byColumn();
            return DatabaseNames.matches(column.name(), found.keySet()).stream()
                    .findFirst()
                    .map(found::get)
                    .orElse(EventEncoding.UNKNOWN);
        } catch (Refusal unanswered) {
            return EventEncoding.UNKNOWN;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return EventEncoding.UNKNOWN;
        }
    }
}
