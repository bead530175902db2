package dev.varve.importworker.capture.state;

import dev.varve.fold.observation.StagedBatch;
import dev.varve.importworker.staging.BatchWriter;
import dev.varve.importworker.staging.Staging;
import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.Model;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Set;

/** Puts a capture's warnings on the jobs of the imports that read it. A batch without rows carries each. */
@Singleton
public class JobWarnings {
    private final Staging staging;

    private final CaptureReaders readers;

    JobWarnings(Staging staging, CaptureReaders readers) {
        this.readers = readers;
        this.staging = staging;
    }

    public void add(Model model, Set<Integer> imports, String warning) {
        for (Entity entity : model.entities()) {
            for (Import anImport : entity.imports()) {
                if (imports.contains(anImport.id())) {
                    staging.append(entity, batch -> add(batch, anImport, warning));
                }
            }
        }
    }

    private int add(BatchWriter batch, Import anImport, String warning) {
        batch.finish(
                new BatchWriter.Summary(anImport.streamJob(), StagedBatch.Kind.EVENTS, false, 0, 0, List.of(warning)));
        // So that `varve wait` waits for this batch too.
        readers.noteLastBatch(batch.transaction(), anImport.id(), batch.number());
        return 0;
    }

    public CaptureReaders readers() {
        return readers;
    }
}
