package dev.varve.importworker.file;

import dev.varve.files.format.SourceFile;
import dev.varve.fold.observation.StagedBatch;
import dev.varve.importworker.file.FileMapping.Pass;
import dev.varve.importworker.file.export.ColumnFormTable;
import dev.varve.importworker.file.export.FileBatchWriter;
import dev.varve.importworker.file.export.FileJobSpec;
import dev.varve.importworker.file.export.KeyProtection;
import dev.varve.importworker.file.export.PreviousExport;
import dev.varve.importworker.file.mapped.ErasedRowStore;
import dev.varve.importworker.file.mapped.FaultReport;
import dev.varve.importworker.file.mapped.FaultyRowStore;
import dev.varve.importworker.file.mapped.FaultyRowStore.ImportedFile;
import dev.varve.importworker.file.mapped.ScratchStore;
import dev.varve.importworker.file.shape.FileExtent;
import dev.varve.importworker.file.shape.FileInput;
import dev.varve.importworker.job.RunningJob;
import dev.varve.importworker.spool.Spool;
import dev.varve.importworker.staging.BatchWriter;
import dev.varve.importworker.staging.RespellingImportTable;
import dev.varve.mapping.evaluation.Evaluator;
import dev.varve.model.Import;
import dev.varve.model.Source;
import dev.varve.model.error.Remedy;
import dev.varve.model.value.Times;
import dev.varve.protocol.message.Task;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** One job of {@code varve load}: reads and joins the files, maps their rows, leaves one for each key, and stages those. */
public final class FileImportRun {
    private static final String REMEDY = "Mend the file, or " + Remedy.REJECT_BAD_ROWS + " to load the rest.";
    private static final String REPEAT_REMEDY =
            " Some rows share a key. Of those, " + Remedy.DISTINCT + " and the import's `deduplicate` picks one.";

    private final Task.LoadFile task;
    private final RunningJob job;
    private final Import anImport;
    private final Source.Files settings;
    private final ScratchStore scratch;
    private final FileMapping mapping;
    private final FileJobSpec spec;
    private final PreviousExport previous;
    private final ErasedRowStore erased;

    public FileImportRun(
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
        this.mapping = new FileMapping(job.entity(), anImport, task.distinct(), settings, scratch, expressions, job);
        this.spec = new FileJobSpec(
                job.id(),
                anImport.id(),
                Times.micros(task.at()),
                task.mode(),
                task.clear(),
                task.force(),
                anImport.maxShrink(),
                anImport.time() != null);
        this.previous = new PreviousExport(scratch, job.entity(), spec);
        this.erased = new ErasedRowStore(scratch.handle(), job.entity(), spec.micros(), spec.dated());
    }

    /** {@code files} are the primary file, then one for each join. */
    public void run(List<SourceFile> files) throws InterruptedException {
        ImportedFile file = new ImportedFile(anImport.id(), files.get(0).name(), spec.micros());
        FileInput input = mapping.input(
                files.stream().map(each -> each.with(erased.quotes())).toList(), FileExtent.WHOLE);
        Pass pass = mapping.map(input, file.name(), erased, new FileMapping.Listener() {
            @Override
            public void rowsRead(long rows) {
                if (!mapping.aggregates()) {
                    previous.noteRowsRead(rows, input.progress());
                }
            }
        });
        boolean repeats = mapping.reduce(pass);
        FaultyRowStore faulty = new FaultyRowStore(pass.rows());
        FaultReport.refuseFailing(
                faulty,
                job,
                file,
                anImport.badRows() != Import.BadRows.REJECT,
                REMEDY + (repeats ? REPEAT_REMEDY : ""));
        if (job.dryRun()) {
            faulty.keepUnloaded(job, file);
        }
        stage(pass, faulty, file, input.warnings());
    }

    private void stage(Pass pass, FaultyRowStore faulty, ImportedFile file, List<String> inputWarnings) {
        FaultyRowStore.Counts faults = faulty.counts();
        List<String> warnings = new ArrayList<>(inputWarnings);
        warnings.addAll(FaultReport.warnings(faulty, job));
        job.progress("staging", null, pass.read());
        KeyProtection protection = new KeyProtection(file.name(), pass.keys(), settings, task.force());
        Spool rows = pass.rows().rowsToStage();
        if (pass.rows().anyFiltered() && faults.faulty() == 0 && (rows.size() == 0 || rows.isFiltered(0))) {
            warnings.add(
                    "No row of " + file.name()
                            + " passes the import's `where`. If some should, compare it with how the file spells their values.");
        }
        scratch.stage(job.entity(), batch -> {
            if (!job.dryRun()) {
                faulty.log(batch, job.id(), file);
            }
            protection.refuseSplitting(batch, rows);
            Optional<String> reasonNotToClear = spec.clear() ? protection.reasonNotToClear(batch) : Optional.empty();
            reasonNotToClear.ifPresent(warnings::add);
            FileJobSpec safe = reasonNotToClear.isPresent() ? spec.withoutClear() : spec;
            new FileBatchWriter(batch, rows, faults.keyless(), scratch, safe).write(previous);
            if (!job.dryRun()) {
                ColumnFormTable.write(batch, mapping.provenForms(job.id()));
                if (mapping.mapper().hasRespelledIntegers()) {
                    RespellingImportTable.add(batch.transaction(), anImport.id());
                }
            }
            batch.finish(new BatchWriter.Summary(
                    job.id(), StagedBatch.Kind.FILE, job.dryRun(), pass.read(), faults.rejected(), warnings));
        });
    }
}
