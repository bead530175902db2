package dev.varve.importworker.file.describe;

import dev.varve.files.column.ColumnReader;
import dev.varve.files.content.FileColumns;
import dev.varve.files.content.FileRow;
import dev.varve.files.content.FileRowReader;
import dev.varve.files.format.SourceFile;
import dev.varve.importworker.file.mapped.UploadStore;
import dev.varve.importworker.job.QueryHandler;
import dev.varve.mapping.row.RowErrors;
import dev.varve.model.Model;
import dev.varve.model.error.Refusal;
import dev.varve.model.value.ValueType;
import dev.varve.protocol.message.Query;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gives a file's first rows as text, as an expression would get them. */
@Singleton
class SampleFileHandler implements QueryHandler<Query.SampleFile, Query.Sample> {
    /** An answer must fit in one message. */
    private static final int MOST_WEIGHT = 250_000;

    private final UploadStore uploads;

    SampleFileHandler(UploadStore uploads) {
        this.uploads = uploads;
    }

    @Override
    public Class<Query.SampleFile> type() {
        return Query.SampleFile.class;
    }

    @Override
    public Query.Sample answer(Query.SampleFile query, Model model) {
        return sample(uploads.file(query.upload(), query.source()), query);
    }

    static Query.Sample sample(SourceFile file, Query.SampleFile query) {
        try (FileRowReader table = file.open(query.nested())) {
            List<FileRow> rows = withinOneMessage(table.batch(query.rows()));
            RowErrors errors = new RowErrors();
            for (int row = 0; row < rows.size(); row++) {
                String defect = rows.get(row).defect();
                if (defect != null) {
                    errors.add(row, defect);
                }
            }
            FileColumns columns = table.columns();
            Map<String, List<@Nullable String>> cells = new LinkedHashMap<>();
            for (String name : columns.names()) {
                if (!name.isEmpty()) {
                    int index = columns.index(List.of(name));
                    cells.put(
                            name,
                            texts(
                                    rows,
                                    index,
                                    new ColumnReader(columns, index, ValueType.TEXT, query.source()),
                                    errors));
                }
            }
            errors.byRow().forEach((row, reason) -> {
                throw new Refusal(file.name() + ", line " + rows.get(row).line() + ": " + reason);
            });
            return new Query.Sample(rows.stream().map(FileRow::line).toList(), cells);
        }
    }

    /** An error cell is shown as it is written, since it is a bad value only for an import that reads its column. */
    private static List<@Nullable String> texts(List<FileRow> rows, int column, ColumnReader reader, RowErrors errors) {
        RowErrors own = new RowErrors();
        @Nullable String[] texts = reader.read(rows, own);
        own.byRow().forEach((row, reason) -> {
            if (rows.get(row).error(column) == null) {
                errors.add(row, reason);
            } else {
                texts[row] = rows.get(row).written(column);
            }
        });
        return Arrays.asList(texts);
    }

    private static List<FileRow> withinOneMessage(List<FileRow> rows) {
        List<FileRow> first = new ArrayList<>();
        int weight = 0;
        for (FileRow row : rows) {
            weight += row.weight();
            if (weight > MOST_WEIGHT && !first.isEmpty()) {
                break;
            }
            first.add(row);
        }
        return first;
    }
}
