package dev.varve.importworker.stream.correct;

import dev.varve.events.RawRecord;
import dev.varve.importworker.job.RunningJob;
import dev.varve.importworker.job.TaskHandler;
import dev.varve.importworker.stream.event.ReceivedRecord;
import dev.varve.importworker.stream.event.StreamImport;
import dev.varve.importworker.stream.kafka.PartitionCursor;
import dev.varve.importworker.stream.pipeline.PipelineFactory;
import dev.varve.importworker.stream.state.EventId;
import dev.varve.importworker.stream.state.SourcePartition;
import dev.varve.importworker.stream.state.StateStore;
import dev.varve.protocol.message.Task;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Sends an entity's rejected events through today's model. Each takes the place in history that it would have had. */
@Singleton
class RetryHandler implements TaskHandler<Task.Retry> {
    private final PipelineFactory pipelines;
    private final CorrectionRunner attempts;

    RetryHandler(PipelineFactory pipelines, CorrectionRunner attempts) {
        this.pipelines = pipelines;
        this.attempts = attempts;
    }

    @Override
    public Class<Task.Retry> type() {
        return Task.Retry.class;
    }

    @Override
    public @Nullable String run(Task.Retry task, RunningJob job) throws InterruptedException {
        return attempts.run(job, streamImport -> true, (correction, streamImports) -> {
            long read = 0;
            for (StreamImport streamImport : streamImports) {
                read += retry(new EventRemapper(correction, pipelines.of(streamImport), job), streamImport);
            }
            if (read == 0) {
                return "no event is rejected";
            }
            correction.commit(job.id(), job.dryRun(), read);
            return null;
        });
    }

    private static long retry(EventRemapper redo, StreamImport streamImport) throws InterruptedException {
        StreamCorrection correction = redo.correction();
        Map<Integer, SourcePartition> lanes =
                correction.recall(streamImport.id()).read(StateStore::partitions);
        PartitionCursor.Size size = PartitionCursor.Size.LARGE;
        long read = 0;
        long last = 0;
        while (true) {
            List<StreamCorrection.Rejected> rejects =
                    correction.rejected(streamImport.id(), last, size.rows(), size.bytes());
            if (rejects.isEmpty()) {
                redo.settle();
                return read;
            }
            List<ReceivedRecord> deliveries = new ArrayList<>();
            Set<EventId> seen = new HashSet<>();
            for (StreamCorrection.Rejected reject : rejects) {
                EventId slot = reject.eventId();
                if (seen.add(slot) && reject.record().length > 0) {
                    SourcePartition lane = Objects.requireNonNull(lanes.get(slot.partitionId()));
                    deliveries.add(new ReceivedRecord(lane, slot.offset(), RawRecord.fromBytes(reject.record())));
                }
                last = reject.id();
            }
            correction.rejoin(streamImport.id(), seen);
            redo.take(deliveries, Long.MIN_VALUE);
            read += rejects.size();
            redo.job().progress("retrying", null, read);
        }
    }
}
