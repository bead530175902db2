package dev.varve.fold.version;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.varve.fold.observation.RowLayout;
import dev.varve.fold.timeline.Statement;
import dev.varve.fold.timeline.Timeline;
import dev.varve.model.Scd;
import dev.varve.model.Settings;
import dev.varve.model.value.ValueText;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A key's history whose values don't fit in memory together. Its statements are folded twice.
 *
 * <p>The first fold keeps an outline of each version: the values that references and the effective time read, and one
 * digest in place of all other SCD2 values. That is all that {@link RowBuilder} needs to split the versions and to match
 * them with the outlines of the stored rows. The second fold gives the resulting rows their real values, one at a time.
 */
public final class OutlinedHistory {
    /**
     * The memory that an outline takes as a version and as a row, not counting its array and the values that it keeps.
     * It is reduced by what its observation was charged for sorting, which is free again by then.
     */
    private static final int OUTLINE_BYTES = 180;

    private static final int STORED_ROW_BYTES = 90;

    private final String key;
    private final Fold fold;
    private final Fold.State start;
    private final Fold.State end;
    private final List<Statement> statements;
    private final LongConsumer spend;
    private final int[] scd2;
    private final int[] kept;
    private final RowHash scd1Hash;
    private final RowHash scd2Hash;
    private final List<Version> outlines = new ArrayList<>();

    /** Makes the outlines of the checkpoint's versions. {@code spend} is told the bytes of all that is held in memory. */
    public OutlinedHistory(
            String key,
            FoldCheckpoint checkpoint,
            Timeline timeline,
            RowLayout layout,
            Settings settings,
            LongConsumer spend) {
        this.key = key;
        this.fold = new Fold(layout);
        this.start = checkpoint.state();
        this.end = start.copy();
        this.statements = timeline.of(checkpoint.recent());
        this.spend = spend;
        this.scd2 = layout.slots(Scd.SCD2);
        this.kept = Stream.concat(
                        layout.entity().relationships().stream().flatMap(relationship -> relationship.via().stream()),
                        Stream.ofNullable(layout.entity().effective()))
                .mapToInt(layout::slot)
                .toArray();
        this.scd1Hash = new RowHash(layout, Scd.SCD1, settings.hashAlgorithm());
        this.scd2Hash = new RowHash(layout, Scd.SCD2, settings.hashAlgorithm());
        fold.forEachVersion(end, statements, version -> {
            @Nullable String[] outline = outline(version.values());
            spend.accept(OUTLINE_BYTES + bytes(outline));
            outlines.add(version.withValues(outline));
        });
        for (Version version : outlines) {
            @Nullable String[] complete = fold.complete(key, version.values().clone(), end);
            Arrays.stream(kept).forEach(slot -> version.values()[slot] = complete[slot]);
        }
    }

    public List<Statement> statements() {
        return statements;
    }

    /** The outlines of the versions, in order of time. */
    public List<Version> versions() {
        return outlines;
    }

    /** Values whose SCD0 and SCD1 slots are those of every version. */
    public @Nullable String[] commonValues() {
        return fold.complete(key, fold.unstated(), end);
    }

    /** The outline of one of the key's stored rows. */
    public TableRow outline(TableRow stored) {
        @Nullable String[] outline = outline(stored.values());
        int same = Collections.binarySearch(
                outlines,
                new Version(stored.from(), 0, 0, false, outline, null),
                Comparator.comparingLong(Version::from));
        boolean shared = same >= 0 && Arrays.equals(outlines.get(same).values(), outline);
        spend.accept(STORED_ROW_BYTES + (shared ? 0 : bytes(outline)));
        return stored.withValues(shared ? outlines.get(same).values() : outline, null, null);
    }

    /** Takes the rows that {@link RowBuilder} made of {@link #versions}, and hands each on with its real values. */
    public void forEachRow(List<TableRow> outlined, Consumer<TableRow> use) {
        byte[] overwritten = scd1Hash.of(commonValues());
        Iterator<Version> versions = outlines.iterator();
        Deque<TableRow> rows = new ArrayDeque<>(outlined);
        fold.forEachVersion(start.copy(), statements, version -> {
            @Nullable String[] outline = versions.next().values();
            @Nullable String[] values = fold.complete(key, version.values(), end);
            byte[] hash = scd2Hash.of(values);
            // The rows that a parent's changes have split a version into share its array.
            while (!rows.isEmpty() && rows.getFirst().values() == outline) {
                use.accept(rows.removeFirst().withValues(values, overwritten, hash));
            }
        });
    }

    private @Nullable String[] outline(@Nullable String[] values) {
        Hasher hasher = Hashing.murmur3_128().newHasher();
        for (int slot : scd2) {
            String value = ValueText.stated(values[slot]) ? values[slot] : null;
            hasher.putInt(value == null ? -1 : value.length());
            hasher.putBytes(Objects.requireNonNullElse(value, "").getBytes(UTF_8));
        }
        String digest = new String(hasher.hash().asBytes(), ISO_8859_1);
        @Nullable String[] outline = new String[values.length];
        Arrays.stream(scd2).forEach(slot -> outline[slot] = digest);
        Arrays.stream(kept).forEach(slot -> outline[slot] = values[slot]);
        return outline;
    }

    private long bytes(@Nullable String[] outline) {
        return 4L * outline.length
                + Arrays.stream(kept)
                        .mapToLong(slot -> ValueText.bytes(outline[slot]))
                        .sum();
    }
}
