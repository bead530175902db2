package dev.varve.importworker.stream.read;

import dev.varve.importworker.model.CurrentModel;
import dev.varve.importworker.staging.Staging;
import dev.varve.importworker.staging.StagingDatabase;
import dev.varve.importworker.stream.pipeline.PipelineFactory;
import jakarta.inject.Singleton;

/** The services that the threads of all streams share. */
@Singleton
record StreamServices(
        CurrentModel models,
        PipelineFactory pipelines,
        StreamStore store,
        HeldEventStore failures,
        Staging staging,
        StagingDatabase database) {}
