package dev.varve.files.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.varve.files.content.FileRow;
import dev.varve.files.content.FileRowReader;
import dev.varve.files.layout.KeyColumn;
import dev.varve.model.Source;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;

/** Files in memory, and what is read of them. */
public final class Samples {
    private Samples() {}

    public static SourceFile file(String text) {
        return file(text.getBytes(UTF_8), Source.Files.DEFAULT);
    }

    static SourceFile file(byte[] bytes, Source.Files settings) {
        return new SourceFile(
                "sample",
                bytes.length,
                () -> new ByteArrayInputStream(bytes),
                settings,
                () -> Path.of("target", UUID.randomUUID() + ".xlsx"));
    }

    static SourceFile file(byte[] bytes) {
        return file(bytes, Source.Files.DEFAULT);
    }

    static byte[] gzip(byte[] bytes, int times) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (GZIPOutputStream out = new GZIPOutputStream(packed)) {
            for (int time = 0; time < times; time++) {
                out.write(bytes);
            }
        }
        return packed.toByteArray();
    }

    /** The header and each row as one line, with bars between the cells. A defect takes its row's place. */
    static List<String> lines(SourceFile file, String... wanted) {
        return lines(file, List.of(wanted), List.of());
    }

    static List<String> lines(SourceFile file, List<String> wanted, List<KeyColumn> key) {
        try (FileRowReader table = file.open(wanted, key)) {
            List<String> lines =
                    new ArrayList<>(List.of(String.join("|", table.columns().names())));
            for (List<FileRow> rows : table.batches(7)) {
                for (FileRow row : rows) {
                    String cells = IntStream.range(0, table.columns().size())
                            .mapToObj(column -> row.error(column) == null
                                    ? String.valueOf(row.cell(column))
                                    : "error " + row.written(column))
                            .collect(Collectors.joining("|"));
                    lines.add(row.defect() == null ? cells : "line " + row.line() + ": " + row.defect());
                }
            }
            return lines;
        }
    }
}
