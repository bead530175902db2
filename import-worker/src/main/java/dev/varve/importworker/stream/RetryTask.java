package dev.varve.importworker.stream;

import dev.varve.core.message.Task;
import dev.varve.importworker.event.RawRecord;
import dev.varve.importworker.intake.Delivery;
import dev.varve.importworker.intake.Feed;
import dev.varve.importworker.job.Job;
import dev.varve.importworker.job.TaskHandler;
import dev.varve.importworker.sql.stream.Lane;
import dev.varve.importworker.sql.stream.Mark;
import dev.varve.importworker.sql.stream.Memory;
import dev.varve.importworker.sql.stream.StreamCorrection;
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
class RetryTask implements TaskHandler<Task.Retry> {
    private final Pipelines pipelines;
    private final CorrectionAttempts attempts;

    RetryTask(Pipelines pipelines, CorrectionAttempts attempts) {
        this.pipelines = pipelines;
        this.attempts = attempts;
    }

    @Override
    public Class<Task.Retry> type() {
        return Task.Retry.class;
    }

    @Override
    public @Nullable String run(Task.Retry task, Job job) throws InterruptedException {
        return attempts.run(job, feed -> true, (correction, feeds) -> {
            long read = 0;
            for (Feed feed : feeds) {
                read += retry(new Redo(correction, pipelines.of(feed), job), feed);
            }
            if (read == 0) {
                return "no event is rejected";
            }
            correction.commit(job.id(), job.dryRun(), read);
            return null;
        });
    }

    private static long retry(Redo redo, Feed feed) throws InterruptedException {
        StreamCorrection correction = redo.correction();
        Map<Integer, Lane> lanes = correction.recall(feed.id()).read(Memory::lanes);
        Cursor.Size size = Cursor.Size.LARGE;
        long read = 0;
        long last = 0;
        while (true) {
            List<StreamCorrection.Rejected> rejects = correction.rejected(feed.id(), last, size.rows(), size.bytes());
            if (rejects.isEmpty()) {
                redo.settle();
                return read;
            }
            List<Delivery> deliveries = new ArrayList<>();
            Set<Mark.Slot> seen = new HashSet<>();
            for (StreamCorrection.Rejected reject : rejects) {
                Mark.Slot slot = reject.slot();
                if (seen.add(slot) && reject.record().length > 0) {
                    Lane lane = Objects.requireNonNull(lanes.get(slot.lane()));
                    deliveries.add(new Delivery(lane, slot.offset(), RawRecord.fromBytes(reject.record())));
                }
                last = reject.id();
            }
            correction.rejoin(feed.id(), seen);
            redo.take(deliveries, Long.MIN_VALUE);
            read += rejects.size();
            redo.job().progress("retrying", null, read);
        }
    }
}
