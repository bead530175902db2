package dev.varve.importworker.stream.correct;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.varve.events.RawRecord;
import dev.varve.importworker.job.RunningJob;
import dev.varve.importworker.stream.event.DatedEvent;
import dev.varve.importworker.stream.event.ReceivedRecord;
import dev.varve.importworker.stream.event.StreamImport;
import dev.varve.importworker.stream.intake.BatchTooLarge;
import dev.varve.importworker.stream.intake.IntakeLimits;
import dev.varve.importworker.stream.intake.StreamWrite;
import dev.varve.importworker.stream.kafka.RecordBatchSize;
import dev.varve.importworker.stream.pipeline.EventAdmission;
import dev.varve.importworker.stream.pipeline.EventPipeline;
import dev.varve.importworker.stream.pipeline.PipelineFactory;
import dev.varve.importworker.stream.pipeline.PipelineFactory.Purpose;
import dev.varve.importworker.stream.state.EventId;
import dev.varve.importworker.stream.state.SourcePartition;
import dev.varve.importworker.stream.state.StateStore;
import dev.varve.mapping.outcome.StagedOutput;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Sends one import's records through today's model, as steps of a correction. */
public final class EventRemapper {
    private final StreamCorrection correction;
    private final EventPipeline pipeline;
    private final StreamImport streamImport;
    private final RunningJob job;

    EventRemapper(
            StreamCorrection correction,
            PipelineFactory pipelines,
            StreamImport streamImport,
            Purpose purpose,
            RunningJob job) {
        StateStore copy = correction.draft().state(streamImport.id());
        this.correction = correction;
        this.pipeline = pipelines.of(streamImport, purpose, copy, job::waitsForExpressions, IntakeLimits.DEFAULT);
        this.streamImport = streamImport;
        this.job = job;
    }

    /** Maps the records that are events from {@code since} on, and returns how many those were. */
    int remap(List<ReceivedRecord> records, long since) throws InterruptedException {
        try {
            return remapAtOnce(records, since);
        } catch (BatchTooLarge e) {
            int events = 0;
            for (List<ReceivedRecord> part : Lists.partition(records, e.fewerThan(records.size()))) {
                events += remap(part, since);
            }
            return events;
        }
    }

    /** Maps the import's rejected events from the records that their rejects keep. Returns the number of rejects. */
    long remapRejects(RecordBatchSize size) throws InterruptedException {
        CorrectionDraftStore draft = correction.draft();
        Map<Integer, SourcePartition> partitions =
                draft.state(streamImport.id()).partitions();
        long read = 0;
        var rejects = draft.storedRejects(streamImport.id(), 0, size);
        while (!rejects.isEmpty()) {
            List<ReceivedRecord> records = new ArrayList<>();
            Set<EventId> events = new HashSet<>();
            for (CorrectionDraftStore.StoredReject reject : rejects) {
                EventId event = reject.event();
                if (events.add(event) && reject.record().length > 0) {
                    SourcePartition partition = Objects.requireNonNull(partitions.get(event.partitionId()));
                    records.add(new ReceivedRecord(partition, event.offset(), RawRecord.fromBytes(reject.record())));
                }
            }
            draft.rejoin(streamImport.id(), events);
            remap(records, Long.MIN_VALUE);
            read += rejects.size();
            job.progress("retrying", null, read);
            rejects = draft.storedRejects(
                    streamImport.id(), rejects.get(rejects.size() - 1).id(), size);
        }
        return read;
    }

    /** Does the work that the events have left, such as joining. Call it once, after the last records. */
    void finish() throws InterruptedException {
        correction.write(
                streamImport, new StreamWrite(copy -> pipeline.snapshots().addTo(new StagedOutput(), copy, Map.of())));
        while (true) {
            Optional<StreamWrite> step = pipeline.intake().settle();
            if (step.isEmpty()) {
                return;
            }
            correction.write(streamImport, step.get());
            job.progress("joining", null, null);
        }
    }

    private int remapAtOnce(List<ReceivedRecord> records, long since) throws InterruptedException {
        List<DatedEvent> all = pipeline.reader().of(records).toList();
        EventAdmission admission = new EventAdmission(streamImport, pipeline.state());
        List<DatedEvent> admitted = ImmutableList.copyOf(admission.admit(all.iterator(), since));
        // Events that are not admitted are taken back too, since their table may have been read before.
        List<ReceivedRecord> inRange = since == Long.MIN_VALUE
                ? records
                : all.stream()
                        .filter(event -> event.header().time() >= since)
                        .map(DatedEvent::received)
                        .toList();
        correction.draft().takeBack(streamImport.id(), inRange);
        StreamWrite step = pipeline.intake().take(admitted.iterator());
        correction.write(
                streamImport,
                new StreamWrite(
                        copy -> admission.writeAgain(copy, step.write().apply(copy), Map.of()), step.failure()));
        return admitted.size();
    }
}
