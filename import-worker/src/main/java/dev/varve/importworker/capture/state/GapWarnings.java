package dev.varve.importworker.capture.state;

import dev.varve.fold.observation.StagedBatch;
import dev.varve.importworker.model.CurrentModel;
import dev.varve.importworker.staging.BatchWriter;
import dev.varve.importworker.staging.Staging;
import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.Model;
import dev.varve.model.value.Times;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.List;
import org.jboss.logging.Logger;

/** Warns that a source's log lacks changes, on the job of each import whose history is affected. */
@Singleton
public record GapWarnings(CurrentModel models, Staging staging, CaptureReaders readers) {
    private static final Logger LOG = Logger.getLogger(GapWarnings.class);

    /** The times are the source's, in microseconds. The warning rounds them outwards to seconds. */
    public void warn(String source, Collection<String> tables, long from, long to, String cause)
            throws InterruptedException {
        Model model = models.latest();
        SourceImports imports = SourceImports.bySource(model).get(source);
        if (imports == null || tables.isEmpty()) {
            return;
        }
        String warning =
                ("Changes to %s in the source '%s' from %s to %s may have no versions of their own, because %s. A"
                                + " snapshot brings the rows as they are now.")
                        .formatted(
                                String.join(", ", tables),
                                source,
                                second(from),
                                second(to).plusSeconds(1),
                                cause);
        LOG.warn(warning);
        for (Entity entity : model.entities()) {
            for (Import anImport : entity.imports()) {
                if (tables.stream().anyMatch(table -> imports.readersOf(table).contains(anImport.id()))) {
                    staging.append(entity, batch -> add(batch, anImport, warning));
                }
            }
        }
    }

    /** A batch without rows carries the warning to the job. */
    private int add(BatchWriter batch, Import anImport, String warning) {
        batch.finish(
                new BatchWriter.Summary(anImport.streamJob(), StagedBatch.Kind.EVENTS, false, 0, 0, List.of(warning)));
        readers.noteLastBatch(batch.transaction(), anImport.id(), batch.number());
        return 0;
    }

    private static Instant second(long micros) {
        return Times.instant(micros).truncatedTo(ChronoUnit.SECONDS);
    }
}
