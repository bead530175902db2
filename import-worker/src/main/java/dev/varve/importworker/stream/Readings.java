package dev.varve.importworker.stream;

import dev.varve.importworker.intake.Feed;
import dev.varve.importworker.model.CurrentModel;
import dev.varve.importworker.sql.stream.StreamStore;
import dev.varve.importworker.sql.stream.StreamWriter;
import jakarta.inject.Singleton;
import java.util.concurrent.Semaphore;

/** Begins readings, and bounds the memory that they take together. */
@Singleton
class Readings {
    /** Without a permit an import goes on in small batches, so that none waits for another. */
    private final Semaphore largeBatches = new Semaphore(4);

    private final CurrentModel models;
    private final Pipelines pipelines;
    private final StreamStore store;
    private final StreamWriter writer;

    Readings(CurrentModel models, Pipelines pipelines, StreamStore store, StreamWriter writer) {
        this.models = models;
        this.pipelines = pipelines;
        this.store = store;
        this.writer = writer;
    }

    boolean solitary(Feed feed) {
        return pipelines.solitary(feed);
    }

    Reading begin(int importId, Cluster cluster, Reader reader) {
        return new Reading(importId, cluster, reader, models, pipelines, store, writer, largeBatches);
    }
}
