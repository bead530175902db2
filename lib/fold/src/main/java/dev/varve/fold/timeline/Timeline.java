package dev.varve.fold.timeline;

import dev.varve.fold.observation.FileJob;
import dev.varve.fold.observation.Observation;
import dev.varve.fold.observation.PeriodCorrection;
import dev.varve.fold.observation.RowCodec;
import dev.varve.fold.observation.RowLayout;
import dev.varve.fold.observation.Truncation;
import dev.varve.model.Entity;
import dev.varve.model.Import.Mode;
import dev.varve.model.Property;
import dev.varve.model.retype.NarrowedKey;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Decides which of a key's observations count, and in what order. One instance serves one thread. */
public final class Timeline {
    private static final byte[] NOTHING_STATED = {};

    private final boolean marksDeletes;
    private final RowCodec codec;
    private final FileSteps files;
    private final EventSteps events;
    private final HighWaterMark highWaterMark;
    private final WithheldValues withheld;
    private final NarrowedKey narrowedKey;
    private long firstUnloaded = Long.MAX_VALUE;

    /** A timeline for observations whose values are all in memory. */
    public Timeline(RowLayout layout, List<FileJob> jobs, List<Truncation> truncations) {
        this(layout, jobs, truncations, observations -> {
            throw new IllegalStateException("this timeline can't read withheld values");
        });
    }

    /** {@code staging} gives the values of some of one key's withheld observations, in their order. */
    public Timeline(
            RowLayout layout,
            List<FileJob> jobs,
            List<Truncation> truncations,
            Function<List<Observation>, List<byte[]>> staging) {
        this.withheld = new WithheldValues(layout, staging, this::decode);
        this.marksDeletes = layout.entity().deletes() == Entity.Deletes.MARK;
        this.codec = new RowCodec(layout);
        this.narrowedKey = new NarrowedKey(layout.entity().keys());
        this.files = new FileSteps(layout.entity(), jobs);
        this.events = new EventSteps(truncations);
        this.highWaterMark = new HighWaterMark(files.latestTime(), truncations);
    }

    /**
     * For the load of the batches from that one on. They may have been read before a type was narrowed, and staged after
     * its plan and its migration looked at the values. So one that doesn't fit throws a {@link LateMisfit}, where it would
     * otherwise become null unannounced.
     */
    public Timeline loading(long firstBatch) {
        firstUnloaded = firstBatch;
        return this;
    }

    /**
     * What the sources said of one key, in order of time, whatever the order of its observations. If values are withheld, the result
     * is a {@link dev.varve.fold.memory.WindowedList}, which fetches them as it is walked.
     */
    public List<Statement> of(List<Observation> observations) {
        return withValues(inOrder(observations));
    }

    /** Gives some of the statements of {@link #inOrder} their values. */
    public List<Statement> withValues(List<Statement> statements) {
        return withheld.fillIn(statements);
    }

    /** The same statements as {@link #of}, without fetching withheld values. */
    public List<Statement> inOrder(List<Observation> observations) {
        List<Observation> fromFiles = new ArrayList<>();
        List<Observation> fromTopics = new ArrayList<>();
        for (Observation observation : observations) {
            if (!observation.corrects()) {
                (files.staged(observation) ? fromFiles : fromTopics).add(observation);
            }
        }
        List<Step> steps = new ArrayList<>();
        List<ExportListing> listings = files.addTo(steps, fromFiles);
        events.addTo(steps, fromTopics);
        steps.sort(Step.ORDER);
        return toStatements(steps, listings, skippedByMode(steps, listings));
    }

    /** Of one key's observations, the corrections that are not undone, the earliest job first. */
    public List<PeriodCorrection> corrections(List<Observation> observations) {
        for (int i = 0; i < observations.size(); i++) {
            if (observations.get(i).corrects()) {
                return standingCorrections(observations);
            }
        }
        return List.of();
    }

    private List<PeriodCorrection> standingCorrections(List<Observation> observations) {
        Set<Long> undone = observations.stream()
                .filter(row -> row.kind() == Observation.Kind.CORRECTION_UNDONE)
                .map(Observation::offset)
                .collect(Collectors.toSet());
        List<Observation> standing = observations.stream()
                .filter(row -> row.kind() == Observation.Kind.CORRECTED && !undone.contains(row.offset()))
                .sorted(Comparator.comparingLong(Observation::offset))
                .toList();
        Iterator<byte[]> fetched =
                withheld.fetch(standing.stream().filter(Observation::withheld).toList());
        List<PeriodCorrection> corrections = new ArrayList<>();
        for (Observation row : standing) {
            byte[] values = row.withheld() ? fetched.next() : Objects.requireNonNull(row.values());
            corrections.add(
                    PeriodCorrection.of(row.offset(), Objects.requireNonNull(row.position()), decode(row, values)));
        }
        return corrections;
    }

    /** The mark of a key that has no observations yet. */
    public HighWaterMark highWaterMark() {
        return highWaterMark;
    }

    public boolean isEvent(Observation observation) {
        return !files.staged(observation) && !observation.corrects();
    }

    /**
     * Among the {@code insert} and {@code update} jobs whose rows have times of their own, those that skip this key. A
     * job's mode is judged once, by whether the key exists at the job's time, and not at each row's.
     */
    private Set<FileJob> skippedByMode(List<Step> steps, List<ExportListing> listings) {
        List<FileJob> dated = new ArrayList<>();
        for (Step step : steps) {
            if (step.job() != null && selective(step.job()) && dated(step) && !dated.contains(step.job())) {
                dated.add(step.job());
            }
        }
        if (dated.isEmpty()) {
            return Set.of();
        }
        dated.sort(Comparator.comparingLong(FileJob::time).thenComparingLong(FileJob::job));
        Set<FileJob> skipped = new HashSet<>(dated);
        for (FileJob job : dated) {
            Step moment = Step.of(Step.Action.HOLD, job);
            List<Statement> before = toStatements(
                    steps.stream()
                            .filter(step -> Step.ORDER.compare(step, moment) < 0)
                            .toList(),
                    listings,
                    skipped);
            if (admits(job, before)) {
                skipped.remove(job);
            }
        }
        return skipped;
    }

    /** Takes the steps in order, and makes a statement of each that counts. */
    private List<Statement> toStatements(List<Step> steps, List<ExportListing> listings, Set<FileJob> skipped) {
        List<Statement> statements = new ArrayList<>();
        KeyHolders holders = new KeyHolders(listings);
        for (Step step : steps) {
            FileJob job = step.job();
            if (job != null && selective(job) && (dated(step) ? skipped.contains(job) : !admits(job, statements))) {
                continue;
            }
            switch (step.action()) {
                case STATE, HOLD -> {
                    boolean returns = holders.hold(step);
                    if (step.action() == Step.Action.STATE ? !repeats(step, statements) : returns) {
                        statements.add(stating(step));
                    }
                }
                case TAKEN_BACK -> {}
                case DELETE, SWEEP, REMOVAL -> {
                    Step cause = holders.release(step);
                    if (marksDeletes && cause != null) {
                        statements.add(
                                new Statement(step.time(), cause.importId(), null, cause.job(), cause.observation()));
                    }
                }
            }
        }
        return statements;
    }

    private Statement stating(Step step) {
        Observation row = step.observation();
        if (row != null && row.withheld()) {
            return new Statement(step.time(), step.importId(), Statement.NOT_HELD, step.job(), row);
        }
        byte[] values = row == null ? NOTHING_STATED : Objects.requireNonNullElse(row.values(), NOTHING_STATED);
        return new Statement(
                step.time(),
                step.importId(),
                row == null ? codec.decode(values, step.importId()) : decode(row, values),
                step.job(),
                row);
    }

    private @Nullable String[] decode(Observation row, byte[] values) {
        if (row.batch() < firstUnloaded) {
            return codec.decode(values, row.importId());
        }
        Property keyPart = narrowedKey.misfit(row.key());
        if (keyPart != null) {
            throw new LateMisfit(keyPart);
        }
        return codec.decode(values, row.importId(), property -> {
            throw new LateMisfit(property);
        });
    }

    /** Whether the step only repeats the last statement, as an unchanged row of a chained export does. */
    @SuppressWarnings("ReferenceEquality")
    private static boolean repeats(Step step, List<Statement> statements) {
        return !statements.isEmpty() && statements.get(statements.size() - 1).observation() == step.observation();
    }

    /** Whether the job takes only new keys, or only existing ones. */
    private static boolean selective(FileJob job) {
        return job.mode() != Mode.MERGE && !job.clear();
    }

    private static boolean dated(Step step) {
        return step.observation() != null && step.observation().time() != null;
    }

    private static boolean admits(FileJob job, List<Statement> before) {
        boolean exists = !before.isEmpty() && !before.get(before.size() - 1).deletes();
        return exists == (job.mode() == Mode.UPDATE);
    }
}
