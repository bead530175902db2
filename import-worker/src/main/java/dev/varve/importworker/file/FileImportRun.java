package dev.varve.importworker.file;

import static java.util.stream.Collectors.joining;

import dev.varve.fold.observation.StagedBatch;
import dev.varve.importworker.file.column.ColumnFormTable;
import dev.varve.importworker.file.column.ColumnReader;
import dev.varve.importworker.file.column.ColumnReaders;
import dev.varve.importworker.file.column.FormMemory;
import dev.varve.importworker.file.content.FileColumns;
import dev.varve.importworker.file.content.FileRow;
import dev.varve.importworker.file.content.FileRowReader;
import dev.varve.importworker.file.export.FileBatchWriter;
import dev.varve.importworker.file.export.KeyProtection;
import dev.varve.importworker.file.export.KeySpellingStore;
import dev.varve.importworker.file.export.PreviousExport;
import dev.varve.importworker.file.format.SourceFile;
import dev.varve.importworker.file.mapped.FaultReport;
import dev.varve.importworker.file.mapped.FaultyRowStore;
import dev.varve.importworker.file.mapped.FileRowEntries;
import dev.varve.importworker.file.mapped.FileRowStore;
import dev.varve.importworker.file.mapped.KeyCellCheck;
import dev.varve.importworker.file.mapped.ScratchStore;
import dev.varve.importworker.file.shape.Aggregation;
import dev.varve.importworker.file.shape.FileInput;
import dev.varve.importworker.file.shape.JoinSideStore;
import dev.varve.importworker.file.shape.JoinedFiles;
import dev.varve.importworker.file.shape.RepeatedKeyStore;
import dev.varve.importworker.file.shape.SingleFile;
import dev.varve.importworker.file.shape.SortColumn;
import dev.varve.importworker.job.RunningJob;
import dev.varve.importworker.spool.Spool;
import dev.varve.importworker.staging.BatchWriter;
import dev.varve.importworker.staging.RespellingImportTable;
import dev.varve.mapping.MappedRows;
import dev.varve.mapping.Mapper;
import dev.varve.mapping.evaluation.Evaluator;
import dev.varve.mapping.row.RowTimes;
import dev.varve.mapping.row.SourceRows;
import dev.varve.model.Import;
import dev.varve.model.Property;
import dev.varve.model.Source;
import dev.varve.model.value.Times;
import dev.varve.protocol.message.Task;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One run of a file import: join, map, drop equal rows, deduplicate or aggregate, check, stage. A row's extras are its
 * partners' lines, its fingerprint, what it is sorted by and what is aggregated, in that order.
 */
final class FileImportRun {
    private static final String REMEDY = "Mend the file, or set `bad_rows: reject` in the import to load the rest.";
    private static final String REPEAT_REMEDY =
            " Of rows with one key, --distinct drops equal ones and the import's `deduplicate` picks one.";

    private static final int ROWS_A_REQUEST = 10_000;

    /** The expression worker has so many batches to work on while the next is read. */
    private static final int REQUESTS_AHEAD = 2;

    private final Task.LoadFile task;
    private final RunningJob job;
    private final Import anImport;
    private final Source.Files settings;
    private final ScratchStore scratch;
    private final Evaluator expressions;
    private final @Nullable Aggregation aggregation;
    private final Mapper mapper;
    private final ColumnReaders readers;
    private final FileBatchWriter.Spec spec;
    private final PreviousExport head;
    private final List<Import.SortKey> sortKeys;
    private final List<SortColumn> sortColumns = new ArrayList<>();
    private final int firstSortExtra;
    private final int firstTotalExtra;

    private record Begun(List<FileRow> rows, SourceRows source, Mapper.Pending mapping) {}

    /** What one pass over the input gave. */
    private record Pass(FileRowStore rows, KeyCellCheck keys, long read, long widestRow) {}

    FileImportRun(
            Task.LoadFile task,
            RunningJob job,
            Import anImport,
            Source.Files settings,
            ScratchStore scratch,
            Evaluator expressions) {
        this.task = task;
        this.job = job;
        this.anImport = anImport;
        this.settings = settings;
        this.scratch = scratch;
        this.expressions = expressions;
        this.aggregation = Aggregation.appliesTo(anImport) ? new Aggregation(job.entity(), anImport) : null;
        this.mapper =
                aggregation == null ? new Mapper(job.entity(), anImport, expressions) : aggregation.before(expressions);
        this.readers = new ColumnReaders(
                settings,
                new FormMemory(
                        job.entity(),
                        anImport,
                        ColumnFormTable.read(scratch, job.entity().id(), anImport.id())));
        this.spec = new FileBatchWriter.Spec(
                job.id(),
                anImport.id(),
                Times.micros(task.at()),
                task.mode(),
                task.clear(),
                task.force(),
                anImport.maxShrink(),
                anImport.time() != null);
        this.head = new PreviousExport(scratch, job.entity(), spec);
        this.sortKeys = Objects.requireNonNullElse(anImport.deduplicate(), List.of());
        this.firstSortExtra = anImport.joins().size() + (task.distinct() ? 1 : 0);
        this.firstTotalExtra = firstSortExtra + SortColumn.EXTRAS * sortKeys.size();
    }

    /** The files are the primary one, then one for each join. */
    void run(List<SourceFile> files) throws InterruptedException {
        String file = files.get(0).name();
        FileInput input = anImport.joins().isEmpty()
                ? new SingleFile(
                        files.get(0), wanted().stream().flatMap(List::stream).toList(), KeyCellCheck.keyColumns(mapper))
                : joined(files);
        Pass pass = read(input);
        while (!readers.settle(file, sortReaders())) {
            pass.rows().discard();
            pass = read(input);
        }

        job.progress("checking keys", null, pass.read());
        boolean repeats = pass.rows().gatherRepeats() && resolveRepeats(new RepeatedKeyStore(pass.rows()));
        if (aggregation != null) {
            aggregate(aggregation, pass);
        }
        FaultyRowStore faulty = new FaultyRowStore(pass.rows());
        FaultReport.refuseFailing(faulty, file, !rejecting(), REMEDY + (repeats ? REPEAT_REMEDY : ""));
        List<String> warnings = new ArrayList<>();
        files.forEach(each -> warnings.addAll(each.remarks()));
        warnings.addAll(input.warnings());
        stage(pass, faulty, file, warnings);
    }

    private JoinedFiles joined(List<SourceFile> files) {
        JoinedFiles joined = new JoinedFiles(
                files, anImport.joins(), wanted(), KeyCellCheck.keyColumns(mapper), new JoinSideStore(scratch), job);
        joined.refuseMultiplying(anImport, task.distinct(), mapper.keyColumns());
        return joined;
    }

    /** The columns that the import reads, each with its alternative names. */
    private List<List<String>> wanted() {
        List<List<String>> wanted = new ArrayList<>();
        mapper.columns().forEach(column -> wanted.add(column.names()));
        sortKeys.forEach(key -> wanted.add(List.of(key.column())));
        if (anImport.time() != null) {
            wanted.add(anImport.time().names());
        }
        return wanted;
    }

    private Pass read(FileInput input) throws InterruptedException {
        job.progress("reading the file", 0.0, 0L);
        FileRowStore rows = new FileRowStore(
                scratch, job.entity(), firstTotalExtra + (aggregation == null ? 0 : aggregation.extras()));
        long given = 0;
        long widest = 0;
        Deque<Begun> begun = new ArrayDeque<>();
        try (FileRowReader table = input.open()) {
            FileColumns columns = table.columns();
            columns.require(wanted());
            if (sortColumns.isEmpty()) {
                sortKeys.forEach(key -> sortColumns.add(new SortColumn(key, columns, readers)));
            }
            KeyCellCheck keys = new KeyCellCheck(job.entity(), mapper, columns);
            FileRowEntries entries = new FileRowEntries(columns.names(), anImport.joins(), rejecting());
            int size = mapper.hasExpressions() ? ROWS_A_REQUEST : Mapper.ROWS_IN_CACHE;
            int ahead = mapper.hasExpressions() ? REQUESTS_AHEAD : 0;
            for (List<FileRow> batch = table.batch(size); !batch.isEmpty(); batch = table.batch(size)) {
                SourceRows source = readers.batch(columns, batch);
                begun.add(new Begun(batch, source, mapper.begin(source)));
                finish(begun, ahead, keys, entries, rows);
                given += batch.size();
                if (aggregation == null) {
                    head.expect(given, input.progress());
                } else {
                    widest = Math.max(
                            widest,
                            batch.stream().mapToLong(FileRow::weight).max().orElse(0));
                }
                job.progress("reading the file", input.progress(), input.read(given));
            }
            finish(begun, 0, keys, entries, rows);
            return new Pass(rows, keys, input.read(given), widest);
        } finally {
            begun.forEach(batch -> batch.mapping().close());
        }
    }

    /** Adds the oldest batches to the rows, until only that many are left. */
    private void finish(Deque<Begun> begun, int left, KeyCellCheck keys, FileRowEntries entries, FileRowStore rows)
            throws InterruptedException {
        while (begun.size() > left) {
            Begun batch = begun.removeFirst();
            try (Mapper.Pending mapping = batch.mapping()) {
                MappedRows mapped = mapping.finish(job::waitsForExpressions);
                keys.check(batch.rows(), mapped);
                @Nullable
                Long[] times = anImport.time() == null
                        ? new Long[batch.rows().size()]
                        : RowTimes.FILE.read(batch.source(), anImport.time(), mapped.errors());
                List<FileRowStore.Entry> made = entries.of(batch.rows(), mapped, times, extras(batch.rows(), mapped));
                if (aggregation == null) {
                    rows.add(made);
                } else {
                    rows.addToAggregate(made);
                }
            }
        }
    }

    private List<@Nullable String[]> extras(List<FileRow> batch, MappedRows mapped) {
        List<@Nullable String[]> extras = new ArrayList<>();
        IntStream.range(0, anImport.joins().size())
                .forEach(join -> extras.add(batch.stream()
                        .map(row -> row.partners().get(join).toString())
                        .toArray(String[]::new)));
        if (task.distinct()) {
            extras.add(batch.stream().map(FileRowEntries::fingerprint).toArray(String[]::new));
        }
        sortColumns.forEach(column -> extras.addAll(column.read(batch, mapped.errors())));
        if (aggregation != null) {
            extras.addAll(aggregation.inputs(mapped));
        }
        return extras;
    }

    /** Returns whether rows that share a key are left, as bad rows. */
    private boolean resolveRepeats(RepeatedKeyStore repeated) {
        if (task.distinct()) {
            repeated.keepDistinct(anImport.joins().size());
        }
        if (anImport.deduplicate() != null) {
            repeated.keepFirst(
                    IntStream.range(0, sortColumns.size())
                            .mapToObj(index -> sortColumns.get(index).order(firstSortExtra + SortColumn.EXTRAS * index))
                            .toList(),
                    anImport.joins().size());
            return false;
        }
        return aggregation == null
                && repeated.mark(
                        job.entity().keys().stream().map(Property::name).collect(joining("|")),
                        anImport.joins().stream().map(Import.Join::alias).toList());
    }

    private void aggregate(Aggregation steps, Pass pass) throws InterruptedException {
        Mapper totals = steps.after(expressions);
        FileRowEntries entries = new FileRowEntries(steps.names(), List.of(), rejecting());
        Iterator<FileRow> groups = new RepeatedKeyStore(pass.rows())
                .aggregate(steps.totals(firstTotalExtra), pass.widestRow(), FileRow::of);
        for (List<FileRow> batch = FileRowReader.batch(groups); !batch.isEmpty(); batch = FileRowReader.batch(groups)) {
            MappedRows mapped = totals.map(steps.batch(batch, settings.zone()), job::waitsForExpressions);
            pass.rows().add(entries.of(batch, mapped, new Long[batch.size()], List.of()));
            job.progress("aggregating", null, pass.read());
        }
    }

    private void stage(Pass pass, FaultyRowStore faulty, String file, List<String> inputWarnings) {
        long leftOut = faulty.leftOut();
        List<String> warnings = new ArrayList<>(inputWarnings);
        warnings.addAll(FaultReport.warnings(faulty, job.entity()));
        job.progress("staging", null, pass.read());
        long keyless = faulty.keyless();
        KeyProtection protection = new KeyProtection(file, pass.keys(), settings, task.force());
        Spool good = pass.rows().good();
        scratch.stage(job.entity(), batch -> {
            if (!job.dryRun()) {
                faulty.log(batch, job.id(), anImport.id(), spec.micros(), file);
            }
            KeySpellingStore stored = new KeySpellingStore(batch);
            protection.refuseSplitting(stored, good);
            Optional<String> reasonNotToClear = spec.clear() ? protection.reasonNotToClear(stored) : Optional.empty();
            reasonNotToClear.ifPresent(warnings::add);
            FileBatchWriter.stage(
                    batch, good, keyless, scratch, reasonNotToClear.isPresent() ? spec.withoutClear() : spec, head);
            if (!job.dryRun()) {
                ColumnFormTable.write(batch, readers.lessons(sortReaders(), job.id()));
                if (mapper.hasRespelledIntegers()) {
                    RespellingImportTable.add(batch.transaction(), anImport.id());
                }
            }
            batch.finish(new BatchWriter.Summary(
                    job.id(), StagedBatch.Kind.FILE, job.dryRun(), pass.read(), leftOut, warnings));
        });
    }

    private List<ColumnReader> sortReaders() {
        return sortColumns.stream().map(SortColumn::reader).toList();
    }

    private boolean rejecting() {
        return anImport.badRows() == Import.BadRows.REJECT;
    }
}
