package dev.varve.fold.version;

import dev.varve.fold.observation.FileJob;
import dev.varve.fold.observation.Observation;
import dev.varve.fold.observation.Observation.Kind;
import dev.varve.fold.observation.Origin;
import dev.varve.fold.observation.PeriodCorrection;
import dev.varve.fold.observation.RowCodec;
import dev.varve.fold.observation.RowLayout;
import dev.varve.fold.observation.SnapshotWindow;
import dev.varve.fold.observation.Truncation;
import dev.varve.fold.timeline.Timeline;
import dev.varve.model.Entity;
import dev.varve.model.Import.Mode;
import dev.varve.model.Settings;
import dev.varve.model.value.Times;
import dev.varve.model.value.ValueText;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** One key's staging and table rows, for tests to fill and fold. Null for values is a delete. */
public final class Stage {
    final List<Observation> observations = new ArrayList<>();
    final List<FileJob> jobs = new ArrayList<>();
    final List<Truncation> truncations = new ArrayList<>();
    List<TableRow> rows = List.of();
    /** Whether events have only their envelope's time. */
    boolean undated;

    int partition = 1;
    int importId = 1;

    /** That of the next events and truncates. */
    long table = Origin.UNKNOWN_TABLE;

    /** Whether the next jobs are the first release's. */
    boolean ignoresListings;

    RowLayout layout;
    private long batch;
    private long offset;
    private long lastKey;

    Stage(Entity entity) {
        layout = new RowLayout(entity);
    }

    Stage event(long time, long position, String... values) {
        return add(values == null ? Kind.DELETED : Kind.STATED, time, position(position), values);
    }

    Stage delete(long time, long position) {
        return add(Kind.DELETED, time, position(position), null);
    }

    Stage tombstone(long time) {
        return add(Kind.TOMBSTONE, time, null, null);
    }

    Stage truncate(long time, long position) {
        truncations.add(
                new Truncation(importId, time, partition, ++offset, position(position), Origin.of(table), null));
        return this;
    }

    /** A complete snapshot from one time to another, with reads at those offsets of this partition. */
    Stage snapshot(long from, long until, long firstOffset, long lastOffset) {
        var window =
                new SnapshotWindow(from, until, Map.of(partition, new SnapshotWindow.Offsets(firstOffset, lastOffset)));
        offset = Math.max(offset, lastOffset);
        truncations.add(new Truncation(importId, from, partition, lastOffset, position(0), Origin.of(table), window));
        return this;
    }

    /** A snapshot's read that was rejected. */
    Stage rejectedRead(long time) {
        return add(Kind.KEPT, time, position(0), null);
    }

    /** An event of that source row that a {@code time} column dates. The source logged it at that time and position. */
    Stage dated(long row, long date, long loggedAt, long position, String... values) {
        return add(
                values == null ? Kind.DELETED : Kind.STATED,
                date,
                position(position),
                new Origin(table, loggedAt, row, row),
                values);
    }

    /** A truncate under a {@code time} column. */
    Stage datedTruncate(long time, long position) {
        var origin = new Origin(table, time, Origin.ANY_ROW, Origin.ANY_ROW);
        truncations.add(new Truncation(importId, time, partition, ++offset, position(position), origin, null));
        return this;
    }

    Stage add(Kind kind, long date, byte[] position, Origin origin, String[] values) {
        long loggedAt = Origin.sourceTime(origin, date);
        UUID digest = UUID.nameUUIDFromBytes((loggedAt + Arrays.toString(values)).getBytes(StandardCharsets.UTF_8));
        observations.add(new Observation(
                "k",
                ++batch,
                importId,
                kind,
                date,
                partition,
                ++offset,
                position,
                false,
                digest,
                encode(values),
                origin,
                0));
        return this;
    }

    /** Stages the last event again with other values, or takes it back. */
    Stage revise(Kind kind, String... values) {
        Observation last = observations.get(observations.size() - 1);
        offset--;
        return add(kind, last.time(), last.position(), values);
    }

    Stage job(long time, Mode mode, boolean clear, boolean chained) {
        batch++;
        jobs.add(new FileJob(batch, batch, importId, time, mode, clear, chained, false, ignoresListings));
        return this;
    }

    Stage file(long time, String... values) {
        return job(time, Mode.MERGE, false, false).row(Kind.STATED, null, values);
    }

    Stage row(Kind kind, Long time, String... values) {
        observations.add(Observation.ofFileRow("k", batch, importId, kind, time, ++offset, null, encode(values)));
        return this;
    }

    Stage undo(int index) {
        FileJob job = jobs.get(index);
        jobs.set(
                index,
                new FileJob(
                        job.batch(),
                        job.job(),
                        job.importId(),
                        job.time(),
                        job.mode(),
                        job.clear(),
                        job.chained(),
                        true,
                        job.ignoresListings()));
        return this;
    }

    /** Corrects a period, as the job that has the number of its batch. */
    Stage correct(long from, long to, String... values) {
        batch++;
        observations.add(new PeriodCorrection(batch, from, to, row(values)).observation("k", batch, layout));
        return this;
    }

    /** Undoes one of the corrections, counted from 0 in the order in which they were made. */
    Stage undoCorrection(int index) {
        long job = observations.stream()
                .filter(observation -> observation.kind() == Kind.CORRECTED)
                .map(Observation::offset)
                .sorted()
                .toList()
                .get(index);
        observations.add(PeriodCorrection.undoing("k", ++batch, job));
        return this;
    }

    /** The next jobs and events are of that import. */
    Stage by(int id) {
        importId = id;
        return this;
    }

    /** A full export that has the key with those values, or without any lacks it. */
    Stage export(long time, String... values) {
        job(time, Mode.MERGE, true, false);
        return values.length == 0 ? this : row(Kind.STATED, null, values);
    }

    Stage removeImport(int id, long time) {
        var removed = new HashMap<>(layout.entity().removedImports());
        removed.put(id, Times.instant(time));
        layout = new RowLayout(layout.entity().withRemovedImports(removed));
        return this;
    }

    /** Each version as "start deleted [values]". */
    List<String> load() {
        var versions = new Fold(layout).versions("k", new Timeline(layout, jobs, truncations), observations);
        rows = new RowBuilder(
                        layout,
                        Settings.DEFAULT,
                        new SurrogateKeys(layout, SurrogateKeys.Occasion.NEW_OBSERVATIONS, unused -> ++lastKey))
                .rows(Map.of("k", versions), Map.of(), Map.of("k", rows), bytes -> {})
                .get("k");
        return rows.stream()
                .map(row -> row.effective() + " " + row.deleted() + " "
                        + Arrays.asList(row.values()).subList(1, layout.sourceSystem()))
                .toList();
    }

    List<Long> surrogateKeys() {
        load();
        return rows.stream().map(TableRow::surrogateKey).toList();
    }

    private Stage add(Kind kind, long time, byte[] position, String[] values) {
        long sourceTime = undated ? 0 : time;
        UUID digest = UUID.nameUUIDFromBytes((sourceTime + Arrays.toString(values)).getBytes(StandardCharsets.UTF_8));
        observations.add(new Observation(
                "k",
                ++batch,
                importId,
                kind,
                time,
                partition,
                ++offset,
                position,
                true,
                digest,
                encode(values),
                table == Origin.UNKNOWN_TABLE ? null : Origin.of(table),
                0));
        return this;
    }

    private byte[] encode(String[] values) {
        return values == null ? null : new RowCodec(layout).encode(row(values));
    }

    private String[] row(String[] values) {
        String[] row = new String[layout.width()];
        Arrays.fill(row, ValueText.UNSTATED);
        System.arraycopy(values, 0, row, 1, values.length);
        return row;
    }

    static byte[] position(long position) {
        return ByteBuffer.allocate(Long.BYTES).putLong(position).array();
    }
}
