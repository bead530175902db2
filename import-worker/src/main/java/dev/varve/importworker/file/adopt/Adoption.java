package dev.varve.importworker.file.adopt;

import dev.varve.files.column.ColumnReaders;
import dev.varve.files.column.FormMemory;
import dev.varve.files.content.FileColumns;
import dev.varve.files.content.FileRow;
import dev.varve.files.content.FileRowReader;
import dev.varve.files.format.SourceFile;
import dev.varve.files.layout.KeyColumn;
import dev.varve.fold.observation.StagedBatch;
import dev.varve.importworker.file.export.FileBatchWriter;
import dev.varve.importworker.file.export.FileJobSpec;
import dev.varve.importworker.file.export.PreviousExport;
import dev.varve.importworker.file.mapped.BackgroundParsing;
import dev.varve.importworker.file.mapped.ErasedRowStore;
import dev.varve.importworker.file.mapped.FaultReport;
import dev.varve.importworker.file.mapped.FaultyRowStore;
import dev.varve.importworker.file.mapped.FaultyRowStore.ImportedFile;
import dev.varve.importworker.file.mapped.FileRowStore;
import dev.varve.importworker.file.mapped.KeyCellCheck;
import dev.varve.importworker.file.mapped.ModelVariants;
import dev.varve.importworker.file.mapped.RowCells;
import dev.varve.importworker.file.mapped.ScratchStore;
import dev.varve.importworker.job.RunningJob;
import dev.varve.importworker.spool.Spool;
import dev.varve.importworker.staging.BatchWriter;
import dev.varve.mapping.MappedRows;
import dev.varve.mapping.Mapper;
import dev.varve.mapping.evaluation.Evaluator;
import dev.varve.mapping.outcome.RowOutcome;
import dev.varve.mapping.row.RowErrors;
import dev.varve.mapping.row.RowTimes;
import dev.varve.mapping.row.SourceRows;
import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.Mapping;
import dev.varve.model.Property;
import dev.varve.model.Source;
import dev.varve.model.error.Refusal;
import dev.varve.model.value.Times;
import dev.varve.model.value.ValueType;
import dev.varve.platform.database.ClockStore;
import dev.varve.protocol.message.Task;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One job of {@code varve adopt}: reads the table, checks its rows against each other, and stages them. The
 * table holds the entity's own values, so no mapping, filter or rule applies.
 */
final class Adoption {
    /** How dbt and Varve itself flag the version that a delete starts. */
    private static final List<String> DELETED_FLAGS = List.of("dbt_is_deleted", "bg_isdeleted");

    private static final long YEAR_9999 = Times.micros("9999-01-01");

    /** Leaves room for the surrogate keys of later versions. */
    private static final long HIGHEST_SURROGATE_KEY = Long.MAX_VALUE / 2;

    private final Task.Adopt task;
    private final RunningJob job;
    private final Entity entity;
    private final Import anImport;
    private final ColumnReaders readers;
    private final ScratchStore scratch;
    private final Evaluator expressions;
    private final ErasedRowStore erased;
    private long read;

    Adoption(
            Task.Adopt task,
            RunningJob job,
            Import anImport,
            Source.Files settings,
            ScratchStore scratch,
            Evaluator expressions) {
        this.task = task;
        this.job = job;
        this.entity = job.entity();
        this.anImport = anImport;
        // Another tool has exported the table, so the forms of the import's own files say nothing about it.
        this.readers = new ColumnReaders(settings, new FormMemory(entity, anImport, List.of()));
        this.scratch = scratch;
        this.expressions = expressions;
        this.erased = new ErasedRowStore(scratch.handle(), entity, Times.END, true);
    }

    void run(SourceFile table) throws InterruptedException {
        SourceFile file = table.with(erased.quotes());
        FileRowStore rows;
        do {
            rows = read(file);
        } while (!readers.settle(file.name()));
        job.progress("checking versions", null, read);
        AdoptedRowStore adopted = new AdoptedRowStore(rows);
        adopted.markContradictions();
        if (!entity.historized()) {
            adopted.markSecondSurrogateKeys();
        }
        FaultReport.refuseFailing(
                new FaultyRowStore(rows),
                job,
                new ImportedFile(anImport.id(), file.name(), Times.END),
                true,
                "Mend the table and export it again.");
        List<String> warnings = new ArrayList<>(file.warnings());
        warnings.addAll(warnings(adopted.oddities()));
        job.progress("staging", null, read);
        Spool observations = adopted.observations();
        scratch.stage(entity, batch -> {
            if (AdoptedRowStore.anythingStaged(batch)) {
                throw new Refusal("Only an empty entity can adopt a table, and " + entity.slug()
                        + " has history already. Undo its jobs, or adopt into a new entity.");
            }
            long now = Times.micros(ClockStore.now(batch.transaction()));
            FileJobSpec spec =
                    new FileJobSpec(job.id(), anImport.id(), now, Import.Mode.MERGE, false, false, null, true);
            new FileBatchWriter(batch, observations, 0, scratch, spec).write(new PreviousExport(scratch, entity, spec));
            batch.finish(new BatchWriter.Summary(job.id(), StagedBatch.Kind.ADOPTION, job.dryRun(), read, 0, warnings));
        });
    }

    private FileRowStore read(SourceFile file) throws InterruptedException {
        List<String> versionColumns = new ArrayList<>(List.of(task.validFrom(), task.validTo()));
        if (task.surrogateKey() != null) {
            versionColumns.add(task.surrogateKey());
        }
        FileRowStore rows = new FileRowStore(scratch, entity, AdoptedRowStore.EXTRAS, erased);
        read = 0;
        List<String> wanted = Stream.concat(
                        versionColumns.stream(), entity.properties().stream().map(Property::name))
                .toList();
        List<KeyColumn> key = entity.keys().stream()
                .map(property -> new KeyColumn(List.of(property.name()), property.type()))
                .toList();
        int batchRows = scratch.sizes().rows();
        try (FileRowReader table = BackgroundParsing.of(file.open(wanted, key), batchRows)) {
            FileColumns columns = table.columns();
            Mapper mapper = mapper(columns);
            columns.require(Stream.concat(
                            versionColumns.stream().map(List::of),
                            mapper.columns().stream().map(Mapping.Column::names))
                    .toList());
            for (List<FileRow> batch : table.batches(batchRows)) {
                rows.addToTable(entries(columns, batch, mapper));
                read += batch.size();
                job.progress("reading the file", file.progress(), read);
            }
        }
        return rows;
    }

    /** Each property takes the column of its name. Only a derived one, or one that the import omits, may lack it. */
    private Mapper mapper(FileColumns columns) {
        Map<String, Mapping> mappings = new HashMap<>();
        Stream.concat(entity.properties().stream().map(Property::name), Stream.of(Import.SOURCE_SYSTEM))
                .filter(columns::has)
                .forEach(name -> mappings.put(name, Mapping.Column.named(name)));
        List<String> omit =
                anImport.omit().stream().filter(name -> !columns.has(name)).toList();
        return new Mapper(
                ModelVariants.withoutRules(entity, entity.properties()),
                anImport.withWhere(null).withMappings(mappings, omit),
                expressions);
    }

    private List<FileRowStore.Entry> entries(FileColumns columns, List<FileRow> batch, Mapper mapper)
            throws InterruptedException {
        SourceRows source = readers.sourceRows(columns, batch);
        MappedRows mapped = mapper.map(source, job::waitsForExpressions);
        new KeyCellCheck(entity, mapper, columns).check(batch, mapped);
        RowErrors errors = mapped.errors();
        @Nullable Long[] starts = RowTimes.ADOPTED_TABLE.read(source, Mapping.Column.named(task.validFrom()), errors);
        @Nullable String[] ends = column(source, task.validTo(), ValueType.TIMESTAMP, errors);
        @Nullable String[] surrogateKeys = column(source, task.surrogateKey(), ValueType.INTEGER, errors);
        String flag = DELETED_FLAGS.stream().filter(columns::has).findFirst().orElse(null);
        @Nullable String[] deleted = column(source, flag, ValueType.BOOLEAN, errors);

        List<FileRowStore.Entry> entries = new ArrayList<>();
        for (int row = 0; row < batch.size(); row++) {
            long end = ends[row] == null ? Times.END : Times.micros(ends[row]);
            end = end >= YEAR_9999 ? Times.END : end;
            RowOutcome outcome = mapped.outcome(row, batch.get(row).defect());
            if (outcome instanceof RowOutcome.Accepted) {
                String problem = problem(starts[row], end, surrogateKeys[row]);
                if (problem != null) {
                    String column = end < starts[row] ? task.validTo() : Objects.requireNonNull(task.surrogateKey());
                    outcome = new RowOutcome.Bad(outcome.key(), problem, List.of(column));
                }
            }
            entries.add(new FileRowStore.Entry(
                    batch.get(row).line(),
                    starts[row],
                    outcome,
                    outcome instanceof RowOutcome.Bad ? RowCells.json(columns.names(), batch.get(row)) : null,
                    AdoptedRowStore.extras(end, surrogateKeys[row], Boolean.parseBoolean(deleted[row]))));
        }
        return entries;
    }

    /** Why the row's validity or surrogate key makes it a bad row, or null. */
    private @Nullable String problem(long start, long end, @Nullable String surrogateKey) {
        if (end < start) {
            return "column " + task.validTo() + ": the row ends at " + Times.text(end) + ", before it starts";
        }
        if (task.surrogateKey() == null) {
            return null;
        }
        String column = "column " + task.surrogateKey();
        if (surrogateKey == null) {
            return column + " has no surrogate key";
        }
        long number = Long.parseLong(surrogateKey);
        if (number <= 0) {
            return column + ": the surrogate key " + number
                    + " is not positive; leave out an unknown member, since the entity has its own";
        }
        if (number > HIGHEST_SURROGATE_KEY) {
            return column + ": the surrogate key " + number + " is past the limit of " + HIGHEST_SURROGATE_KEY;
        }
        return end == start ? column + ": the row ends when it starts, so no version can keep its key " + number : null;
    }

    private static @Nullable String[] column(
            SourceRows source, @Nullable String name, ValueType type, RowErrors errors) {
        return name == null ? new String[source.size()] : source.read(Mapping.Column.named(name), type, errors);
    }

    private static List<String> warnings(AdoptedRowStore.Oddities oddities) {
        List<String> warnings = new ArrayList<>();
        if (oddities.empty() > 0) {
            warnings.add("Left out " + FaultReport.count(oddities.empty(), "row") + " whose end is its start.");
        }
        if (oddities.briefGaps() > 0) {
            warnings.add(
                    "Took " + FaultReport.count(oddities.briefGaps(), "gap") + " of a day or less between a key's rows"
                            + " for deletes. If the table's ends are inclusive, undo this job and export each end as the next"
                            + " row's start.");
        }
        return warnings;
    }
}
