package dev.varve.importworker.stream;

import dev.varve.core.Refusal;
import dev.varve.importworker.intake.Arrival;
import dev.varve.importworker.intake.Delivery;
import dev.varve.importworker.intake.Step;
import dev.varve.importworker.job.Job;
import dev.varve.importworker.sql.stream.StreamCorrection;
import dev.varve.importworker.stream.Pipelines.Pipeline;
import java.util.List;
import java.util.Optional;

/** Sends events of one import through today's model, as part of a correction. */
record Redo(StreamCorrection correction, Pipeline pipeline, Job job) {
    /** Returns how many of the records were events from that time on, which alone are taken. */
    int take(List<Delivery> deliveries, long since) throws InterruptedException {
        List<Arrival> arrivals = pipeline.arrivals()
                .of(deliveries)
                .filter(arrival -> arrival.mark().time() >= since)
                .toList();
        List<Delivery> taken = since == Long.MIN_VALUE
                ? deliveries
                : arrivals.stream().map(Arrival::delivery).toList();
        correction.release(
                importId(),
                taken.stream().map(Delivery::slot).toList(),
                taken.stream().map(Delivery::place).toList());
        write(pipeline.intake().take(arrivals.iterator(), correction.recall(importId()), job::waitsForExpressions));
        return arrivals.size();
    }

    void settle() throws InterruptedException {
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
