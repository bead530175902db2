package dev.varve.importworker.stream.drift;

import dev.varve.events.Event;
import dev.varve.events.EventRow;
import dev.varve.events.LeftOutColumns;
import dev.varve.events.TableName;
import dev.varve.importworker.stream.event.DatedEvent;
import dev.varve.importworker.stream.event.ModelMismatch;
import dev.varve.importworker.stream.event.ReceivedRecord;
import dev.varve.importworker.stream.event.StreamImport;
import dev.varve.importworker.stream.state.StateStore;
import dev.varve.model.ColumnUse;
import dev.varve.model.Mapping;
import dev.varve.model.NestedValue;
import dev.varve.model.value.ValueText;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Follows the columns of one batch's events, and stops the import at an event whose schema has lost a column that the
 * import reads. Events without a schema never stop it, since a field that they lack is merely not stated.
 */
public final class SchemaCheck {
    /**
     * Bounds what is stored for producers that use data as field names. Names that the import reads are always kept.
     */
    private static final int MOST_NAMES_A_TOPIC = 5_000;

    /** Longer names fit no index, and no model can name them. */
    private static final int LONGEST_NAME = 500;

    private final StreamImport streamImport;
    private final List<ColumnUse> uses;

    /** The names that the import reads which may reach into nested values. */
    private final List<Mapping.Column> dottedNames;

    private final KnownColumns known;
    private final KnownColumns learnt = new KnownColumns();
    private final LostColumns lostColumns;
    private final Map<TopicSchema, List<LostColumns.LostColumn>> lossesBySchema = new HashMap<>();
    /**
     * The first event of each schema that is new in this batch. It is not staged yet, so the import can still stop
     * before it.
     */
    private final Map<TopicSchema, ReceivedRecord> firstInBatch = new HashMap<>();

    private @Nullable Layout lastLayout;

    /** The columns of the previous event. Most events have the same, and then cost only a few comparisons. */
    @SuppressWarnings("ArrayRecordComponent") // never compared as a whole
    private record Layout(EventRow row, byte @Nullable [] leftOut, TableName table, TopicSchema schema) {}

    /** What it learns, it adds to {@code known}. */
    public SchemaCheck(StreamImport streamImport, List<ColumnUse> uses, KnownColumns known) {
        this.streamImport = streamImport;
        this.uses = uses;
        this.dottedNames = uses.stream()
                .flatMap(use -> use.candidates().stream())
                .map(ColumnUse.Candidate::name)
                .filter(name -> name.contains("."))
                .distinct()
                .map(Mapping.Column::named)
                .toList();
        this.known = known;
        this.lostColumns = new LostColumns(streamImport, uses, known);
    }

    /**
     * Learns the event's columns, unless it throws.
     *
     * @throws ModelMismatch if the event's schema lacks a column that the import reads and that an earlier schema had
     */
    public void check(DatedEvent event) {
        if (!(event.event() instanceof Event.Change change)) {
            return;
        }
        if (change.op() == Event.Op.DELETE) {
            EventRow key = change.messageKey().isEmpty() ? change.before() : change.messageKey();
            if (!key.declaredColumns().isEmpty()) {
                refuseIfLost(event, change, lostColumns.ofDelete(schema(event, change, key.declaredColumns())));
            }
            return;
        }
        TopicSchema schema = layoutOf(event, change).schema();
        if (!change.after().declaredColumns().isEmpty()) {
            refuseIfLost(event, change, lossesBySchema.computeIfAbsent(schema, lostColumns::ofRow));
            if (!known.schemas().containsKey(schema)) {
                firstInBatch.put(schema, event.received());
            }
            noteSchema(schema, sighting(event, change));
        }
    }

    /** Learns the columns of an event that is staged already, without a check. */
    public void learn(DatedEvent event) {
        if (event.event() instanceof Event.Change change && change.op() != Event.Op.DELETE) {
            TopicSchema schema = layoutOf(event, change).schema();
            if (!change.after().declaredColumns().isEmpty()) {
                noteSchema(schema, sighting(event, change));
            }
        }
    }

    /** Stores what the events so far have added to the known columns. Call it in the batch's transaction. */
    public void storeLearnt(StateStore state) {
        if (!learnt.isEmpty()) {
            KnownColumnStore columns = new KnownColumnStore(state);
            columns.add(learnt);
            columns.renewWarnings(streamImport);
        }
    }

    private void refuseIfLost(DatedEvent event, Event.Change change, List<LostColumns.LostColumn> losses) {
        if (losses.isEmpty()) {
            return;
        }
        SchemaSighting sighting = sighting(event, change);
        List<LostColumns.LostColumn> shown =
                losses.stream().filter(loss -> loss.shownBy().test(sighting)).toList();
        if (shown.isEmpty()) {
            return;
        }
        TopicSchema newer = shown.get(0).lackedBy();
        String columns = shown.stream()
                .filter(loss -> Objects.equals(loss.lackedBy(), newer))
                .map(LostColumns.LostColumn::column)
                .distinct()
                .collect(Collectors.joining(", and "));
        Set<String> names =
                shown.stream().flatMap(loss -> loss.use().names().stream()).collect(Collectors.toSet());
        ReceivedRecord lacking = newer == null ? event.received() : firstInBatch.get(newer);
        if (lacking != null) {
            throw mismatch(lacking, names, "no longer has " + columns, "");
        }
        throw mismatch(
                event.received(),
                names,
                "is older than an event of another partition, which was staged although it lacks " + columns,
                " Then run `varve reprocess " + streamImport.entity().slug() + "`.");
    }

    private ModelMismatch mismatch(ReceivedRecord event, Set<String> lostNames, String cause, String afterwards) {
        String side = streamImport
                .definition()
                .sideNames()
                .get(streamImport.topics().indexOf(event.partition().topic()));
        return new ModelMismatch(
                event,
                ("The event of %s at %s %s. If a column was renamed, give the import its new name. If it was dropped,"
                                + " list its property under `omit`, or remove what reads it. The import goes on from there once"
                                + " the model is applied.%s")
                        .formatted(side, event.place().position(), cause, afterwards),
                lostNames);
    }

    @SuppressWarnings("ReferenceEquality") // a schema may contain itself, so equals might never end
    private Layout layoutOf(DatedEvent event, Event.Change change) {
        EventRow row = change.after();
        byte[] leftOut = event.received().record().headers().get(LeftOutColumns.HEADER);
        Layout layout = lastLayout;
        if (layout == null
                || !layout.row().names().equals(row.names())
                || layout.row().schema() != row.schema()
                || !Arrays.equals(layout.leftOut(), leftOut)
                || !layout.schema().topic().equals(event.topic())
                || !layout.table().equals(event.source().table())
                || !layout.schema().keyColumns().equals(change.messageKey().names())) {
            List<String> columns =
                    new ArrayList<>(row.declaredColumns().isEmpty() ? row.names() : row.declaredColumns());
            columns.addAll(change.messageKey().names());
            columns.addAll(LeftOutColumns.of(event.received().record()));
            columns.forEach(name -> noteName(event.topic(), name));
            columns.addAll(DeclaredMembers.of(row.schema()));
            layout = new Layout(row, leftOut, event.source().table(), schema(event, change, columns));
            lastLayout = layout;
        }
        for (int i = 0; i < dottedNames.size(); i++) {
            noteMember(event.topic(), change, dottedNames.get(i));
        }
        return layout;
    }

    /** Looks for a nested value that the import reads, until an event has had it. */
    private void noteMember(String topic, Event.Change change, Mapping.Column column) {
        String name = column.names().get(0);
        if (!known.names().containsEntry(topic, name)) {
            for (EventRow row : List.of(change.after(), change.messageKey())) {
                NestedValue.Kind found = row.member(column);
                if (found != null && (found.exists() || found.isLack())) {
                    addName(topic, found.exists() ? name : KnownColumns.lackOf(name));
                }
            }
        }
    }

    private void noteName(String topic, String name) {
        Set<String> names = known.names().get(topic);
        if (!names.contains(name) && (names.size() < MOST_NAMES_A_TOPIC || isRead(name))) {
            addName(topic, name);
        }
    }

    private void addName(String topic, String name) {
        if (name.length() <= LONGEST_NAME
                && name.equals(ValueText.storable(name))
                && known.names().put(topic, name)) {
            learnt.names().put(topic, name);
        }
    }

    private boolean isRead(String name) {
        return uses.stream().anyMatch(use -> use.reachesInto(side -> List.of(name)));
    }

    private void noteSchema(TopicSchema schema, SchemaSighting sighting) {
        SchemaSighting first = known.schemas().get(schema);
        if (first == null || (first.isAfter(sighting) && !sighting.isAfter(first))) {
            known.schemas().put(schema, sighting);
            learnt.schemas().put(schema, sighting);
            lossesBySchema.keySet().removeIf(other -> streamImport.joined() || other.isOfSameTable(schema));
        }
    }

    /** Empty for a capture. Its topic has only one table, which its snapshots and its log name differently. */
    private String tableOf(DatedEvent event) {
        return streamImport.captured() ? "" : event.source().table().toString();
    }

    private TopicSchema schema(DatedEvent event, Event.Change change, Collection<String> columns) {
        return new TopicSchema(
                event.topic(),
                tableOf(event),
                new HashSet<>(columns),
                change.messageKey().names());
    }

    private static SchemaSighting sighting(DatedEvent event, Event.Change change) {
        return new SchemaSighting(change.micros(), change.position(), change.op() == Event.Op.READ, event.eventId());
    }
}
