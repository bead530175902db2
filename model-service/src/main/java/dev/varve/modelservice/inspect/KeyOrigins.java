package dev.varve.modelservice.inspect;

import com.google.common.collect.Lists;
import dev.varve.fold.memory.MemoryBudget;
import dev.varve.fold.memory.WindowedList;
import dev.varve.fold.observation.FileJob;
import dev.varve.fold.observation.Observation;
import dev.varve.fold.observation.PeriodCorrection;
import dev.varve.fold.observation.RowLayout;
import dev.varve.fold.timeline.Statement;
import dev.varve.fold.timeline.Timeline;
import dev.varve.fold.version.TracedHistory;
import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.Property;
import dev.varve.model.value.BadValue;
import dev.varve.model.value.Times;
import dev.varve.modelservice.queue.JobTable;
import dev.varve.platform.staging.StagingViewStore;
import dev.varve.platform.staging.StagingViewStore.EventPlace;
import dev.varve.protocol.api.History;
import dev.varve.protocol.api.History.Origin.Kind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The observations behind one key's rows, with their places in files and topics. Times are in microseconds. */
final class KeyOrigins {
    /** The memory that a decoded value takes besides its text. */
    private static final long VALUE_BYTES = 50;

    private final Entity entity;
    private final Traced traced;
    private final Map<Long, String> fileNames;
    private final Map<Integer, StagedDataStore.TopicPartition> partitions;
    private final Map<EventPlace, StagedDataStore.MovedRow> moves;
    private final CorrectionOrigins corrections;
    private final NavigableMap<Long, TracedHistory.TracedVersion> versions = new TreeMap<>();

    /** Without those that a correction hides. */
    private final List<TracedHistory.Amendment> shownAmendments;

    private final List<History.Amendment> amendments;

    /** What staging says of the key. {@code statements} are all that count, in order and without their values. */
    record Traced(String key, List<Statement> statements, List<PeriodCorrection> corrections, TracedHistory history) {
        static Traced read(Entity entity, String key, StagingViewStore staging, MemoryBudget budget) {
            RowLayout layout = new RowLayout(entity);
            Timeline timeline = staging.timeline(layout);
            List<Observation> observations =
                    staging.observations(List.of(key), 0, budget).getOrDefault(key, List.of());
            List<Statement> statements = timeline.inOrder(observations);
            return new Traced(
                    key,
                    statements,
                    timeline.corrections(observations),
                    TracedHistory.of(layout, key, timeline, statements, budget::spend));
        }
    }

    KeyOrigins(Entity entity, Traced traced, StagedDataStore staging, JobTable jobs) {
        this.entity = entity;
        this.traced = traced;
        this.partitions = staging.partitions();
        this.moves = staging.movesTo(entity, traced.key());
        this.corrections = new CorrectionOrigins(entity, traced.corrections());
        this.fileNames = jobs.fileNames(traced.statements().stream()
                .map(Statement::job)
                .filter(Objects::nonNull)
                .map(FileJob::job)
                .distinct()
                .toList());
        traced.history().versions().forEach(version -> versions.put(version.from(), version));
        this.shownAmendments = traced.history().amendments().stream()
                .filter(amendment ->
                        corrections.giving(amendment.slot(), amendment.after().time()) == null)
                .toList();
        this.amendments = new WindowedList<>(
                shownAmendments,
                amendment -> bytes(amendment.after()) + bytes(amendment.before()),
                window -> staging.read(entity, reader -> withValues(window, reader)));
    }

    /** Null if nothing that was loaded states the key. */
    @Nullable
    Long firstObserved() {
        return versions.isEmpty()
                ? null
                : versions.firstEntry().getValue().cause().time();
    }

    /** What started the row that starts then. Without history there is one row, and the latest statement stands for it. */
    History.@Nullable Origin ofRow(long from) {
        TracedHistory.TracedVersion version = versions.get(from);
        if (version == null) {
            return corrections.cutting(from);
        }
        return origin(cause(version));
    }

    /**
     * What gave each value of the row that starts then. A row that a parent's version started has the values of the row
     * before it.
     */
    Map<String, History.Origin> ofValues(long from, Map<String, @Nullable String> values) {
        Map<String, History.Origin> origins = new LinkedHashMap<>();
        Map.Entry<Long, TracedHistory.TracedVersion> version = versions.floorEntry(from);
        for (int slot = 0; version != null && slot < entity.properties().size(); slot++) {
            Property property = entity.properties().get(slot);
            TracedHistory.Credit credit = version.getValue().credits()[slot];
            PeriodCorrection correction = corrections.giving(slot, from);
            String value = values.get(property.name());
            String corrected = correction == null ? null : correction.values()[slot];
            if (correction != null && explains(text -> Objects.equals(text, corrected), property, value)) {
                origins.put(property.name(), CorrectionOrigins.start(correction));
            } else if (credit != null && explains(credit::isFor, property, value)) {
                origins.put(property.name(), ofValue(credit.statement(), slot));
            }
        }
        return origins;
    }

    /** The amendments from one time until (exclusive) another. Their values are fetched as the list is walked. */
    List<History.Amendment> amendments(long from, long to) {
        return amendments.subList(amendmentsBefore(from), amendmentsBefore(to));
    }

    /** Whether the row that starts then is caused by a source row that fails its import's filter. */
    boolean isFiltered(long from) {
        Map.Entry<Long, TracedHistory.TracedVersion> version = versions.floorEntry(from);
        Observation row = version == null ? null : cause(version.getValue()).observation();
        return row != null && row.kind() == Observation.Kind.FILTERED;
    }

    private Statement cause(TracedHistory.TracedVersion version) {
        return entity.historized()
                ? version.cause()
                : traced.statements().get(traced.statements().size() - 1);
    }

    private int amendmentsBefore(long time) {
        // The comparator never finds an equal, so the search ends before the first amendment of that time.
        List<Long> times =
                Lists.transform(shownAmendments, amendment -> amendment.after().time());
        return -1 - Collections.binarySearch(times, time, (one, wanted) -> one < wanted ? -1 : 1);
    }

    /** Whether the table still has the value that was stated. It may have been changed by hand, or by a load just now. */
    private static boolean explains(Predicate<@Nullable String> isStated, Property property, @Nullable String value) {
        try {
            return isStated.test(value == null ? null : property.type().canonical(value));
        } catch (BadValue e) {
            return false;
        }
    }

    private long bytes(@Nullable Statement statement) {
        Observation row = statement == null ? null : statement.observation();
        return row == null ? 0 : row.bytes() + VALUE_BYTES * entity.properties().size();
    }

    private List<History.Amendment> withValues(List<TracedHistory.Amendment> window, StagingViewStore reader) {
        List<Statement> wanted = new ArrayList<>();
        for (TracedHistory.Amendment amendment : window) {
            if (amendment.before() != null) {
                wanted.add(amendment.before());
            }
            wanted.add(amendment.after());
        }
        Iterator<Statement> fetched =
                reader.timeline(new RowLayout(entity)).withValues(wanted).iterator();
        List<History.Amendment> whole = new ArrayList<>();
        for (TracedHistory.Amendment amendment : window) {
            int slot = amendment.slot();
            Statement before = amendment.before();
            whole.add(new History.Amendment(
                    entity.properties().get(slot).name(),
                    before == null
                            ? null
                            : Objects.requireNonNull(fetched.next().values())[slot],
                    Objects.requireNonNull(fetched.next().values())[slot],
                    origin(amendment.after()),
                    before == null ? null : ofValue(before, slot)));
        }
        return whole;
    }

    /** What gave a value. That is its statement's origin, unless the statement has gathered values from elsewhere. */
    private History.Origin ofValue(Statement statement, int slot) {
        History.Origin origin = origin(statement);
        Observation row = statement.observation();
        if (row == null || origin.kind() != Kind.EVENT) {
            return origin;
        }
        if (row.joined()) {
            return placeless(Kind.JOINED_ROW, statement, inputs(statement), List.of());
        }
        StagedDataStore.MovedRow move = moves.get(new EventPlace(row.partition(), row.offset()));
        return move == null || move.statedSlots().get(slot)
                ? origin
                : placeless(Kind.KEY_CHANGE, statement, List.of(), move.formerKey());
    }

    private History.Origin placeless(Kind kind, Statement statement, List<String> inputs, List<String> formerKey) {
        Optional<Import> anImport = entity.importById(statement.importId());
        return History.Origin.placeless(
                kind,
                Times.text(statement.time()),
                anImport.map(Import::streamJob).orElse(null),
                anImport.map(Import::name).orElse(null),
                inputs,
                formerKey);
    }

    /** What the statement's import reads today. */
    private List<String> inputs(Statement statement) {
        return entity.importById(statement.importId()).stream()
                .flatMap(anImport -> Stream.concat(
                        Stream.of(anImport.from()), anImport.joins().stream().map(Import.Join::from)))
                .distinct()
                .toList();
    }

    private History.Origin origin(Statement statement) {
        Optional<Import> anImport = entity.importById(statement.importId());
        String importName = anImport.map(Import::name).orElse(null);
        String time = Times.text(statement.time());
        Observation row = statement.observation();
        FileJob job = statement.job();
        if (job != null) {
            String file = fileNames.get(job.job());
            return new History.Origin(
                    Kind.FILE,
                    time,
                    job.job(),
                    importName,
                    file,
                    line(job, row),
                    null,
                    null,
                    null,
                    List.of(),
                    List.of());
        }
        if (row != null && row.partition() == Observation.READING_PARTITION) {
            return placeless(Kind.INPUTS, statement, inputs(statement), List.of());
        }
        StagedDataStore.TopicPartition partition = row == null ? null : partitions.get(row.partition());
        return new History.Origin(
                Kind.EVENT,
                time,
                anImport.map(Import::streamJob).orElse(null),
                importName,
                null,
                null,
                partition == null ? anImport.map(Import::from).orElse(null) : partition.topic(),
                partition == null ? null : partition.partition(),
                row == null ? null : row.offset(),
                List.of(),
                List.of());
    }

    /** The row of a resync has none. */
    private static @Nullable Long line(FileJob job, @Nullable Observation row) {
        return row != null
                        && row.batch() == job.batch()
                        && (row.kind() == Observation.Kind.STATED || row.kind() == Observation.Kind.FILTERED)
                        && row.offset() > 0
                ? row.offset()
                : null;
    }
}
