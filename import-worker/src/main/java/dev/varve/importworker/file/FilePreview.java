package dev.varve.importworker.file;

import dev.varve.files.column.AmbiguousForm;
import dev.varve.files.content.FileColumns;
import dev.varve.files.content.FileRow;
import dev.varve.files.content.FileRowReader;
import dev.varve.files.format.SourceFile;
import dev.varve.fold.observation.Observation;
import dev.varve.fold.observation.RowCodec;
import dev.varve.fold.observation.RowLayout;
import dev.varve.importworker.file.mapped.ErasedRowStore;
import dev.varve.importworker.file.mapped.FaultyRowStore;
import dev.varve.importworker.file.mapped.ScratchStore;
import dev.varve.importworker.file.shape.FileInput;
import dev.varve.importworker.job.WorkProgress;
import dev.varve.importworker.preview.PreviewBuilder;
import dev.varve.importworker.preview.PreviewLimits;
import dev.varve.importworker.preview.RunnablePart;
import dev.varve.importworker.spool.Spool;
import dev.varve.mapping.MappedRows;
import dev.varve.mapping.evaluation.Evaluator;
import dev.varve.mapping.row.SourceRows;
import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.Source;
import dev.varve.model.error.Refusal;
import dev.varve.model.value.KeyText;
import dev.varve.model.value.Times;
import dev.varve.protocol.message.ImportPreview;
import dev.varve.protocol.message.ImportPreview.Fate;
import dev.varve.protocol.message.Query;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Runs the {@link FileMapping} of a load on a {@link FileSample}, and tells what would be staged. It serves one preview. */
final class FilePreview {
    private final Entity entity;
    private final Source.Files settings;
    private final ScratchStore scratch;
    private final Evaluator expressions;
    private final WorkProgress work;
    private final FileSample sample;
    private final PreviewBuilder preview;

    /** The rows that won't be staged. */
    private final List<LeftOutRow> leftOutRows = new ArrayList<>();

    private record LeftOutRow(long line, Runnable addToPreview) {}

    FilePreview(
            Entity entity,
            Source.Files settings,
            ScratchStore scratch,
            Evaluator expressions,
            WorkProgress work,
            FileSample sample) {
        this.entity = entity;
        this.settings = settings;
        this.scratch = scratch;
        this.expressions = expressions;
        this.work = work;
        this.sample = sample;
        this.preview = new PreviewBuilder(entity);
    }

    /** {@code files} are by side, and lack those that the user has yet to choose. */
    ImportPreview of(Import draft, Map<Integer, SourceFile> files) throws InterruptedException {
        RunnablePart part = RunnablePart.of(entity, draft, files::containsKey);
        Map<Integer, FileColumns> headers = readInputs(draft, part, files);
        FileColumns columns = headers.get(0);
        if (columns == null) {
            return preview.build(false);
        }
        part = part.withReadable(headers::containsKey);
        List<SourceFile> used = new ArrayList<>(List.of(Objects.requireNonNull(files.get(0))));
        for (Import.Join join : part.anImport().joins()) {
            columns = columns.join(join.alias(), Objects.requireNonNull(headers.get(used.size())));
            used.add(Objects.requireNonNull(files.get(used.size())));
        }
        Predicate<String> exists = columns::has;
        part = part.without(
                preview.findMissing(part, use -> use.names().stream().anyMatch(exists), "has no column"));
        try {
            run(part, used.subList(0, part.anImport().joins().size() + 1));
            return preview.build(part.whole());
        } catch (PreviewLimits.Unanswered e) {
            throw e;
        } catch (Refusal e) {
            if (e instanceof AmbiguousForm && !sample.isWhole(0)) {
                preview.warn("Unless a later row decides it, a load would fail: " + e.getMessage());
            } else {
                preview.fail(e.getMessage());
            }
            return preview.build(false);
        }
    }

    /** Adds each side's first rows to the preview. Returns the columns of the sides that can be read. */
    private Map<Integer, FileColumns> readInputs(Import draft, RunnablePart part, Map<Integer, SourceFile> files) {
        FileMapping mapping = mapping(part);
        Map<Integer, FileColumns> headers = new HashMap<>();
        for (int side = 0; side <= draft.joins().size(); side++) {
            SourceFile file = files.get(side);
            if (file == null) {
                preview.addInput(ImportPreview.Input.ABSENT);
                continue;
            }
            try (FileRowReader reader =
                    side <= part.anImport().joins().size() ? mapping.open(side, file) : file.open(List.of())) {
                preview.addInput(new ImportPreview.Input(file.name(), firstRows(reader), null));
                headers.put(side, reader.columns());
            } catch (Refusal e) {
                preview.addInput(new ImportPreview.Input(file.name(), null, e.getMessage()));
            }
        }
        return headers;
    }

    /** The cells as the file has them, also those of a row that is too short or too long. */
    private static Query.Sample firstRows(FileRowReader reader) {
        List<String> header = reader.columns().names();
        List<String> names =
                header.stream().filter(name -> !name.isEmpty()).distinct().toList();
        List<FileRow> rows = reader.batch(PreviewLimits.SHOWN_ROWS);
        List<Map<String, @Nullable String>> cells = new ArrayList<>();
        for (FileRow row : rows) {
            Map<String, @Nullable String> byName = new HashMap<>();
            for (int column = header.size() - 1; column >= 0; column--) {
                byName.put(header.get(column), row.written(column));
            }
            cells.add(byName);
        }
        boolean json = reader.columns().headerLines() == null;
        Query.Sample shown = json ? Query.Sample.withNested(names, cells) : Query.Sample.of(names, cells);
        return new Query.Sample(rows.stream().map(FileRow::line).toList(), shown.columns());
    }

    private void run(RunnablePart part, List<SourceFile> files) throws InterruptedException {
        Import anImport = part.anImport();
        FileMapping mapping = mapping(part);
        String file = files.get(0).name();
        long now = Times.micros(Instant.now());
        ErasedRowStore erased = new ErasedRowStore(scratch.handle(), entity, now, anImport.time() != null);
        FileInput input = mapping.input(files, sample);
        FileMapping.Pass pass = mapping.map(input, file, erased, new FileMapping.Listener() {
            @Override
            public void passBegins() {
                preview.clearValues();
                leftOutRows.clear();
            }

            @Override
            public void mapped(List<FileRow> rows, SourceRows source, MappedRows mapped) throws InterruptedException {
                preview.addValues(
                        mapping.mapper(),
                        source,
                        mapped,
                        row -> rows.get(row).defect() == null
                                ? place(rows.get(row).line())
                                : null,
                        work);
                mapped.filtered().stream()
                        .filter(row -> rows.get(row).defect() == null)
                        .forEach(row -> noteFiltered(rows.get(row).line(), mapped.keys()[row]));
            }
        });
        for (int side = 0; side < files.size(); side++) {
            preview.addReach(
                    sample.rowsRead(side), sample.isWhole(side), side == 0 ? 0 : input.rowsWithoutPartner(side - 1));
            files.get(side).warnings().forEach(preview::warn);
        }
        if (part.whole()) {
            mapping.reduce(pass);
            List<FaultyRowStore.FaultyRow> faults =
                    new FaultyRowStore(pass.rows()).all(anImport.badRows() != Import.BadRows.REJECT);
            addRows(anImport.id(), pass.rows().rowsToStage(), faults);
            if (mapping.aggregates()) {
                preview.takeValuesFromRows();
            }
        }
    }

    /** Adds the rows that would be staged and the faulty and filtered ones, in the file's order. A row that only warns is both. */
    private void addRows(int importId, Spool staged, List<FaultyRowStore.FaultyRow> faults) {
        RowLayout layout = new RowLayout(entity);
        RowCodec codec = new RowCodec(layout);
        Map<String, String> warnings = new HashMap<>();
        for (FaultyRowStore.FaultyRow fault : faults) {
            if (fault.staged()) {
                warnings.put(fault.line() + " " + fault.key(), fault.reason());
            } else {
                Fate fate = fault.fails() ? Fate.FAILS : Fate.REJECTED;
                leftOutRows.add(new LeftOutRow(
                        fault.line(), () -> preview.addRow(place(fault.line()), fate, fault.reason(), null)));
            }
        }
        leftOutRows.sort(Comparator.comparingLong(LeftOutRow::line));
        Deque<LeftOutRow> leftOut = new ArrayDeque<>(leftOutRows);
        staged.rows().forEachRemaining(row -> {
            byte[] values = row.values();
            if (row.kind() == Observation.Kind.STATED && values != null) {
                while (!leftOut.isEmpty() && leftOut.getFirst().line() < row.offset()) {
                    leftOut.removeFirst().addToPreview().run();
                }
                String warning = warnings.get(row.offset() + " " + row.key());
                preview.addRow(
                        place(row.offset()),
                        warning == null ? Fate.LOADS : Fate.WARNS,
                        warning,
                        withKey(layout, row.key(), codec.decode(values, importId)));
            }
        });
        leftOut.forEach(row -> row.addToPreview().run());
    }

    /** Staging holds the key apart from the other values. */
    private static @Nullable String[] withKey(RowLayout layout, String key, @Nullable String[] values) {
        int[] slots = layout.keys();
        List<String> parts = KeyText.split(key, slots.length);
        for (int part = 0; part < slots.length; part++) {
            values[slots[part]] = parts.get(part);
        }
        return values;
    }

    private void noteFiltered(long line, @Nullable String key) {
        leftOutRows.add(new LeftOutRow(line, () -> preview.addFiltered(place(line), key)));
    }

    private FileMapping mapping(RunnablePart part) {
        return new FileMapping(
                entity, part.anImport(), part.anImport().distinct(), settings, scratch, expressions, work);
    }

    private static String place(long line) {
        return "line " + line;
    }
}
