package dev.varve.modelservice.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import dev.varve.protocol.api.CsvCells;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.StreamingOutput;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A download of users' values as a CSV file in which a spreadsheet runs no formula. */
public final class CsvDownload {
    private static final QuoteStrategy ALL_BUT_NULL = new QuoteStrategy() {
        @Override
        public boolean quoteEmpty(int line, int field) {
            return true;
        }

        @Override
        public boolean quoteValue(int line, int field, String value) {
            return true;
        }
    };

    private CsvDownload() {}

    /** Hands each row to the consumer as it is read, so that the file can have any size. */
    @FunctionalInterface
    public interface Rows {
        void forEach(Consumer<List<@Nullable String>> consumer);
    }

    public static Response response(String fileName, List<String> header, Rows rows) {
        StreamingOutput body = out -> write(header, rows, out);
        return Response.ok(body, "text/csv;charset=UTF-8")
                .header(HttpHeaders.CONTENT_DISPOSITION, "attachment; filename=\"" + fileName + "\"")
                .build();
    }

    /** A null is an empty field, and an empty text is {@code ""}. */
    static void write(List<String> header, Rows rows, OutputStream out) throws IOException {
        Writer text = new OutputStreamWriter(out, UTF_8);
        text.write('\uFEFF'); // without it, Excel reads the system's code page
        CsvWriter csv = CsvWriter.builder().quoteStrategy(ALL_BUT_NULL).build(text);
        csv.writeRecord(header.stream().map(CsvCells::inert).toList());
        rows.forEach(row -> csv.writeRecord(row.stream()
                .map(cell -> cell == null ? null : CsvCells.inert(cell))
                .toList()));
        // Not closed after a failure, since the browser would then take the rows so far for the whole file.
        csv.close();
    }
}
