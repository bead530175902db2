package dev.varve.e2e.simulation.inprocess;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.e2e.harness.Unchecked;
import dev.varve.e2e.simulation.driver.SourceFormats;
import dev.varve.e2e.simulation.script.Days;
import dev.varve.e2e.simulation.script.ScriptStep;
import dev.varve.files.column.ColumnReaders;
import dev.varve.files.column.FormMemory;
import dev.varve.files.content.FileRow;
import dev.varve.files.content.FileRowReader;
import dev.varve.files.format.SourceFile;
import dev.varve.fold.observation.FileJob;
import dev.varve.fold.observation.Observation;
import dev.varve.fold.observation.RowCodec;
import dev.varve.fold.observation.RowLayout;
import dev.varve.fold.timeline.ExportChain;
import dev.varve.importworker.file.mapped.KeyCellCheck;
import dev.varve.mapping.MappedRows;
import dev.varve.mapping.Mapper;
import dev.varve.mapping.evaluation.LocalEvaluator;
import dev.varve.mapping.outcome.RowOutcome;
import dev.varve.mapping.row.RowTimes;
import dev.varve.mapping.row.SourceRows;
import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.Model;
import dev.varve.model.Source;
import dev.varve.model.value.Times;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes the file of one load through the import worker's readers and the mapper, into staging. */
final class CsvImport {
    private final Entity entity;

    private final ScriptStep.Load load;
    private final Import anImport;
    private final Source.Files source;
    private final Mapper mapper;
    private final RowCodec codec;

    CsvImport(Model model, Entity entity, ScriptStep.Load load) {
        this.entity = entity;
        this.load = load;
        this.anImport = entity.imports().stream()
                .filter(candidate -> candidate.name().equals(load.anImport().word()))
                .findFirst()
                .orElseThrow();
        this.source = (Source.Files) model.sourceOf(anImport);
        this.mapper = new Mapper(entity, anImport, new LocalEvaluator());
        this.codec = new RowCodec(new RowLayout(entity));
    }

    void stage(long job, String csv, int rowsPerBatch, MemoryStaging staging) {
        SourceFile file = SourceFormats.file(csv, source);
        ColumnReaders readers = new ColumnReaders(source, new FormMemory(entity, anImport, List.of()));
        long batch = staging.nextBatch();
        List<Observation> rows;
        do {
            rows = read(file, readers, rowsPerBatch, batch);
        } while (!readers.settle(file.name()));

        long time = Times.micros(Days.start(load.day()));
        ExportChain chain = new ExportChain(anImport.id(), staging.fileJobs(), InProcessDriver.LEAST_CHAINED_ROWS);
        boolean chained = anImport.time() == null && chain.takes(time, load.clear(), rows.size(), staging::rowCount);
        Import.Mode mode = Import.Mode.valueOf(load.mode().name());
        FileJob fileJob = new FileJob(batch, job, anImport.id(), time, mode, load.clear(), chained, false, false);
        if (chained && chain.head() != null) {
            staging.stageDifference(entity, fileJob, rows, chain);
        } else {
            staging.stageFile(fileJob, rows);
        }
    }

    /** One pass over the file. */
    private List<Observation> read(SourceFile file, ColumnReaders readers, int rowsPerBatch, long batch) {
        List<String> wanted = mapper.columns().stream()
                .flatMap(column -> column.names().stream())
                .toList();
        List<Observation> observations = new ArrayList<>();
        try (FileRowReader reader = file.open(wanted, KeyCellCheck.keyColumns(mapper))) {
            for (List<FileRow> rows = reader.batch(rowsPerBatch); !rows.isEmpty(); rows = reader.batch(rowsPerBatch)) {
                SourceRows cells = readers.sourceRows(reader.columns(), rows);
                MappedRows mapped = Unchecked.get(() -> mapper.map(cells, () -> {}));
                @Nullable
                Long[] times = anImport.time() == null
                        ? new Long[rows.size()]
                        : RowTimes.FILE.read(cells, anImport.time(), mapped.errors());
                for (int i = 0; i < rows.size(); i++) {
                    RowOutcome outcome = mapped.outcome(i, rows.get(i).defect());
                    assertThat(outcome.rejection()).isNull();
                    byte[] values = outcome instanceof RowOutcome.Accepted row ? codec.encode(row.values()) : null;
                    observations.add(Observation.ofFileRow(
                            outcome.key(),
                            batch,
                            anImport.id(),
                            values == null ? Observation.Kind.FILTERED : Observation.Kind.STATED,
                            times[i],
                            rows.get(i).line(),
                            null,
                            values));
                }
            }
        }
        return observations;
    }
}
