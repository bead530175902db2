package dev.varve.importworker.stream;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.varve.core.Refusal;
import dev.varve.importworker.intake.Arrival;
import dev.varve.importworker.intake.BatchTooLarge;
import dev.varve.importworker.intake.Delivery;
import dev.varve.importworker.intake.Screening;
import dev.varve.importworker.intake.Step;
import dev.varve.importworker.job.Job;
import dev.varve.importworker.sql.stream.Output;
import dev.varve.importworker.sql.stream.Recall;
import dev.varve.importworker.sql.stream.StreamCorrection;
import dev.varve.importworker.stream.Pipelines.Pipeline;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Sends events of one import through today's model, as part of a correction. */
record Redo(StreamCorrection correction, Pipeline pipeline, Job job) {
    /** Returns how many of the records were events from that time on, which alone are taken. */
    int take(List<Delivery> deliveries, long since) throws InterruptedException {
        try {
            return takeAtOnce(deliveries, since);
        } catch (BatchTooLarge e) {
            int taken = 0;
            for (List<Delivery> part : Lists.partition(deliveries, e.fewerThan(deliveries.size()))) {
                taken += take(part, since);
            }
            return taken;
        }
    }

    private int takeAtOnce(List<Delivery> deliveries, long since) throws InterruptedException {
        Recall recall = correction.recall(importId());
        List<Arrival> all = pipeline.arrivals().of(deliveries).toList();
        Screening screening = new Screening(pipeline.feed(), recall);
        List<Arrival> arrivals = ImmutableList.copyOf(screening.admit(all.iterator(), since));
        List<Delivery> taken = since == Long.MIN_VALUE
                ? deliveries
                : all.stream()
                        .filter(arrival -> arrival.mark().time() >= since)
                        .map(Arrival::delivery)
                        .toList();
        correction.release(
                importId(),
                taken.stream().map(Delivery::slot).toList(),
                taken.stream().map(Delivery::place).toList());
        Step step = pipeline.intake().take(arrivals.iterator(), recall, job::waitsForExpressions);
        write(new Step(memory -> screening.writeAgain(memory, step.write().apply(memory), Map.of()), step.failure()));
        return arrivals.size();
    }

    /** To be called once, after all records are taken. */
    void settle() throws InterruptedException {
        write(new Step(memory -> pipeline.snapshots().addTo(new Output(), memory, Map.of()), null));
        while (true) {
            Optional<Step> step = pipeline.intake().settle(correction.recall(importId()), job::waitsForExpressions);
            if (step.isEmpty()) {
                return;
            }
            write(step.get());
            job.progress("joining", null, null);
        }
    }

    private void write(Step step) {
        if (step.failure() != null) {
            throw new Refusal(step.failure());
        }
        correction.step(pipeline.feed().definition(), step.write());
    }

    private int importId() {
        return pipeline.feed().id();
    }
}
