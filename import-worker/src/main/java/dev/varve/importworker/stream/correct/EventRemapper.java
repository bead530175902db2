package dev.varve.importworker.stream.correct;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.varve.importworker.job.RunningJob;
import dev.varve.importworker.stream.event.DatedEvent;
import dev.varve.importworker.stream.event.ReceivedRecord;
import dev.varve.importworker.stream.intake.BatchTooLarge;
import dev.varve.importworker.stream.intake.StreamWrite;
import dev.varve.importworker.stream.pipeline.EventAdmission;
import dev.varve.importworker.stream.pipeline.EventPipeline;
import dev.varve.importworker.stream.state.StateAccess;
import dev.varve.mapping.outcome.StagedOutput;
import dev.varve.model.error.Refusal;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Sends events of one import through today's model, as part of a correction. */
record EventRemapper(StreamCorrection correction, EventPipeline pipeline, RunningJob job) {
    /** Returns how many of the records were events from that time on, which alone are taken. */
    int take(List<ReceivedRecord> deliveries, long since) throws InterruptedException {
        try {
            return takeAtOnce(deliveries, since);
        } catch (BatchTooLarge e) {
            int taken = 0;
            for (List<ReceivedRecord> part : Lists.partition(deliveries, e.fewerThan(deliveries.size()))) {
                taken += take(part, since);
            }
            return taken;
        }
    }

    private int takeAtOnce(List<ReceivedRecord> deliveries, long since) throws InterruptedException {
        StateAccess recall = correction.recall(importId());
        List<DatedEvent> all = pipeline.reader().of(deliveries).toList();
        EventAdmission screening = new EventAdmission(pipeline.streamImport(), recall);
        List<DatedEvent> arrivals = ImmutableList.copyOf(screening.admit(all.iterator(), since));
        List<ReceivedRecord> taken = since == Long.MIN_VALUE
                ? deliveries
                : all.stream()
                        .filter(arrival -> arrival.header().time() >= since)
                        .map(DatedEvent::received)
                        .toList();
        correction.release(
                importId(),
                taken.stream().map(ReceivedRecord::eventId).toList(),
                taken.stream().map(ReceivedRecord::place).toList());
        StreamWrite step = pipeline.intake().take(arrivals.iterator(), recall, job::waitsForExpressions);
        write(new StreamWrite(
                memory -> screening.writeAgain(memory, step.write().apply(memory), Map.of()), step.failure()));
        return arrivals.size();
    }

    /** To be called once, after all records are taken. */
    void settle() throws InterruptedException {
        write(new StreamWrite(memory -> pipeline.snapshots().addTo(new StagedOutput(), memory, Map.of()), null));
        while (true) {
            Optional<StreamWrite> step =
                    pipeline.intake().settle(correction.recall(importId()), job::waitsForExpressions);
            if (step.isEmpty()) {
                return;
            }
            write(step.get());
            job.progress("joining", null, null);
        }
    }

    private void write(StreamWrite step) {
        if (step.failure() != null) {
            throw new Refusal(step.failure());
        }
        correction.step(pipeline.streamImport().definition(), step.write());
    }

    private int importId() {
        return pipeline.streamImport().id();
    }
}
