package dev.varve.e2e.simulation.inprocess;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import dev.varve.e2e.harness.Unchecked;
import dev.varve.events.EventRow;
import dev.varve.events.EventRows;
import dev.varve.events.RawRecord;
import dev.varve.fold.observation.Observation;
import dev.varve.fold.observation.RowCodec;
import dev.varve.fold.observation.RowLayout;
import dev.varve.fold.observation.Truncation;
import dev.varve.importworker.stream.event.DatedEvent;
import dev.varve.importworker.stream.event.DatedEventReader;
import dev.varve.importworker.stream.event.ReceivedRecord;
import dev.varve.importworker.stream.event.StreamImport;
import dev.varve.importworker.stream.state.EventHeader;
import dev.varve.importworker.stream.state.SourcePartition;
import dev.varve.mapping.MappedRows;
import dev.varve.mapping.Mapper;
import dev.varve.mapping.evaluation.LocalEvaluator;
import dev.varve.mapping.outcome.RowOutcome;
import dev.varve.model.Entity;
import dev.varve.model.Model;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.UnaryOperator;

/** Takes an entity's Debezium records through the import worker's decoder and the mapper, into staging. */
final class EventImport {
    private final StreamImport stream;
    private final MemoryStaging staging;
    private final Mapper mapper;
    private final RowCodec codec;
    private final DatedEventReader reader;
    private final SourcePartition partition;

    EventImport(Model model, Entity entity, MemoryStaging staging) {
        this.stream = Iterables.getOnlyElement(StreamImport.of(model, entity));
        this.staging = staging;
        this.mapper = new Mapper(entity, stream.definition(), new LocalEvaluator());
        this.codec = new RowCodec(new RowLayout(entity));
        // Only a schema registry needs secrets, and only a captured database a spelling.
        this.reader = new DatedEventReader(stream, null, UnaryOperator::identity);
        this.partition = new SourcePartition(1, stream.topics().get(0), "", 0, 0, 0, false);
    }

    /** Stages the records as one batch. They follow the topic's earlier ones. */
    void stage(List<RawRecord> records) {
        List<Observation> observations = new ArrayList<>();
        List<Truncation> truncations = new ArrayList<>();
        List<ReceivedRecord> received = records.stream()
                .map(record -> new ReceivedRecord(partition, staging.nextOffset(), record))
                .toList();
        for (DatedEvent event : reader.of(received).toList()) {
            assertThat(event.error()).isNull();
            EventHeader header = event.header().inTable(DatedEvent.FIRST_TABLE);
            if (event.truncates()) {
                truncations.add(header.truncation(stream.id(), null));
            } else if (header.states()) {
                RowOutcome outcome = outcome(() -> mapper.map(rows(event.after()), () -> {}));
                observations.add(
                        outcome instanceof RowOutcome.Accepted row
                                ? header.observation(
                                        staging.nextBatch(), stream.id(), row.key(), codec.encode(row.values()))
                                : event.filteredHeader()
                                        .inTable(DatedEvent.FIRST_TABLE)
                                        .observation(staging.nextBatch(), stream.id(), outcome.key(), null));
            } else {
                RowOutcome row = outcome(() -> mapper.mapKeys(rows(event.messageKey()), () -> {}));
                observations.add(header.observation(staging.nextBatch(), stream.id(), row.key(), null));
            }
        }
        staging.stageEvents(observations, truncations);
    }

    private EventRows rows(EventRow row) {
        return new EventRows(List.of(row), stream.source());
    }

    private static RowOutcome outcome(Callable<MappedRows> mapping) {
        RowOutcome outcome = Unchecked.get(mapping).outcome(0, null);
        assertThat(outcome.rejection()).isNull();
        return outcome;
    }
}
